package api

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
)

func newClient(t *testing.T, url string, transport http.RoundTripper) *Client {
	t.Helper()
	site, err := NewSite(url, transport)
	require.NoError(t, err)
	client, err := site.Client(fake.Token)
	require.NoError(t, err)
	return client
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheTokenCannotBePrinted(t *testing.T) {
	client := newClient(t, "http://127.0.0.1", nil)
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		assert.NotContains(t, fmt.Sprintf(verb, client), fake.Token)
	}
}

func TestATokenThatTheServerEchoesIsInNoError(t *testing.T) {
	for _, status := range []int{200, 400, 500, 0} {
		client := newClient(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			if status == 0 { // not HTTP at all
				conn, _, _ := http.NewResponseController(w).Hijack()
				_, _ = io.WriteString(conn, fake.Token+"\r\n\r\n")
				_ = conn.Close()
				return
			}
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error":"bad %s\u001b"}`, r.Header.Get("Authorization"))
		}), nil)
		err := client.StreamEvents(t.Context(), nil, func(Event) {})
		assert.ErrorContains(t, err, hidden)
		assert.NotContains(t, err.Error(), fake.Token)
		assert.NotContains(t, err.Error(), "\x1b")
		assert.ErrorContains(t, client.Chat(t.Context(), "game", "oops "+fake.Token), "was not sent")
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	var reached atomic.Bool
	other := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	client := newClient(t, serve(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP), nil)
	_, err := client.Account(t.Context())
	assert.ErrorContains(t, err, "redirects")
	_, err = client.Grant(t.Context())
	assert.ErrorContains(t, err, "redirects")
	assert.False(t, reached.Load())
}

// Nothing here is dialled.
func TestPlainHTTPIsForLoopbackAndNoProxyIsUsed(t *testing.T) {
	_, err := NewSite("http://lichess.invalid", nil)
	assert.ErrorContains(t, err, "https")
	assert.Error(t, requireLoopback("tcp", "192.0.2.1:80", nil))
	assert.NoError(t, requireLoopback("tcp", "[::1]:80", nil))
	site, err := NewSite("https://lichess.invalid", nil)
	require.NoError(t, err)
	assert.Nil(t, site.HTTP.Transport.(*http.Transport).Proxy)
	_, err = site.Client("")
	assert.ErrorIs(t, err, ErrNoToken)
}

func TestRequestsGoOneAtATimeAndTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fake.New(fake.Options{})
		url, transport := server.InMemory(t)
		client := newClient(t, url, transport)
		server.Fail("", fake.HangRequest, fake.HangRequest, fake.HangRequest)
		began := time.Now()
		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() { assert.ErrorAs(t, client.Accept(t.Context(), "id"), new(*LinkError)) })
		}
		calls.Wait()
		assert.Equal(t, 3*requestTimeout, time.Since(began))
	})
}

func TestPausesDoubleUpToTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fake.New(fake.Options{})
		url, transport := server.InMemory(t)
		client := newClient(t, url, transport)
		for i, minutes := range []time.Duration{1, 2, 4, 8, 10, 10} {
			server.Fail("", fake.RateLimit)
			var limit *RateLimitError
			for range 2 {
				require.ErrorAs(t, client.Accept(t.Context(), "id"), &limit)
			}
			assert.Len(t, server.Requests(""), i+1)
			assert.Equal(t, minutes*time.Minute, time.Until(limit.Until))
			time.Sleep(time.Until(limit.Until))
		}
	})
}

func TestTheEventStreamSkipsWhatItCannotRead(t *testing.T) {
	client := newClient(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"type":"gameStart","game":{"gameId":"long%*s"}}`+"\n", MaxLineBytes, "")
		fmt.Fprint(w, "[1]\n{\"type\":7}\n{\"type\":\"news\"}\n\r\n")
		fmt.Fprintln(w, `{"type":"gameStart","game":{"gameId":"last","fen":"4k3/8/8/7Q/8/8/8/4K3","opponent":{"id":null,"username":"A\u0007B"}}}`)
	}), nil)
	var events []Event
	assert.ErrorIs(t, client.StreamEvents(t.Context(), nil, func(e Event) { events = append(events, e) }), ErrClosed)
	assert.Equal(t, []Event{{Game: &Game{ID: "last", Opponent: Player{Name: "AB"}}}}, events)
}
