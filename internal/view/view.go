// Package view serves the page: the board as it moves, and the controls of the board and its game. It is HTTP and
// drawing only. It reads the latest state and never a queue of them, so no viewer can hold the gantry up.
//
// state.go has what goes to the page, and package action what comes back. The page itself is templates/ and page/.
package view

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"lodestone/internal/action"
)

// DefaultAddress is where the page is served unless the user says otherwise.
const DefaultAddress = "127.0.0.1:8064"

// Options says what to show, and where.
type Options struct {
	*action.Host
	Address string // host:port, "off", or empty for the default
	Log     *slog.Logger
}

// View is a running page server.
type View struct {
	Options
	address, phoneAddress string
	portNote              string
	page                  []byte
	edition               string
	server                *http.Server
	cancel                context.CancelFunc
}

// Start serves the page. If the port is busy it takes another.
func Start(options Options) (*View, error) {
	v := &View{Options: options, address: "off"}
	ctx, cancel := context.WithCancel(context.Background())
	v.cancel = cancel
	err := v.render()
	if err == nil && options.Address != "off" {
		err = v.serve(ctx, cmp.Or(options.Address, DefaultAddress))
	}
	if err != nil {
		v.Close()
		return nil, fmt.Errorf("the live view cannot be served: %w", err)
	}
	return v, nil
}

func (v *View) serve(ctx context.Context, address string) error {
	listener, note, err := listen(address)
	if err != nil {
		return err
	}
	if v.portNote = note; note != "" {
		v.Log.Warn(note)
	}
	host, _, _ := net.SplitHostPort(address)
	bound := listener.Addr().(*net.TCPAddr)
	g, err := newGuard(v.Home, host, bound)
	if err != nil {
		_ = listener.Close()
		return err
	}
	v.address = g.address
	if ip := addressForPhone(bound.IP, localAddresses()); ip != "" {
		v.phoneAddress = g.url(ip, bound.Port)
	}
	v.server = &http.Server{
		Handler: g.protect(v.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(v.Log.Handler(), slog.LevelWarn),
	}
	go func() { _ = v.server.Serve(listener) }()
	return nil
}

// Address returns the page's URL, or "off".
func (v *View) Address() string { return v.address }

// PhoneAddress returns the URL for another device, or nothing if none can reach the page.
func (v *View) PhoneAddress() string { return v.phoneAddress }

// PortNote says why the page is not on the port that was asked for, or nothing if it is.
func (v *View) PortNote() string { return sentence(v.portNote) }

// Close ends the server.
func (v *View) Close() {
	v.cancel()
	if v.server != nil {
		_ = v.server.Close()
	}
}
