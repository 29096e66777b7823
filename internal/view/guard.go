package view

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lodestone/internal/action"
	"lodestone/internal/sys/atomicfile"
)

// assets is where the page's scripts and styles are. They say nothing of the board, and need no token.
const assets = "/page/"

// guard keeps other sites, and on a network other people, away from the motors.
type guard struct {
	address string
	names   []string // that the Host header may give
	token   string   // empty on the loopback interface
}

func newGuard(home, host string, bound *net.TCPAddr) (*guard, error) {
	g, shown := &guard{names: []string{"localhost", strings.ToLower(host)}}, host
	if !bound.IP.IsLoopback() {
		if name, err := os.Hostname(); err == nil {
			name = strings.ToLower(name)
			if g.names = append(g.names, name, name+".local"); bound.IP.IsUnspecified() {
				shown = name
			}
		}
		var err error
		if g.token, err = loadToken(filepath.Join(home, "view-token")); err != nil {
			return nil, err
		}
	}
	g.address = g.url(shown, bound.Port)
	return g, nil
}

func (g *guard) url(host string, port int) string {
	address := "http://" + net.JoinHostPort(host, strconv.Itoa(port)) + "/"
	if g.token != "" {
		address += "?token=" + url.QueryEscape(g.token)
	}
	return address
}

// loadToken keeps one token, so that an open page or a bookmark outlasts a restart.
func loadToken(path string) (string, error) {
	const shortest = 16
	text, _ := os.ReadFile(path)
	if token := strings.TrimSpace(string(text)); len(token) >= shortest {
		return token, nil
	}
	token := rand.Text()
	return token, atomicfile.Write(path, []byte(token+"\n"))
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
		return "This is not a name of the board's. Use the address that `lodestone status` prints."
	case origin != "" && origin != "http://"+r.Host, new(http.CrossOriginProtection).Check(r) != nil:
		return "Other sites may not use the board."
	case g.token == "", strings.HasPrefix(r.URL.Path, assets), r.URL.Path == action.SignInPath:
	case subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) != 1:
		return "The token is missing or wrong, or has been changed. Use the address that `lodestone status` prints."
	}
	return ""
}

// knows turns away a name that someone else controls, and could point at this computer.
func (g *guard) knows(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || g.token != ""
	}
	return host != "" && slices.Contains(g.names, host)
}
