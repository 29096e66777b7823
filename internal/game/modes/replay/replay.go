// Package replay plays a recorded game. From one that is paused or has ended, a person may play on.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
)

const name = "replay"

// What a replay refuses.
var (
	ErrRunning  = errors.New("a game is being replayed: pause it first")
	errNoReplay = errors.New("no game is being replayed")
)

// Replay is the State of a game of this mode.
type Replay struct {
	Script *rules.Game `json:"-"` // the whole game
	Plies  int         // of that
	Result string      // its score, if it has one
	Title  string
	Names  [2]string     // of its players, by colour
	Pause  time.Duration // between moves, on the board's clock
	Paused bool
}

// Of returns a game's replay, which is zero for any other game.
func Of(g *game.Game) Replay { return game.StateOf[Replay](g, name) }

func (r Replay) running(g *game.Game) bool { return !r.Paused && g.Moves.Ply() < r.Plies }

func (r Replay) ending() game.Result {
	if r.Result == "" || r.Result == game.NoScore {
		return game.ResultOf(r.Script)
	}
	return game.ReportedResult(r.Result, r.Script)
}

type mode struct {
	local.Mode
	shown  *rules.Game // what the board has stood in while the replay ran, if anything
	nextAt time.Time   // when the move after that is due
}

// New returns the mode.
func New(*game.Manager) game.Mode { return &mode{} }

func (*mode) Name() string { return name }

func (*mode) Policy(t *game.Table) game.Policy {
	p := game.Policy{OwnResult: true, Reopens: true, Unkept: true} // it may go on after a draw could have been claimed
	if Of(&t.Game).running(&t.Game) {
		p.NoMove = ErrRunning
	}
	return p
}

func (m *mode) Handle(t *game.Table, request game.Request) error {
	if request == (game.TakeBack{}) && Of(&t.Game).running(&t.Game) {
		return ErrRunning
	}
	return m.Mode.Handle(t, request)
}

func (m *mode) Tick(t *game.Table, status board.Status) (again time.Time) {
	g, r := &t.Game, Of(&t.Game)
	if game.Shown(status) && g.Moves.Ply() == r.Plies && g.Result != r.ending() {
		t.End(r.ending())
	}
	if !game.Shown(status) || !r.running(g) {
		m.shown = nil
		return again
	}
	if m.shown != g.Moves {
		m.shown, m.nextAt = g.Moves, time.Now().Add(t.Board.RealTime(r.Pause.Seconds()))
	}
	move := r.Script.At(g.Moves.Ply() + 1).Last()
	if time.Now().Before(m.nextAt) {
		t.Expect(g.Moves.Position(), move, nil)
		return m.nextAt
	}
	_ = t.Play(game.Move{Move: move}) // it is the script's, so it is legal
	return again
}

type saved struct {
	Script  string `json:"script"`
	Result  string `json:"result,omitempty"`
	Title   string `json:"title"`
	PauseMS int64  `json:"pause_ms"`
}

func (*mode) Save(g *game.Game) any {
	r := Of(g)
	return saved{r.Script.String(), r.Result, r.Title, r.Pause.Milliseconds()}
}

// Restore leaves the replay paused, since nobody may be there.
func (*mode) Restore(g *game.Game, text json.RawMessage) error {
	var s saved
	if json.Unmarshal(text, &s) != nil {
		return game.ErrLapsed
	}
	script, err := rules.ParseGame(s.Script, g.Moves)
	if err == nil {
		g.State = Replay{script, script.Ply(), s.Result, s.Title, g.Names, time.Duration(s.PauseMS) * time.Millisecond, true}
	}
	return err
}

// Start has the gantry set up a game as it stood at a ply, and play it on.
func Start(games *game.Manager, r Replay, from int) error {
	return games.Do(func(t *game.Table) error { return begin(t, r, from, nil) })
}

func begin(t *game.Table, r Replay, from int, client *game.Session) error {
	r.Plies = r.Script.Ply()
	return t.Begin(r.Script.At(from), game.Setup{Mode: name, State: r, Players: game.Both(player.Script), Names: r.Names, Turned: t.Game.Turned}, client)
}

// Play is Start for a client that attends the replay, and returns once its end is shown. It waits through a halt or a
// pause, and returns at any other stop.
func Play(ctx context.Context, client *game.Session, r Replay, from int) error {
	var number int
	if err := client.Games.Do(func(t *game.Table) error {
		defer func() { number = t.Game.Number }()
		return begin(t, r, from, client)
	}); err != nil {
		return err
	}
	var outcome error
	_, err := client.Games.Await(ctx, func(now game.Status) bool {
		switch {
		case now.Game.Number != number || now.Game.Mode != name:
			outcome = game.ErrTaken
		case now.Board.State == board.Faulted:
			outcome = now.Board.Fault
		case now.Board.State == board.AtRest && now.Board.Stuck != "":
			outcome = errors.New(now.Board.Stuck)
		}
		return outcome != nil || now.Board.State == board.AtRest && now.Ply == r.Script.Ply() && now.Game.Result == r.ending()
	})
	return cmp.Or(err, outcome)
}

// Pause stops a replay after the move in hand, or lets it go on.
func Pause(games *game.Manager, paused bool) error {
	return games.Do(func(t *game.Table) error { return pause(&t.Game, paused) })
}

// PauseOwn pauses the replay that a client started, if that is still the game in hand.
func PauseOwn(client *game.Session) error {
	return client.Games.Do(func(t *game.Table) error {
		if client.Attends() != t.Game.Number {
			return game.ErrTaken
		}
		return pause(&t.Game, true)
	})
}

func pause(g *game.Game, paused bool) error {
	if g.Mode != name {
		return errNoReplay
	}
	r := Of(g)
	r.Paused = paused
	g.State = r
	return nil
}

// Step pauses a replay, and goes some plies forward, or back if they are negative.
func Step(games *game.Manager, plies int) error {
	return games.Do(func(t *game.Table) error { return goTo(t, t.Game.Moves.Ply()+plies) })
}

// GoTo pauses a replay, and goes to a ply.
func GoTo(games *game.Manager, ply int) error {
	return games.Do(func(t *game.Table) error { return goTo(t, ply) })
}

func goTo(t *game.Table, ply int) error {
	g, r := &t.Game, Of(&t.Game)
	if err := t.MayChange(); err != nil {
		return err
	}
	if g.Mode == name && (ply < 0 || ply > r.Plies) {
		return fmt.Errorf("the game has %d plies, and the board is at %d", r.Plies, g.Moves.Ply())
	}
	switch err := pause(g, true); {
	case err != nil, ply == g.Moves.Ply():
		return err
	case ply == g.Moves.Ply()+1:
		return t.Play(game.Move{Move: r.Script.At(ply).Last()})
	}
	t.Jump(r.Script.At(ply), game.Skipped)
	return nil
}
