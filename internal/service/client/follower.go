package client

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

// deliveryTime is how long Follow may wait to see its position off. A GUI may kill us right after the last move.
const deliveryTime = 25 * time.Millisecond

// Follower is the board as an engine process has it. It connects at the first need, and again after a loss. Only the
// methods that take a context wait for the board; the rest leave their work, in order, to one goroutine.
type Follower struct {
	home      string
	log       *slog.Logger
	tasks     *mailbox[func()]
	notices   *mailbox[string]
	connected atomic.Bool
	ctx       context.Context
	cancel    context.CancelFunc

	// The rest belongs to the goroutine.
	options       Options
	client        *Client
	game          *rules.Game // the last asked for
	handMoves     bool
	side          *physical.Colour // that our engine plays in that game, once it has searched
	engineProblem string
	failure       error // of the last attempt to connect
	failedAt      time.Time
}

// NewFollower returns a follower that has not connected yet. The caller must call Close.
func NewFollower(options Options) *Follower {
	f := &Follower{home: options.Home, log: options.Log, tasks: newMailbox[func()](), notices: newMailbox[string](), options: options}
	f.options.Notice = f.report
	f.ctx, f.cancel = context.WithCancel(context.Background())
	go func() {
		for {
			select {
			case <-f.tasks.arrived:
				for _, task := range f.tasks.take() {
					task()
				}
			case <-f.ctx.Done():
				return
			}
		}
	}()
	f.enqueue(f.checkMagnet)
	return f
}

// checkMagnet warns of a magnet that may be on, and starts a service to switch it off.
func (f *Follower) checkMagnet() {
	if MagnetMayBeOn(f.ctx, f.home) {
		f.report(service.Notice{Text: words.MagnetWarning, Wrong: true})
		_ = f.connect()
	}
}

func (f *Follower) report(notice service.Notice) {
	if notice.Wrong {
		f.log.Warn(textfile.Printable(notice.Text)) // many GUIs hide it
		notice.Text = "error: " + notice.Text
	}
	f.notices.put(notice.Text)
}

// enqueue adds a task, and returns a channel that is closed once it has run.
func (f *Follower) enqueue(task func()) <-chan struct{} {
	done := make(chan struct{})
	f.tasks.put(func() {
		defer close(done)
		task()
	})
	return done
}

// Choose changes the machine and the backend, and returns the engine that the machine file names. If the file cannot
// be read, nothing changes.
func (f *Follower) Choose(machine, backend string) (engine string, err error) {
	choice := service.Choice{Machine: machine, Backend: backend}
	c, err := choice.Load(f.home)
	if err != nil {
		return "", err
	}
	f.enqueue(func() {
		if choice != f.options.Choice {
			f.hangUp()
			f.options.Choice, f.failure = choice, nil
		}
	})
	return c.Engine.Command, nil
}

// SetHandMoves says whether the opponent moves their own pieces.
func (f *Follower) SetHandMoves(on bool) {
	f.enqueue(func() { f.handMoves = on })
	postInTurn(f, action.HandMoves, on)
}

// NewGame says that the next position is of another game.
func (f *Follower) NewGame() { postInTurn(f, action.NewGame, action.None{}) }

// Think says that we are choosing a move to play in a position.
func (f *Follower) Think(position rules.Position) {
	f.enqueue(func() { f.side = new(position.Turn()) })
	postInTurn(f, action.Think, position.Turn())
}

// ReportEngine says why the chosen engine is not the one playing, or nothing if it is.
func (f *Follower) ReportEngine(problem string) {
	f.enqueue(func() { f.engineProblem = problem })
	postInTurn(f, action.ReportEngine, problem)
}

// Expect names the likeliest next move in a position.
func (f *Follower) Expect(position rules.Position, move rules.Move) {
	postInTurn(f, action.Expect, action.ExpectBody{FEN: position.FEN(), Move: move.String()})
}

// postInTurn drops the action if there is no connection by then.
func postInTurn[Body any](f *Follower, a action.Command[Body], body Body) {
	f.enqueue(func() {
		if f.client != nil {
			_ = post(f.client, a, body)
		}
	})
}

// Follow asks for a game's last position.
func (f *Follower) Follow(game *rules.Game) {
	sent := f.enqueue(func() {
		var news action.FollowBody // only the new moves travel, so a long game costs no more than a short one
		if f.game != nil && game.Extends(f.game) {
			for _, step := range game.Since(f.game.Ply()) {
				news.Moves = append(news.Moves, step.Last().String())
			}
		} else if news.Game = game.String(); f.game != nil {
			f.side = nil
		}
		f.game = game
		if f.client != nil && !f.client.Served() && service.Running(f.home) {
			f.hangUp()
		}
		if !f.alive() || post(f.client, action.Follow, news) != nil {
			_ = f.connect()
		}
	})
	if f.connected.Load() {
		select {
		case <-sent:
		case <-time.After(deliveryTime):
		}
	}
}

// alive reports whether there is a connection, and drops one that has ended.
func (f *Follower) alive() bool {
	if f.client == nil {
		return false
	}
	select {
	case <-f.client.Gone():
		f.hangUp()
		f.options.KeepLayout = true // it is the same sitting, so nobody has tidied the pieces
		return false
	default:
		return true
	}
}

// connect makes a new connection, and tells it the game. The user hears of each different failure once.
func (f *Follower) connect() error {
	const retryTime = 200 * time.Millisecond // so that a slow failure is not repeated for each line that queued behind it
	if f.hangUp(); f.failure != nil && time.Since(f.failedAt) < retryTime {
		return f.failure
	}
	c, err := Connect(f.ctx, f.options)
	if err != nil {
		if f.failure == nil || f.failure.Error() != err.Error() {
			f.report(service.Notice{Text: err.Error(), Wrong: true})
		}
		f.failure, f.failedAt = err, time.Now()
		return err
	}
	f.client, f.failure = c, nil
	f.connected.Store(true)
	// A failure here ends the connection, so it shows in the last of these too.
	if f.side != nil { // without it, a new service could take our own move for one made by hand
		_ = post(c, action.Think, *f.side)
	}
	_ = post(c, action.ReportEngine, f.engineProblem)
	if err := post(c, action.HandMoves, f.handMoves); err != nil || f.game == nil {
		return err
	}
	return post(c, action.Follow, action.FollowBody{Game: f.game.String()})
}

func (f *Follower) hangUp() {
	if f.client != nil {
		f.connected.Store(false)
		f.client.Close()
		f.client = nil
	}
}

// Noticed receives a value whenever Notices has something new.
func (f *Follower) Noticed() <-chan struct{} { return f.notices.arrived }

// Notices removes and returns what the board has reported. A fault starts with "error: ".
func (f *Follower) Notices() []string { return f.notices.take() }

// Close hands over what has been asked for, and leaves the board.
func (f *Follower) Close() {
	left := f.enqueue(f.hangUp)
	giveUp := time.AfterFunc(2*leaveTimeout, f.cancel)
	defer giveUp.Stop()
	defer f.cancel()
	select {
	case <-left:
	case <-f.ctx.Done():
	}
}
