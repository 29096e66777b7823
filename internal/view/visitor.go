package view

import (
	"context"
	"errors"
	"sync"

	"lodestone/internal/board"
	"lodestone/internal/rules"
	"lodestone/pathing"
	"lodestone/physical"
)

var (
	errAttached = errors.New("a GUI is playing on the board")
	errNoGame   = errors.New("no game is set up: reset the board first")
)

// visitor is the game that is played on the page. The game itself is the board's, so all open pages share it.
type visitor struct {
	Options
	session *board.Session
	done    chan struct{}

	mu          sync.Mutex
	enginePlays [2]bool       // by colour
	game        *rules.Game   // the last that we gave the board
	notice      string        // of the engine's trouble
	changed     chan struct{} // closed and replaced at every change
}

func newVisitor(ctx context.Context, options Options) (*visitor, error) {
	session, err := options.Owner.Visit(options.Planner)
	if err != nil {
		return nil, err
	}
	v := &visitor{Options: options, session: session, done: make(chan struct{}), changed: make(chan struct{})}
	if options.Demo {
		// The last demonstration was probably ended in the middle of a drag.
		if status, _ := v.Owner.Status(); status.Doubt != nil && v.Config.Backend.Simulated() {
			_ = v.Owner.Assume(physical.StartPlacement())
		}
		_ = v.toggleWatch() // a faulted board says why on the page
	}
	go v.oppose(ctx)
	return v, nil
}

func (v *visitor) update(change func() error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	err := change()
	close(v.changed)
	v.changed = make(chan struct{})
	return err
}

// play changes the game, if the board is free and has one.
func (v *visitor) play(change func(*rules.Game) (*rules.Game, error)) error {
	return v.update(func() error {
		status, _ := v.Owner.Status()
		game, err := v.playable(status)
		if err == nil {
			game, err = change(game)
		}
		if err == nil {
			v.show(game)
		}
		return err
	})
}

// playable returns the board's game or, where it has none, one that starts from what stands on it.
func (v *visitor) playable(status board.Status) (*rules.Game, error) {
	switch placement, _ := v.Config.Machine.Survey(status.Layout); {
	case status.Fault != "":
		return nil, errors.New(status.Fault)
	case status.Players > 0:
		return nil, errAttached
	case status.Game != nil && status.Stuck == "":
		return status.Game, nil
	case placement == physical.StartPlacement():
		return rules.NewGame(rules.Start()), nil
	default:
		if position, err := rules.ParseFEN(placement.String()); err == nil && status.Jobs == 0 {
			return rules.NewGame(position), nil
		}
		return nil, errNoGame
	}
}

func (v *visitor) show(game *rules.Game) {
	v.game = game
	v.session.Take(game)
}

func (v *visitor) dismissEngine() {
	_ = v.update(func() error {
		v.enginePlays = [2]bool{}
		return nil
	})
}

func (v *visitor) giveEngine(side physical.Colour) {
	v.enginePlays[side], v.enginePlays[side.Other()] = true, false
}

func (v *visitor) watching() bool {
	return v.enginePlays[physical.White] && v.enginePlays[physical.Black]
}

func (v *visitor) setUp(position rules.Position) error {
	return v.update(func() error {
		status, _ := v.Owner.Status()
		if status.Fault != "" {
			return errors.New(status.Fault)
		}
		if _, _, err := pathing.Arrange(v.Config.Machine, status.Layout, position.Placement()); err != nil {
			return err
		}
		v.enginePlays = [2]bool{}
		v.show(rules.NewGame(position))
		return nil
	})
}

func (v *visitor) move(text string) error {
	return v.play(func(game *rules.Game) (*rules.Game, error) {
		position := game.Position()
		if game == v.game && v.enginePlays[position.Turn()] {
			return nil, errors.New("it is the engine's turn")
		}
		move, err := position.ParseMove(text)
		if err != nil {
			return nil, err
		}
		v.giveEngine(position.Turn().Other())
		return game.Play(move)
	})
}

// takeBack returns to the visitor's last turn.
func (v *visitor) takeBack() error {
	return v.play(func(game *rules.Game) (*rules.Game, error) {
		if game.Ply() == 0 {
			return nil, errors.New("there is no move to take back")
		}
		earlier := game.At(game.Ply() - 1)
		if !v.watching() && v.enginePlays[earlier.Position().Turn()] {
			earlier = earlier.At(earlier.Ply() - 1)
		}
		v.giveEngine(earlier.Position().Turn().Other())
		return earlier, nil
	})
}

// swap has the engine take the side that is to move.
func (v *visitor) swap() error {
	return v.play(func(game *rules.Game) (*rules.Game, error) {
		v.giveEngine(game.Position().Turn())
		return game, nil
	})
}

func (v *visitor) toggleWatch() error {
	return v.play(func(game *rules.Game) (*rules.Game, error) {
		on := !v.watching()
		v.enginePlays = [2]bool{on, on}
		return game, nil
	})
}
