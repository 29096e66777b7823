// Package client reaches a board: through the service if one runs, else by starting one for a real board, else in
// this process.
package client

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/config"
	"lodestone/internal/gantry"
	"lodestone/internal/rules"
	"lodestone/internal/service"
)

// Options says which board to reach.
type Options struct {
	Home       string
	Choice     service.Choice
	Planner    string
	Log        *slog.Logger
	Notice     func(string) // is told what the board reports, and must not block
	KeepLayout bool         // a service that has to be started believes its journal, whatever service.assume_start says
}

// Link is a place at a board.
type Link struct {
	*service.Conn
	Identity *service.Identity
	own      *service.Service // if the board is in this process
}

// Join joins the running service, or returns service.ErrNotRunning.
func Join(ctx context.Context, o Options) (*Link, error) {
	conn, err := service.Dial(o.Home)
	if err != nil {
		return nil, err
	}
	link, err := greet(ctx, o, &Link{Conn: conn})
	if errors.Is(err, service.ErrGone) {
		return nil, service.ErrNotRunning
	}
	return link, err
}

// Connect reaches a board that can move. With no service, a simulator is private to this process.
func Connect(ctx context.Context, o Options) (*Link, error) {
	if link, err := Join(ctx, o); !errors.Is(err, service.ErrNotRunning) {
		return link, err
	}
	c, err := o.identify(ctx)
	if err != nil {
		return nil, err
	}
	if c.Backend.Simulated() {
		return hold(ctx, o, service.Options{Private: true})
	}
	return spawn(ctx, o, c)
}

// identify reads the machine file, and finds out whether its backend drives hardware.
func (o Options) identify(ctx context.Context) (*config.Config, error) {
	c, err := o.Choice.Load(o.Home)
	if err != nil {
		return nil, err
	}
	return c, (&gantry.Launcher{Home: o.Home, Config: c, Log: o.Log}).Identify(ctx)
}

// Inspect reaches the service, or else the journal that it would start from. It starts no process.
func Inspect(ctx context.Context, o Options) (*Link, error) {
	link, err := Join(ctx, o)
	if errors.Is(err, service.ErrNotRunning) {
		link, err = hold(ctx, o, service.Options{KeepLayout: true, TimeScale: new(0.0)})
	}
	if errors.Is(err, service.ErrRunning) {
		return Join(ctx, o)
	}
	return link, err
}

func hold(ctx context.Context, o Options, how service.Options) (*Link, error) {
	how.Home, how.Choice, how.Log = o.Home, o.Choice, o.Log
	own, err := service.Open(ctx, how)
	if err != nil {
		return nil, err
	}
	return greet(ctx, o, &Link{Conn: own.Pipe(), own: own})
}

func greet(ctx context.Context, o Options, link *Link) (_ *Link, err error) {
	if link.Identity, err = link.Greet(ctx, o.Planner, o.Notice); err == nil && link.Served() {
		err = o.Choice.Accepts(o.Home, link.Identity)
	}
	if err != nil {
		link.Close()
		return nil, err
	}
	return link, nil
}

// Served reports whether the board is another process's.
func (l *Link) Served() bool { return l.own == nil }

// Status returns the board's state.
func (l *Link) Status(ctx context.Context) (board.Status, error) {
	reply, err := l.Call(ctx, service.Request{Op: service.Status})
	if err != nil {
		return board.Status{}, err
	}
	return *reply.Status, nil
}

// Wait blocks until the board is at rest in the wanted position, or says why it cannot get there.
func (l *Link) Wait(ctx context.Context) error {
	_, err := l.Call(ctx, service.Request{Op: service.Wait})
	return err
}

// Show takes the board from any other game, and blocks until it shows this one's last position.
func (l *Link) Show(ctx context.Context, game *rules.Game) error {
	// A faulted board would otherwise set off for it after resume, long after the user was told that this failed.
	status, err := l.Status(ctx)
	if err == nil && status.Fault != "" {
		err = errors.New(status.Fault)
	}
	if err == nil {
		err = l.PostGame(service.Take, game)
	}
	if err == nil {
		err = l.Wait(ctx)
	}
	if err == nil {
		_, err = l.showing(ctx, game)
	}
	return err
}

// Linger leaves a game's last position up for a time on the board's clock.
func (l *Link) Linger(ctx context.Context, game *rules.Game, pause time.Duration) error {
	status, err := l.showing(ctx, game)
	if err != nil || status.Speed == 0 {
		return err
	}
	select {
	case <-time.After(time.Duration(float64(pause) / status.Speed)):
	case <-ctx.Done():
	}
	_, err = l.showing(ctx, game)
	return err
}

func (l *Link) showing(ctx context.Context, game *rules.Game) (board.Status, error) {
	status, err := l.Status(ctx)
	if err == nil && (status.Want == nil || *status.Want != game.Position().Placement()) {
		err = errors.New("another client has taken the board")
	}
	return status, cmp.Or(context.Cause(ctx), err)
}

// leaveTime is within what GUIs allow after quit.
const leaveTime = 2 * time.Second

// Close leaves the board. A service carries on with what it was asked.
func (l *Link) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTime)
	defer cancel()
	if l.own != nil {
		defer l.own.Close()
		_, _ = l.Status(ctx) // lets an instant simulator finish, and report
	}
	_ = l.End(ctx, service.Leave)
}
