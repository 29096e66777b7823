package auth

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
)

func newKeeper(t *testing.T, options fake.Options) (*Keeper, *fake.Server) {
	server := fake.New(options)
	site, err := api.NewSite(server.InMemory(t))
	require.NoError(t, err)
	return NewKeeper(t.TempDir(), site), server
}

// allow is a person at a browser. It returns the address to which the browser is sent.
func allow(t *testing.T, k *Keeper, address string) string {
	response, err := k.site.HTTP.Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.Header.Get("Location")
}

func assertPrivate(t *testing.T, path string) {
	info, err := os.Stat(path)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
}

func TestWithoutATokenNothingIsSent(t *testing.T) {
	k, server := newKeeper(t, fake.Options{})
	k.Begin("http://127.0.0.1/lichess")
	_, err := k.Identify(t.Context())
	assert.ErrorIs(t, err, api.ErrNoToken)
	assert.ErrorIs(t, k.SignOut(t.Context()), api.ErrNoToken)
	assert.Empty(t, server.Requests(""))
}

func TestAFileMadeByHandIsReadAndTightened(t *testing.T) {
	k, _ := newKeeper(t, fake.Options{})
	utf16 := "\xff\xfe" + strings.Join(strings.Split(fake.Token+"\r\n", ""), "\x00") + "\x00"
	for _, text := range []string{fake.Token, "\ufeff" + fake.Token + "\r\n", ` "` + fake.Token + "\" \n\n", utf16} {
		require.NoError(t, os.WriteFile(k.path, []byte(text), 0o600))
		require.NoError(t, os.Chmod(k.path, 0o644))
		identity, err := k.Identify(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fake.AccountName, identity.Name)
		assertPrivate(t, k.path)
	}
	require.NoError(t, os.WriteFile(k.path, []byte("token = "+fake.Token), 0o600))
	_, err := k.Client()
	assert.ErrorContains(t, err, "not a Lichess token")
	assert.NotContains(t, err.Error(), fake.Token)
}

func TestATokenThatCannotPlayIsNotKept(t *testing.T) {
	for pasted, reason := range map[string]string{
		fake.Token: "BOT", "lip_unknown": "mistyped", "lip_narrow": "board:play", "two words": "not a Lichess token", "\n": "no token",
	} {
		k, server := newKeeper(t, fake.Options{Bot: reason == "BOT"})
		server.AddToken("lip_narrow", "study:read")
		_, err := k.SignIn(t.Context(), pasted)
		assert.ErrorContains(t, err, reason)
		assert.NoFileExists(t, k.path)
	}
}

func TestSigningInAndOut(t *testing.T) {
	k, server := newKeeper(t, fake.Options{})
	redirected := allow(t, k, k.Begin("http://127.0.0.1/lichess"))
	_, err := k.Finish(t.Context(), strings.Replace(redirected, "state=", "state=x", 1))
	assert.ErrorIs(t, err, ErrUnknownAttempt)
	identity, err := k.Finish(t.Context(), redirected)
	require.NoError(t, err)
	assert.Equal(t, []string{api.ScopePlay, api.ScopeBroadcasts, api.ScopeChallenges}, identity.Scopes)
	assertPrivate(t, k.path)
	_, err = k.Finish(t.Context(), redirected)
	assert.ErrorIs(t, err, ErrUnknownAttempt)
	assert.Len(t, server.Requests("code_verifier"), 1)

	client, err := k.Client()
	require.NoError(t, err)
	require.NoError(t, k.SignOut(t.Context()))
	assert.NoFileExists(t, k.path)
	_, err = client.Account(t.Context())
	assert.ErrorIs(t, err, api.ErrExpired)

	_, err = k.SignIn(t.Context(), fake.Token)
	require.NoError(t, err)
	server.Fail("/api/token", fake.BadGateway)
	assert.ErrorIs(t, k.SignOut(t.Context()), ErrNotRevoked)
	assert.NoFileExists(t, k.path)
}

func TestASignInThatIsDeniedOrLateKeepsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, _ := newKeeper(t, fake.Options{})
		_, err := k.Finish(t.Context(), allow(t, k, k.Begin("http://127.0.0.1/lichess")+"&deny"))
		assert.ErrorContains(t, err, "not allowed")
		redirected := allow(t, k, k.Begin("http://127.0.0.1/lichess"))
		time.Sleep(AttemptLifetime)
		_, err = k.Finish(t.Context(), redirected)
		assert.ErrorIs(t, err, ErrUnknownAttempt)
		assert.NoFileExists(t, k.path)
	})
}

func TestACommandLineTakesARedirectOrItsPastedAddress(t *testing.T) {
	for _, paste := range []bool{false, true} {
		k, _ := newKeeper(t, fake.Options{})
		input, typed := io.Pipe()
		rejections := 0
		identity, err := k.SignInByBrowser(t.Context(), input, func(address string) {
			redirected := allow(t, k, address)
			if paste {
				go fmt.Fprintf(typed, "something else\n%s\r\n", redirected)
			} else if response, err := http.Get(redirected); assert.NoError(t, err) {
				assert.Equal(t, http.StatusOK, response.StatusCode)
				_ = response.Body.Close()
			}
		}, func(error) { rejections++ })
		require.NoError(t, err)
		assert.Equal(t, fake.AccountName, identity.Name)
		assert.Equal(t, paste, rejections == 1)
		_ = typed.Close()
	}
}
