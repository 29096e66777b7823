package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/atomicfile"
)

const savedVersion = 2

// saved is the file that holds the game in hand. Games are written as in a position command.
type saved struct {
	Version      int            `json:"version"`
	Moves        string         `json:"moves"`
	LastByHand   bool           `json:"last_by_hand,omitempty"`
	Players      [2]player.Kind `json:"players"`
	Names        [2]string      `json:"names,omitzero"`
	Turned       bool           `json:"turned,omitempty"`
	Level        int            `json:"level"`
	Adaptive     bool           `json:"adaptive,omitempty"`
	House        House          `json:"house,omitzero"`
	BaseMS       int64          `json:"base_ms,omitempty"`
	IncrementMS  int64          `json:"increment_ms,omitempty"`
	LeftMS       [2]int64       `json:"left_ms,omitzero"`
	Score        string         `json:"score,omitempty"`
	Reason       Reason         `json:"reason,omitempty"`
	Began        time.Time      `json:"began"`
	Record       int            `json:"record,omitempty"`
	ID           string         `json:"id,omitempty"`
	Notes        []archive.Note `json:"notes,omitempty"`
	InitialMS    [2]int64       `json:"initial_ms,omitzero"`
	Program      string         `json:"program,omitempty"`
	MachineLevel int            `json:"machine_level"`
	Kept         string         `json:"kept,omitempty"`  // the archive's moves, where they are not the game's
	Board        string         `json:"board,omitempty"` // the last placement asked of the board, which hears of a change after this file
	Mode         string         `json:"mode"`
	State        any            `json:"state,omitempty"` // what the mode has saved
}

func ms(count int64) time.Duration       { return time.Duration(count) * time.Millisecond }
func fromMS(c [2]int64) [2]time.Duration { return [2]time.Duration{ms(c[0]), ms(c[1])} }
func toMS(d [2]time.Duration) [2]int64   { return [2]int64{d[0].Milliseconds(), d[1].Milliseconds()} }

func (t *Table) saveGame() {
	t.savedAt, t.unsaved = time.Now(), nil
	if t.Saved == "" {
		return
	}
	t.Game.Clock.read()
	s := t.Game.saved()
	s.State, s.Board = t.mode().Save(&t.Game), t.boardTarget(t.BoardStatus()).String()
	text, err := json.MarshalIndent(s, "", "\t")
	if err == nil {
		err = atomicfile.Write(t.Saved, append(text, '\n'))
	}
	if err != nil {
		t.failToSave(err)
	}
}

func (g *Game) saved() saved {
	s := saved{
		Version: savedVersion, Moves: g.Moves.String(), LastByHand: g.lastByHand, Players: g.Players, Names: g.Names, Level: g.Level, Turned: g.Turned,
		BaseMS: g.Clock.Base.Milliseconds(), IncrementMS: g.Clock.Increment.Milliseconds(),
		LeftMS: toMS(g.Clock.Left), InitialMS: toMS(g.Clock.initial),
		Score: g.Result.Score, Reason: g.Result.Reason, Began: g.Key.Began, Record: g.Key.Number, ID: g.Key.ID, Mode: g.Mode,
		Notes: g.notes, Program: g.program, MachineLevel: g.machineLevel, Adaptive: g.Adaptive, House: g.House,
	}
	if g.Kept != nil && g.Kept != g.Moves {
		s.Kept = g.Kept.String()
	}
	return s
}

// game returns the game with its clock held, since nobody may be there.
func (s saved) game() (g Game, err error) {
	if s.Version < 1 || s.Version > savedVersion {
		return g, fmt.Errorf("it is version %d, and this Lodestone reads up to version %d", s.Version, savedVersion)
	}
	if CheckLevel(cmp.Or(s.Level, 1)) != nil || !slices.Contains([]string{"", WhiteWins, BlackWins, Draw, NoScore}, s.Score) {
		return g, fmt.Errorf("no game has the level %d and the score %.20q", s.Level, s.Score)
	}
	g = Game{
		Number: 1, lastByHand: s.LastByHand, Players: s.Players, Names: s.Names, Level: s.Level, Result: Result{s.Score, s.Reason},
		Turned: s.Turned, Key: archive.Key{Number: s.Record, ID: s.ID, Began: s.Began}, Clock: newClock(TimeControl{ms(s.BaseMS), ms(s.IncrementMS)}),
		notes: s.Notes, program: s.Program, machineLevel: s.MachineLevel, Adaptive: s.Adaptive, House: s.House, boardWhenSaved: s.Board,
	}
	g.Clock.Left, g.Clock.initial = fromMS(s.LeftMS), fromMS(cmp.Or(s.InitialMS, s.LeftMS))
	g.Clock.Held = g.Clock.IsSet() && !g.Result.Over()
	if g.Moves, err = rules.ParseGame(s.Moves, nil); err != nil {
		return g, err
	}
	if s.Kept != "" {
		g.Kept, err = rules.ParseGame(s.Kept, g.Moves)
	} else if s.Record != 0 || s.ID != "" {
		g.Kept = g.Moves
	}
	return g, err
}

// ReadSaved returns a saved game. One that has lapsed, or whose mode is not among those given, is the first mode's.
func ReadSaved(path string, modes ...Mode) (g Game, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return g, err
	}
	var s saved
	var fields map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(text, &s), json.Unmarshal(text, &fields)); err != nil {
		return g, err
	}
	if g, err = s.game(); err != nil {
		return g, err
	}
	state := fields["state"]
	if s.Version == 1 { // where a mode is named by a kind of player, and its state is under that name
		for _, mode := range modes {
			if name := mode.Name(); slices.Contains(s.Players[:], player.Kind(name)) {
				s.Mode, state = name, fields[name]
			}
		}
	}
	mode := modeNamed(modes, s.Mode)
	g.Mode = mode.Name()
	if err = mode.Restore(&g, state); errors.Is(err, ErrLapsed) || s.Mode != "" && s.Mode != g.Mode {
		g.Mode, g.State, g.Players, g.Names, err = modes[0].Name(), nil, Both(player.Open), [2]string{}, nil
	}
	return g, err
}
