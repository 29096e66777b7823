package game

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/pathing"
	"lodestone/physical"
)

// Table is the game in hand and its board, as a mode works on them. Whoever is given it has the manager's lock.
type Table struct {
	Options
	Game Game

	games    *Manager
	modes    []Mode
	engine   *player.EnginePlayer
	choose   func(context.Context, player.Turn) (rules.Move, bool) // the engine's, except in tests
	archive  *archive.Writer
	changed  chan struct{} // closed and replaced at every change
	search   *search
	reader   handReader
	gestures gestureReader
	display  display
	sessions map[*Session]struct{}
	assuming int // calls of Assume that wait for the board. Nothing is due meanwhile, since the game is about to change

	lastResult        Result // of a game that the pieces replaced, which nobody may have had time to read
	toldResult        Result
	toldEngineProblem string
	savedAt           time.Time
	unsaved           error // why the game could not be read or saved
}

func (t *Table) mode() Mode { return modeNamed(t.modes, t.Game.Mode) }

func modeNamed(modes []Mode, name string) Mode {
	return modes[max(0, slices.IndexFunc(modes, func(m Mode) bool { return m.Name() == name }))]
}

// Policy returns that of the game's mode.
func (t *Table) Policy() Policy { return t.mode().Policy(t) }

// BoardStatus returns the board as it is now.
func (t *Table) BoardStatus() board.Status {
	status, _ := t.Board.Status()
	return status
}

// Unlocked gives the lock up during a call that may block. Anything may have changed when it returns.
func (t *Table) Unlocked(call func() error) error {
	t.games.mu.Unlock()
	defer t.games.mu.Lock()
	return call()
}

// MayBegin returns why no other game may have the board, or nil. A stopped board would set off after a resume, long
// after the user was told that this failed.
func (t *Table) MayBegin() error { return cmp.Or(t.Policy().Holds, stopped(t.BoardStatus())) }

// MayChange returns why a person may not change the moves or the seats, or nil.
func (t *Table) MayChange() error {
	p := t.Policy()
	return cmp.Or(p.Fixed, stopped(t.BoardStatus()), p.Locked)
}

// stopped returns the fault that stands, unless it is one that any new job ends.
func stopped(status board.Status) error {
	switch {
	case status.State == board.Stopping:
		return board.ErrStopping
	case status.Fault.Stands() && status.Fault.Kind != board.Unfinished:
		return status.Fault
	}
	return nil
}

// inTrouble reports whether the board has stopped for more than a halt, and so may not know where its pieces are.
func inTrouble(f board.Fault) bool { return f.Stands() && !f.OnlyHalted() }

// Shown reports whether the board stands in the game's position.
func Shown(status board.Status) bool { return status.State == board.AtRest && status.Stuck == "" }

// Ready reports whether the side to move is free to. Any but a person waits while a hand has pieces out of place,
// since that may be a takeback.
func (t *Table) Ready(status board.Status) bool {
	handsOn := status.Felt != nil && anySquare(t.Board.Machine(), status.Felt.Wrong) && t.reader.options.ByHand != [2]bool{}
	return Shown(status) && (!handsOn || t.Game.ToMove().IsPerson())
}

// Begin gives the board to a game, if it can, and has the gantry set that up. The client, which may be nil, attends it.
func (t *Table) Begin(moves *rules.Game, setup Setup, client *Session) error {
	if err := t.MayBegin(); err != nil {
		return err
	}
	if _, _, err := pathing.Arrange(t.Board.Machine(), t.BoardStatus().Layout, moves.Position().Placement()); err != nil {
		return err
	}
	t.Replace(moves, setup)
	if client != nil {
		client.attends = t.Game.Number
	}
	t.SetMoves(moves, false)
	t.Board.Divert(t.Job(moves, client), false)
	return nil
}

// Replace puts another game in the place of the one in hand. The caller saves it, and moves the board.
func (t *Table) Replace(moves *rules.Game, setup Setup) {
	t.publishResult()
	for s := range t.sessions {
		if setup.Sequel && s.attends == t.Game.Number {
			s.attends++
		}
	}
	t.Publish(Event{Kind: Replaced, Err: setup.cause})
	t.finishKeeping()
	t.setMode(setup.Mode, setup.State)
	was, g := t.Game, &t.Game
	*g = Game{
		Number: was.Number + 1, House: was.House, Mode: was.Mode, State: was.State, Moves: moves, Key: archive.Key{Began: time.Now()},
		Players: setup.Players, Names: setup.Names, Clock: newClock(setup.Clock), Turned: setup.Turned,
		Level: cmp.Or(setup.Level, t.levelInForce(&was)), machineLevel: t.Config.Game.Level,
		Adaptive: setup.Adaptive || was.Adaptive && setup.Level == 0,
	}
	if setup.cause == nil && !setup.Sequel {
		t.lastResult = Result{}
	} else if was.Moves != nil && was.Moves.Ply() > 0 {
		t.lastResult = was.Result
	}
	for side, kind := range g.Players {
		if kind == player.Engine {
			g.Names[side] = ""
		}
	}
	if moves == was.Moves { // others play on from it, with clocks of their own
		was.credit()
		for ply := range moves.Ply() {
			g.note(ply).By = was.notes[ply].By
		}
	}
	if setup.adjust != nil {
		setup.adjust(g)
	}
	t.toldResult, t.toldEngineProblem, t.display.awaited = Result{}, "", true
	t.Publish(Event{Kind: Began, Step: moves})
	if t.Game.Level != was.Level {
		t.Publish(Event{Kind: LevelSet})
	}
}

// levelInForce returns the level of any game that names none: that of the last game, until the machine file's is changed.
func (t *Table) levelInForce(last *Game) int {
	if last.machineLevel != t.Config.Game.Level {
		return t.Config.Game.Level
	}
	return last.Level
}

// SetLevel changes the level from the engine's next move on, in later games too.
func (t *Table) SetLevel(level int) error {
	if err := CheckLevel(level); err != nil {
		return err
	}
	t.Game.credit()
	t.Game.Level, t.Game.Adaptive, t.Game.machineLevel = level, false, t.Config.Game.Level
	t.Save()
	t.Publish(Event{Kind: LevelSet})
	return nil
}

func (t *Table) setMode(name string, state any) {
	next := modeNamed(t.modes, name)
	if next != t.mode() {
		t.mode().Leave(t)
	}
	t.Game.Mode, t.Game.State = next.Name(), state
}

// Seat gives a side to the person who is asking, and the other to the engine.
func (t *Table) Seat(side physical.Colour, person player.Kind) {
	g, players, name := &t.Game, Both(player.Engine), ""
	if asking, _ := g.Person(); t.mode() == t.modes[0] {
		name = g.Names[asking]
	}
	players[side] = person
	t.SetPlayers(players)
	g.Names[side] = name
}

// SetPlayers has others carry the game on, in the first mode. The caller saves it.
func (t *Table) SetPlayers(players [2]player.Kind) {
	t.Game.credit()
	t.setMode("", nil)
	t.Game.Players, t.Game.Names = players, [2]string{}
}

// StopEngine ends the engine's process, once any search has been cancelled. The next search starts it again.
func (t *Table) StopEngine() { t.games.running.Go(t.engine.Close) }
