package view

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"lodestone/internal/engine"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/words"
	"lodestone/internal/view/picture"
)

//go:embed page
var files embed.FS

//go:embed templates
var templateFiles embed.FS

// templates are parsed at their first use, since most of the processes that this binary starts serve no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(templateFiles, "templates/*.html"))
})

// render makes the page. Its edition changes with the machine and with any script, so that an open page knows to reload.
func (v *View) render() error {
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, "index.html", map[string]any{
		"Board":    template.HTML(picture.Board(v.Config.Machine)), // which holds nothing but numbers of the user's
		"Machine":  strings.TrimSuffix(filepath.Base(v.Config.Source), ".toml"),
		"Backend":  filepath.Base(v.Config.Backend.Name),
		"MaxLevel": engine.MaxLevel,
		"Channels": api.Channels, "GantryWarning": words.GantryWarning, "FeelsPieces": v.Config.Sensors.Present(),
	}); err != nil {
		return err
	}
	digest := sha256.New()
	digest.Write(page.Bytes())
	err := fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		text, _ := files.ReadFile(path) // a directory has none
		digest.Write(text)
		return err
	})
	v.edition = fmt.Sprintf("%.8x", digest.Sum(nil))
	v.page = bytes.Replace(page.Bytes(), []byte("EDITION"), []byte(v.edition), 1)
	return err
}

func (v *View) serveIndex(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(v.page)
}

// refuse gives a browser a page that a phone can read, and any other client the bare reason.
func refuse(w http.ResponseWriter, r *http.Request, reason string) {
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		writeMessage(w, http.StatusForbidden, "refused.html", reason)
	} else {
		http.Error(w, reason, http.StatusForbidden)
	}
}

func writeMessage(w http.ResponseWriter, status int, templateName, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, templateName, text)
}
