// Package view serves the live page: the board as it moves, the buttons that control it, and a game against the
// engine for a visitor. It only ever reads the board's latest state, so no viewer can hold the gantry up.
package view

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/config"
	"lodestone/internal/picture"
)

// DefaultAddress is where the page is served unless the user says otherwise.
const DefaultAddress = "127.0.0.1:8064"

//go:embed page
var files embed.FS

// Options says what to show, and where.
type Options struct {
	Home    string
	Address string // host:port, "off", or empty for the default
	Owner   *board.Owner
	Config  *config.Config
	Planner string
	Demo    bool // the engine plays itself
	Log     *slog.Logger
}

// View is a running page server.
type View struct {
	Options
	address string
	page    []byte
	edition string // changes with the page, so that an open one knows to reload
	visitor *visitor
	server  *http.Server
	cancel  context.CancelFunc
}

// Start serves the page. If the port is busy it takes another.
func Start(options Options) (*View, error) {
	v := &View{Options: options, address: "off"}
	ctx, cancel := context.WithCancel(context.Background())
	v.cancel = cancel
	err := v.render()
	if err == nil {
		v.visitor, err = newVisitor(ctx, options)
	}
	if err == nil && options.Address != "off" {
		err = v.listen(ctx, cmp.Or(options.Address, DefaultAddress))
	}
	if err != nil {
		v.Close()
		return nil, fmt.Errorf("the live view cannot be served: %w", err)
	}
	return v, nil
}

func (v *View) render() error {
	index, err := template.ParseFS(files, "page/index.html")
	if err != nil {
		return err
	}
	var page bytes.Buffer
	err = index.Execute(&page, map[string]any{
		"Board":   template.HTML(picture.Board(v.Config.Machine)), // which holds nothing but numbers of the user's
		"Machine": strings.TrimSuffix(filepath.Base(v.Config.Source), ".toml"),
		"Backend": filepath.Base(v.Config.Backend.Name),
	})
	v.edition = fmt.Sprintf("%.8x", sha256.Sum256(page.Bytes()))
	v.page = bytes.Replace(page.Bytes(), []byte("EDITION"), []byte(v.edition), 1)
	return err
}

func (v *View) listen(ctx context.Context, address string) error {
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return fmt.Errorf("%.40q is neither host:port nor off", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		v.Log.Warn("the live view takes another port", "error", err)
		if listener, err = net.Listen("tcp", net.JoinHostPort(host, "0")); err != nil {
			return err
		}
	}
	g, err := newGuard(v.Home, host, listener.Addr().(*net.TCPAddr))
	if err != nil {
		_ = listener.Close()
		return err
	}
	v.address = g.address
	v.server = &http.Server{
		Handler: g.protect(v.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(v.Log.Handler(), slog.LevelWarn),
	}
	go func() { _ = v.server.Serve(listener) }()
	return nil
}

func (v *View) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(v.page)
	})
	mux.Handle("GET "+assets+"{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /events", v.stream)
	for name, action := range v.actions() {
		mux.HandleFunc("POST /api/"+name, act(action))
	}
	return mux
}

// Address returns the page's URL, or "off".
func (v *View) Address() string { return v.address }

// Close ends the server and the visitor's engine.
func (v *View) Close() {
	v.cancel()
	if v.server != nil {
		_ = v.server.Close()
	}
	if v.visitor != nil {
		<-v.visitor.done
	}
}
