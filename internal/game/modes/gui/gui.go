// Package gui shows a game that a GUI plays elsewhere. Package follow decides what each of its positions means, and
// this carries that out.
package gui

import (
	"encoding/json"
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/follow"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
)

const name = "gui"

// ErrLocked refuses what a person asks of a GUI's game.
var ErrLocked = errors.New("a GUI is playing on the board")

type mode struct {
	local.Mode
	arbiter follow.Arbiter
	clients map[*follow.Seat]*Client
}

// New returns the mode.
func New(*game.Manager) game.Mode { return &mode{clients: map[*follow.Seat]*Client{}} }

func (*mode) Name() string { return name }

func (m *mode) Policy(*game.Table) game.Policy {
	p := game.Policy{Browses: true}
	for seat, client := range m.clients {
		if m.arbiter.Seated(seat) {
			p.Locked, p.AwaitsHand = ErrLocked, p.AwaitsHand || client.awaiting > 0
		}
	}
	return p
}

func (m *mode) Handle(t *game.Table, request game.Request) error {
	if move, ok := request.(game.Move); ok && m.Policy(t).Locked != nil {
		return t.Play(move)
	}
	return m.Mode.Handle(t, request)
}

func (m *mode) Tick(t *game.Table, _ board.Status) time.Time {
	decision, again := m.arbiter.Tick(forArbiter(t))
	m.carryOut(t, decision)
	return again
}

func (m *mode) Leave(t *game.Table) { m.arbiter.Yield(t.Game.Moves) }

// Restore leaves the seats open until a GUI takes the game up again.
func (*mode) Restore(g *game.Game, _ json.RawMessage) error {
	g.Players = game.Both(player.Open)
	return nil
}

func forArbiter(t *game.Table) follow.Board {
	g, status := &t.Game, t.BoardStatus()
	return follow.Board{Game: g.Moves, Local: g.HasPerson() && !g.Result.Over(), AtRest: status.Jobs == 0, RestedAt: status.RestedAt}
}

func (m *mode) carryOut(t *game.Table, d follow.Decision) {
	client := m.clients[d.Seat]
	switch holds := t.Policy().Holds; {
	case d.Action == follow.Stay:
	case holds != nil:
		m.arbiter.Exclude(d, forArbiter(t))
		client.Tell(game.Event{Kind: game.Refused, Err: holds})
	case d.Action == follow.Bench:
		client.Tell(game.Event{Kind: game.Refused, Err: ErrBenched})
	default:
		show(t, d, client.Session)
	}
	for seat, c := range m.clients {
		if m.arbiter.Seated(seat) {
			c.playsIn = t.Game.Number
		} else if seat.Benched {
			c.playsIn = 0
		}
	}
}

// show brings the game in hand, and the board, to a client's position.
func show(t *game.Table, d follow.Decision, client *game.Session) {
	g := &t.Game
	t.OutlastTidying()
	byHand := func(step *rules.Game) bool { return d.ByHand != nil && step.Position().Turn() != *d.ByHand }
	showLast, steps := d.Another && g.Moves.Ply() > 0, d.Game.Since(d.From)
	if g.Turned { // a GUI's game is not, so the board has more to do than any new moves
		d.Action, d.ByHand = follow.Jump, nil
	}
	another := d.Another || g.Mode != name || wouldLose(g, d.Game)
	if another {
		t.Replace(d.Game, game.Setup{Mode: name, Players: game.Both(player.GUI)})
	}
	g.Players = game.Both(player.GUI)
	if another || len(steps) > 0 || d.Action == follow.Jump {
		t.SetMoves(d.Game, len(steps) > 0 && byHand(d.Game))
	}
	switch {
	case d.Action == follow.Play:
		t.Board.TakeUp()
		for _, step := range steps {
			t.Carry(step, client, byHand(step))
		}
		return
	case d.ByHand != nil:
		t.Board.Divert(t.MoveJob(d.Game, client, true), false)
	default:
		t.Board.Divert(t.Job(d.Game, client), showLast)
	}
	t.Publish(game.Event{Kind: game.Skipped, Step: d.Game})
}

// wouldLose reports whether keeping some moves in place of the kept ones would lose more than a takeback does, as
// when a person tries a variation in a game that is over.
func wouldLose(g *game.Game, moves *rules.Game) bool {
	const takebackPlies = 2
	switch {
	case g.Kept == nil:
		return !moves.Extends(g.Moves.At(0))
	case g.Kept.Extends(moves), moves.Extends(g.Kept):
		return false
	}
	return g.Kept.Outcome().Over() || !moves.Extends(g.Kept.At(g.Kept.Ply()-takebackPlies))
}
