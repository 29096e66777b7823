package client

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"lodestone/internal/rules"
	"lodestone/internal/service"
)

// deliveryTime is how long Follow may wait to see its position off. A GUI may kill us right after the last move.
const deliveryTime = 25 * time.Millisecond

// Player is the board as an engine process has it. It connects at the first need, and again after a loss. Only the
// methods that take a context wait for the board; the rest leave their work, in order, to one goroutine.
type Player struct {
	home    string
	tasks   *mailbox[func()]
	notices *mailbox[string]
	linked  atomic.Bool
	ctx     context.Context
	cancel  context.CancelFunc

	// The rest belongs to the goroutine.
	options   Options
	link      *Link
	game      *rules.Game // the last asked for
	handMoves bool
	failure   error // of the last attempt to connect
	failedAt  time.Time
}

// NewPlayer returns a player that has not connected yet. The caller must call Close.
func NewPlayer(options Options) *Player {
	p := &Player{home: options.Home, tasks: newMailbox[func()](), notices: newMailbox[string](), options: options}
	p.options.Notice = p.notices.put
	p.ctx, p.cancel = context.WithCancel(context.Background())
	go func() {
		for {
			select {
			case <-p.tasks.arrived:
				for _, task := range p.tasks.take() {
					task()
				}
			case <-p.ctx.Done():
				return
			}
		}
	}()
	return p
}

// do queues a task, and returns a channel that is closed once it has run.
func (p *Player) do(task func()) <-chan struct{} {
	done := make(chan struct{})
	p.tasks.put(func() {
		defer close(done)
		task()
	})
	return done
}

// Choose changes the machine and the backend, and returns the engine that the machine file names. If the file cannot
// be read, nothing changes.
func (p *Player) Choose(machine, backend string) (engine string, err error) {
	choice := service.Choice{Machine: machine, Backend: backend}
	c, err := choice.Load(p.home)
	if err != nil {
		return "", err
	}
	p.do(func() {
		if choice != p.options.Choice {
			p.hangUp()
			p.options.Choice, p.failure = choice, nil
		}
	})
	return c.Engine, nil
}

// SetHandMoves says whether the opponent moves their own pieces.
func (p *Player) SetHandMoves(on bool) {
	p.do(func() { p.handMoves = on })
	p.post(service.Request{Op: service.HandMoves, On: on})
}

// NewGame says that the next position is of another game.
func (p *Player) NewGame() { p.post(service.Request{Op: service.NewGame}) }

// Think says that we are choosing a move to play in a position.
func (p *Player) Think(position rules.Position) {
	p.post(service.Request{Op: service.Think, FEN: position.FEN()})
}

// Expect names the likeliest next move in a position.
func (p *Player) Expect(position rules.Position, move rules.Move) {
	p.post(service.Request{Op: service.Expect, FEN: position.FEN(), Moves: []string{move.String()}})
}

func (p *Player) post(r service.Request) {
	p.do(func() {
		if p.link != nil {
			_ = p.link.Post(r)
		}
	})
}

// Follow asks for a game's last position.
func (p *Player) Follow(game *rules.Game) {
	sent := p.do(func() {
		p.game = game
		if p.link != nil && !p.link.Served() && service.Running(p.home) {
			p.hangUp()
		}
		if !p.alive() || p.link.PostGame(service.Follow, game) != nil {
			_ = p.connect()
		}
	})
	if p.linked.Load() {
		select {
		case <-sent:
		case <-time.After(deliveryTime):
		}
	}
}

// alive reports whether there is a link, and drops one that has ended.
func (p *Player) alive() bool {
	if p.link == nil {
		return false
	}
	select {
	case <-p.link.Gone():
		p.hangUp()
		p.options.KeepLayout = true // it is the same sitting, so nobody has tidied the pieces
		return false
	default:
		return true
	}
}

// connect makes a new link, and tells it the game. The user hears of each different failure once.
func (p *Player) connect() error {
	const retryTime = 200 * time.Millisecond // so that a slow failure is not repeated for each line that queued behind it
	if p.hangUp(); p.failure != nil && time.Since(p.failedAt) < retryTime {
		return p.failure
	}
	link, err := Connect(p.ctx, p.options)
	if err != nil {
		if p.failure == nil || p.failure.Error() != err.Error() {
			p.notices.put("error: " + err.Error())
		}
		p.failure, p.failedAt = err, time.Now()
		return err
	}
	p.link, p.failure = link, nil
	p.linked.Store(true)
	return errors.Join(link.Post(service.Request{Op: service.HandMoves, On: p.handMoves}), link.PostGame(service.Follow, p.game))
}

func (p *Player) hangUp() {
	if p.link != nil {
		p.linked.Store(false)
		p.link.Close()
		p.link = nil
	}
}

// Noticed receives a value whenever Notices has something new.
func (p *Player) Noticed() <-chan struct{} { return p.notices.arrived }

// Notices removes and returns what the board has reported. A fault starts with "error: ".
func (p *Player) Notices() []string { return p.notices.take() }

// Close hands over what has been asked for, and leaves the board.
func (p *Player) Close() {
	left := p.do(p.hangUp)
	giveUp := time.AfterFunc(2*leaveTime, p.cancel)
	defer giveUp.Stop()
	defer p.cancel()
	select {
	case <-left:
	case <-p.ctx.Done():
	}
}
