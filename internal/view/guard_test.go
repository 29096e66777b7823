package view

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"lodestone/internal/action"

	"github.com/stretchr/testify/assert"
)

func TestOnlyThePageItselfGetsThrough(t *testing.T) {
	nobody := func(_, _ netip.AddrPort) bool { return false }
	local := newGuard("127.0.0.1", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8064}, "secret", nobody)
	shared := newGuard("", &net.TCPAddr{IP: net.IPv4zero, Port: 8064}, "secret", nobody)
	owner, others := local.addresses()
	assert.Equal(t, []string{"http://127.0.0.1:8064/?token=secret", ""}, []string{owner, others}, "the system cannot tell who calls")

	handler := new(View).serveAction(action.Action{Run: func(action.Call, io.Reader) (any, error) { return nil, nil }})
	for _, c := range []struct {
		guard                *guard
		target, header, text string
		status               int
	}{
		{local, "127.0.0.1:8064/api/x?token=secret", "Origin", "http://127.0.0.1:8064", http.StatusNoContent},
		{local, "localhost:9000/api/x?token=secret", "", "", http.StatusNoContent},
		{local, "[::1]:8064/api/x?token=secret", "", "", http.StatusNoContent},
		{local, "other.example:8064/api/x?token=secret", "Origin", "http://other.example:8064", http.StatusForbidden},
		{local, "192.0.2.1:8064/api/x?token=secret", "", "", http.StatusForbidden},
		{local, "localhost:8064/api/x?token=secret", "Origin", "http://localhost:3000", http.StatusForbidden},
		{local, "localhost:8064/api/x?token=secret", "Origin", "null", http.StatusForbidden},
		{local, "localhost:8064/api/x?token=secret", "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{local, "localhost:8064/api/x?token=secret", "Content-Type", "text/plain", http.StatusUnsupportedMediaType},
		{shared, "192.0.2.1:8064/api/x?token=" + shared.token, "", "", http.StatusNoContent},
		{shared, "192.0.2.1:8064/api/x?token=wrong", "", "", http.StatusForbidden},
		{local, "localhost:8064/api/x", "", "", http.StatusForbidden},
		{shared, "localhost:8064/api/x", "", "", http.StatusForbidden},
		{shared, "other.example:8064/api/x?token=" + shared.token, "", "", http.StatusForbidden},
	} {
		request, response := httptest.NewRequest(http.MethodPost, "http://"+c.target, strings.NewReader("{}")), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(c.header, c.text)
		c.guard.protect(handler).ServeHTTP(response, request)
		assert.Equal(t, c.status, response.Code, "%s %s %s", c.target, c.header, c.text)
	}
}

func TestGETChangesNothingAndThePageLacksTheSocketsOwnActions(t *testing.T) {
	routes, socketOnly := new(View).routes(), 0
	for name, a := range action.Table {
		method, want := http.MethodGet, http.StatusMethodNotAllowed
		if a.Flags&action.SocketOnly != 0 {
			method, want = http.MethodPost, http.StatusNotFound
			socketOnly++
		}
		response := httptest.NewRecorder()
		routes.ServeHTTP(response, httptest.NewRequest(method, "/api/"+name, nil))
		assert.Equal(t, want, response.Code, name)
	}
	assert.Positive(t, socketOnly)
}

func TestAPastedTokenIsTakenOnlyFromThisComputer(t *testing.T) {
	for peer, want := range map[string]int{
		"127.0.0.1:9": http.StatusBadRequest, "[::1]:9": http.StatusBadRequest, // it got as far as the body, which is missing
		"192.0.2.1:9": http.StatusForbidden, "[2001:db8::1]:9": http.StatusForbidden,
	} {
		request, response := httptest.NewRequest(http.MethodPost, "http://localhost/api/lichess/sign-in", nil), httptest.NewRecorder()
		request.RemoteAddr = peer
		request.Header.Set("Content-Type", "application/json")
		new(View).routes().ServeHTTP(response, request)
		assert.Equal(t, want, response.Code, peer)
	}
}
