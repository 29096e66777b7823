package view

// The kept games, as a list and as downloads.

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"lodestone/internal/action"
)

func (v *View) listKept(w http.ResponseWriter, _ *http.Request) {
	list, err := action.ListKept(v.Games.Archive())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	writeJSON(w, list)
}

// downloadAll leaves out a damaged game, which the list names.
func (v *View) downloadAll(w http.ResponseWriter, _ *http.Request) {
	var all bytes.Buffer
	if err := v.Games.Archive().Export(&all); err != nil && all.Len() == 0 {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	download(w, "lodestone-games.pgn", all.Bytes())
}

func (v *View) downloadOne(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(strings.TrimSuffix(r.PathValue("file"), ".pgn"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	text, err := v.Games.Archive().Text(number)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	download(w, fmt.Sprintf("lodestone-%d.pgn", number), text)
}

func download(w http.ResponseWriter, name string, text []byte) {
	w.Header().Set("Content-Type", "application/octet-stream") // or a phone adds .txt to the name
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
	_, _ = w.Write(text)
}
