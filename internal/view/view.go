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
	"sync"
	"sync/atomic"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/sys/sleep"
)

// DefaultAddress is where the page is served unless the user says otherwise.
const DefaultAddress = "127.0.0.1:8064"

// networkPollTime is how often the computer's addresses are looked at. Wi-Fi can bring one long after a boot.
const networkPollTime = 2 * time.Second

// Options says what to show, and where.
type Options struct {
	*action.Host
	Address string // host:port, "off", or empty for the default
	Log     *slog.Logger
	Moved   func(Addresses) // is told of each change after Start has returned; it may be nil
}

// Addresses says how to reach the page.
type Addresses struct {
	Page   string // for the owner; or "off", or why there is none
	Others string // for other users of this computer, where Page would not let them in
	Phone  string // for another device, if one can reach the page
	Note   string // why the port is not the one that was asked for
}

// View is a running page server.
type View struct {
	Options
	network   network
	addresses atomic.Pointer[Addresses]
	page      []byte
	edition   string
	cancel    context.CancelFunc
	running   sync.WaitGroup

	// These are set once, when the listener is made.
	guard    *guard
	portNote string
}

// Start serves the page. If the port is busy it takes another, and if the computer lacks the address it waits for it.
// The board matters more than the page, so any other failure only shows in Addresses.
func Start(options Options) *View {
	return start(options, network{net.Listen, localAddresses})
}

func start(options Options, n network) *View {
	ctx, cancel := context.WithCancel(context.Background())
	v := &View{Options: options, network: n, cancel: cancel}
	v.Address = cmp.Or(v.Address, DefaultAddress)
	if err := cmp.Or(CheckAddress(v.Address), v.render()); err != nil {
		v.addresses.Store(&Addresses{Page: "none, as the live view cannot be served: " + err.Error()})
		return v
	}
	v.addresses.Store(new(v.refresh(ctx)))
	v.running.Go(func() {
		for sleep.For(ctx, networkPollTime) == nil {
			if now := v.refresh(ctx); now != *v.addresses.Swap(&now) && v.Moved != nil {
				v.Moved(now)
			}
		}
	})
	return v
}

// refresh starts the server if that has not been possible yet, and returns its present addresses.
func (v *View) refresh(ctx context.Context) Addresses {
	if v.Address == "off" {
		return Addresses{Page: "off"}
	}
	if v.guard == nil {
		if err := v.serve(ctx); err != nil {
			return Addresses{Page: fmt.Sprintf("none until %s is an address of this computer (%v)", v.Address, err)}
		}
	}
	a := Addresses{Note: sentence(v.portNote)}
	a.Page, a.Others = v.guard.addresses()
	if ip := addressForPhone(v.guard.bound.IP, v.network.addresses); ip != "" {
		a.Phone = v.guard.url(ip)
	}
	return a
}

func (v *View) serve(ctx context.Context) error {
	listener, note, err := v.network.listenNear(v.Address)
	if err != nil {
		return err
	}
	if v.portNote = note; note != "" {
		v.Log.Warn(note)
	}
	token, err := loadToken(v.Home)
	if err != nil {
		v.Log.Warn("the page's token cannot be stored, and will change at the next start", "error", err)
	}
	host, _, _ := net.SplitHostPort(v.Address)
	v.guard = newGuard(host, listener.Addr().(*net.TCPAddr), token, isOurs)
	server := &http.Server{
		Handler: v.guard.protect(v.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx }, ConnContext: v.guard.identify,
		ErrorLog: slog.NewLogLogger(v.Log.Handler(), slog.LevelWarn),
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	v.running.Go(func() { _ = server.Serve(listener) })
	return nil
}

// Addresses returns how to reach the page now.
func (v *View) Addresses() Addresses { return *v.addresses.Load() }

// Close ends the server, and returns once its port is free.
func (v *View) Close() {
	v.cancel()
	v.running.Wait()
}
