package view

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lodestone/internal/action"
	"lodestone/internal/sys/atomicfile"
)

// assets is where the page's scripts and styles are. They say nothing of the board, and need no token.
const assets = "/page/"

// guard keeps other sites and other people away from the motors. Everyone needs the token, but for the owner on this
// computer, where the system can tell who is calling.
type guard struct {
	bound  *net.TCPAddr
	host   string   // as the page's address gives it
	names  []string // that the Host header may give
	token  string
	isOurs func(at, to netip.AddrPort) bool
	tells  bool // the system names the user of a socket
}

func newGuard(host string, bound *net.TCPAddr, token string, isOurs func(at, to netip.AddrPort) bool) *guard {
	g := &guard{bound: bound, host: host, names: []string{"localhost", strings.ToLower(host)}, token: token, isOurs: isOurs}
	g.tells = isOurs(bound.AddrPort(), netip.AddrPort{})
	if name, err := os.Hostname(); err == nil && !bound.IP.IsLoopback() {
		name = strings.ToLower(name)
		if g.names = append(g.names, name, name+".local"); bound.IP.IsUnspecified() {
			g.host = name
		}
	}
	return g
}

// addresses returns the page's URL for its owner and, if that holds no token, the one for other users.
func (g *guard) addresses() (owner, others string) {
	address := g.url(g.host)
	if bare, _, _ := strings.Cut(address, "?"); g.tells && g.bound.IP.IsLoopback() {
		return bare, address
	}
	return address, ""
}

func (g *guard) url(host string) string {
	return "http://" + net.JoinHostPort(host, strconv.Itoa(g.bound.Port)) + "/?token=" + url.QueryEscape(g.token)
}

// loadToken keeps one token, so that an open page or a bookmark outlasts a restart. It returns one even with an error.
func loadToken(home string) (string, error) {
	const shortest = 16
	path := filepath.Join(home, "view-token")
	text, _ := os.ReadFile(path)
	if token := strings.TrimSpace(string(text)); len(token) >= shortest {
		return token, nil
	}
	token := rand.Text()
	return token, atomicfile.Write(path, []byte(token+"\n"))
}

// fromOwnerKey is the context key of a function that reports whether a connection is the owner's.
type fromOwnerKey struct{}

// identify has a connection's user looked up at most once, when a request first needs that.
func (g *guard) identify(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, fromOwnerKey{}, sync.OnceValue(func() bool {
		caller, server := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
		return caller.IP.IsLoopback() && g.isOurs(caller.AddrPort(), server.AddrPort())
	}))
}

func fromOwner(r *http.Request) bool {
	isOwner, ok := r.Context().Value(fromOwnerKey{}).(func() bool)
	return ok && isOwner()
}

func (g *guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		if refusal := g.refusal(r); refusal != "" {
			refuse(w, r, refusal)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (g *guard) refusal(r *http.Request) string {
	origin, given := r.Header.Get("Origin"), r.URL.Query().Get("token")
	switch {
	case !g.knows(strings.ToLower((&url.URL{Host: r.Host}).Hostname())):
		return "This is not a name of the board's. Use the address that “lodestone status” prints."
	case origin != "" && origin != "http://"+r.Host, new(http.CrossOriginProtection).Check(r) != nil:
		return "Other sites may not use the board."
	case strings.HasPrefix(r.URL.Path, assets), r.URL.Path == action.SignInPath, given == "" && fromOwner(r):
	case subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) != 1:
		return "The token is missing or wrong, or has been changed. Use the address with a token that “lodestone status” prints for the board's owner."
	}
	return ""
}

// knows turns away a name that someone else controls, and could point at this computer.
func (g *guard) knows(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || !g.bound.IP.IsLoopback()
	}
	return host != "" && slices.Contains(g.names, host)
}
