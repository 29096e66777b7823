package view

import (
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"net/netip"

	"lodestone/internal/action"
	"lodestone/internal/game/words"
)

const (
	maxBodyBytes      = 4096
	maxLargeBodyBytes = 12 << 20 // which holds a file of 8 MB in base64
	// voiceHeader set to "page" asks for refusals that name the page's buttons, in place of commands.
	voiceHeader = "Lodestone-Voice"

	exposedToken = "a token is taken only on the board's own computer. This one has crossed the network unencrypted: revoke it, and use Sign in on Lichess"
)

// routes lists all that is served. docs/api.md describes each.
func (v *View) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", v.serveIndex)
	mux.Handle("GET "+assets+"{file...}", http.FileServerFS(files))
	mux.HandleFunc("GET /events", v.stream)
	mux.HandleFunc("GET /games", v.listKept)
	mux.HandleFunc("GET /games.pgn", v.downloadAll)
	mux.HandleFunc("GET /games/{file}", v.downloadOne)
	mux.HandleFunc("GET /sensors.log", v.downloadSensorLog)
	mux.HandleFunc("GET "+action.SignInPath, v.finishSignIn)
	for name, a := range action.Table {
		if a.Flags&action.SocketOnly == 0 {
			mux.HandleFunc("POST /api/"+name, v.serveAction(a))
		}
	}
	return mux
}

// serveAction insists on JSON, which a form on another site cannot send.
func (v *View) serveAction(a action.Action) http.HandlerFunc {
	maxBytes := int64(maxBodyBytes)
	if a.Flags&action.LargeBody != 0 {
		maxBytes = maxLargeBodyBytes
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			http.Error(w, "the body must be application/json", http.StatusUnsupportedMediaType)
			return
		}
		if peer, _ := netip.ParseAddrPort(r.RemoteAddr); a.Flags&action.ThisComputer != 0 && !peer.Addr().IsLoopback() {
			http.Error(w, exposedToken, http.StatusForbidden)
			return
		}
		switch reply, err := a.Run(action.Call{Context: r.Context(), Host: v.Host}, http.MaxBytesReader(w, r.Body, maxBytes)); {
		case errors.Is(err, action.ErrBadBody):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, v.explain(r, err), http.StatusConflict)
		case reply != nil:
			writeJSON(w, reply)
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

func (v *View) explain(r *http.Request, err error) string {
	if r.Header.Get(voiceHeader) == "page" {
		return quoteCommands(words.Page(v.Config.Machine).Error(err))
	}
	return words.Commands(v.Config.Machine).Error(err)
}

func writeJSON(w http.ResponseWriter, reply any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // it fails only when the client has gone
}
