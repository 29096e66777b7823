package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"lodestone/internal/game/lichess/api"
)

const (
	// AttemptLifetime is how long a person has between Begin and Finish.
	AttemptLifetime = 15 * time.Minute

	maxAttempts     = 8
	exchangeTimeout = 15 * time.Second
)

var scopes = []string{api.ScopePlay, api.ScopeBroadcasts, api.ScopeChallenges}

// ErrUnknownAttempt says that a redirect belongs to no sign-in that is under way. None was affected.
var ErrUnknownAttempt = errors.New("that is not the answer to a sign-in begun here in the last 15 minutes")

// attempt is a sign-in by OAuth with PKCE that waits for its redirect.
type attempt struct {
	state, verifier, redirect string
	expires                   time.Time
}

func (k *Keeper) oauth(redirect string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: "lodestone", RedirectURL: redirect, Scopes: scopes,
		Endpoint: oauth2.Endpoint{AuthURL: k.site.URL + "/oauth", TokenURL: k.site.URL + "/api/token", AuthStyle: oauth2.AuthStyleInParams},
	}
}

// Begin returns the address at which a person allows access. The browser is then sent to redirect, with a query for
// Finish. It touches no network.
func (k *Keeper) Begin(redirect string) string {
	a := attempt{rand.Text(), oauth2.GenerateVerifier(), redirect, time.Now().Add(AttemptLifetime)}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.begun = append(k.begun[max(0, len(k.begun)+1-maxAttempts):], a)
	return k.oauth(redirect).AuthCodeURL(a.state, oauth2.S256ChallengeOption(a.verifier))
}

// take returns the attempt with a state, which can be had only once.
func (k *Keeper) take(state string) (attempt, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for i, a := range k.begun {
		if subtle.ConstantTimeCompare([]byte(a.state), []byte(state)) == 1 {
			k.begun = slices.Delete(k.begun, i, i+1)
			return a, time.Now().Before(a.expires)
		}
	}
	return attempt{}, false
}

// Finish takes the address to which the browser was sent, whole or from its path on, and keeps the token.
func (k *Keeper) Finish(ctx context.Context, redirected string) (Identity, error) {
	address, err := url.Parse(strings.Trim(redirected, " \t\r\n\"'<>"))
	if err != nil {
		return Identity{}, ErrUnknownAttempt
	}
	query := address.Query()
	a, ok := k.take(query.Get("state"))
	switch {
	case !ok:
		return Identity{}, ErrUnknownAttempt
	case query.Get("code") == "":
		return Identity{}, fmt.Errorf("access was not allowed on Lichess (%.40s)", api.Clean(query.Get("error")))
	}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, k.site.HTTP), exchangeTimeout)
	defer cancel()
	token, err := k.oauth(a.redirect).Exchange(ctx, query.Get("code"), oauth2.VerifierOption(a.verifier))
	// The library's errors may quote the answer, and so a token.
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return Identity{}, &api.RefusedError{Status: refusal.Response.StatusCode, Reason: "it gave no token for this sign-in: begin again"}
	}
	if err != nil {
		return Identity{}, &api.LinkError{Reason: "it gave no token: begin again"}
	}
	return k.SignIn(ctx, token.AccessToken)
}
