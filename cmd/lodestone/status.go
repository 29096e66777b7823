package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
	"lodestone/physical"
)

type statusCommand struct {
	boardFlags
	JSON bool `name:"json" help:"Print the state that the page gets, and the service's, as one JSON object."`
}

func (c *statusCommand) Run(ctx context.Context, env *environment) error {
	held, err := c.inspect(ctx, env)
	if err != nil {
		warnOfMagnet(env.home)
		return err
	}
	defer held.Close()
	if c.JSON {
		return printStatusJSON(ctx, held)
	}
	status, err := held.Status(ctx)
	if err != nil {
		return err
	}
	id, voice := held.Identity, words.Commands(held.Identity.Machine)
	if id.Simulated {
		warnOfMagnet(env.home) // of the real board
	}
	printRow("state", activity(voice, status.Board))
	if held.Served() {
		printRow("service", fmt.Sprintf("running as process %d, with %s", id.PID, words.Count(status.GUIs, "player")))
		printRow("view", id.View.Page)
		printRow("note", id.View.Note)
		printRow("guests", id.View.Others)
		defer printPhoneAddress(id.View)
		if err := c.choice().Accepts(env.home, id, service.EnginePart, service.LichessPart); err != nil {
			printRow("note", err.Error())
		}
	} else {
		printRow("service", "not running")
	}
	printRow("machine", id.Source)
	printRow("backend", fmt.Sprintf("%s, %s", id.Backend, cmp.Or(status.Board.Link, "not connected")))
	status.Engine = cmp.Or(engine.Posted(env.home), status.Engine)
	printGame(status)
	printLichess(ctx, held, status.Game)
	printFelt(voice, status)
	speechProblems, _ := action.SpeechProblems.Ask(ctx, held, action.None{}) // a service that has gone has none
	for _, problem := range speechProblems {
		printRow("speech", problem)
	}
	for _, h := range status.Board.PutAway {
		printRow("to do", voice.PutAway(h))
	}
	if status.Board.Fault.Kind == board.UnknownLayout {
		return nil
	}
	fmt.Println()
	printLayout(id.Machine, status.Board)
	if !id.Sensors {
		fmt.Println("\nThe board cannot see its pieces. If you tidied them by hand, run `lodestone assume startpos` before the next game.")
	}
	if id.AssumeStart {
		fmt.Println("service.assume_start is set, so a service that starts anew takes them to be in the start position.")
	}
	return nil
}

// printRow prints nothing for an empty text.
func printRow(label, text string) {
	if text != "" {
		fmt.Printf("%-8s %s\n", label+":", text)
	}
}

func printStatusJSON(ctx context.Context, held *client.Client) error {
	var state map[string]any
	if err := held.Call(ctx, action.State.Name, action.None{}, &state); err != nil {
		return err
	}
	id := held.Identity
	delete(state, "edition")
	state["machine"], state["backend"], state["service"] = id.Source, id.Backend, nil
	if held.Served() {
		state["service"] = map[string]any{"pid": id.PID, "view": id.View.Page}
	}
	return json.NewEncoder(os.Stdout).Encode(state)
}

func activity(voice words.Voice, s board.Status) string {
	switch {
	case s.State == board.Stopping && s.Fault.MagnetOn:
		return words.MagnetWarning + "; the board is stopping"
	case s.State == board.Stopping:
		return string(s.State)
	case s.Fault.Stands() || s.Fault.MagnetOn:
		return voice.Fault(s.Fault)
	case len(s.Drags) > 0:
		return "moving, on " + dragProgress(s)
	case s.Jobs > 0:
		return "getting ready to move"
	case s.Stuck != "":
		return s.Stuck
	}
	return string(s.State)
}

func dragProgress(s board.Status) string {
	seconds := (s.SecondsLeft + s.SecondsQueued) / cmp.Or(s.Speed, 1)
	return fmt.Sprintf("drag %d of %d, with %.0f s to go", s.DragsDone+1, s.DragsDone+len(s.Drags), seconds)
}

func printGame(s game.Status) {
	g := s.Game
	line := fmt.Sprintf("%s against %s", cmp.Or(g.Players[physical.White], "anyone"), cmp.Or(g.Players[physical.Black], "anyone"))
	if g.Mode == puzzles.Name {
		line = game.StateOf[puzzles.Card](&g, puzzles.Name).Title
	} else if remote.Of(&g).Mode == "" {
		line += fmt.Sprint(", level ", g.Level)
		if g.Adaptive {
			line += " and adapting"
		}
	}
	if g.Clock.IsSet() {
		line += fmt.Sprintf(", clocks %v and %v", g.Clock.Left[physical.White].Round(time.Second), g.Clock.Left[physical.Black].Round(time.Second))
	}
	if g.Clock.Held {
		line += ", held until a move or a resume"
	}
	if g.Result.Over() {
		line += ". " + words.Result(g.Result)
	}
	printRow("game", line)
	printRow("fen", s.FEN)
	printRow("engine", s.Engine)
	printRow("problem", s.Unsaved)
}

func printFelt(voice words.Voice, s game.Status) {
	switch felt := s.Board.Felt; {
	case felt == nil:
	case felt.Problem != "":
		printRow("sensors", felt.Problem)
	case felt.Wrong != nil:
		printRow("sensors", "they differ from the record on "+voice.Places(felt.Wrong))
	default:
		printRow("sensors", "they agree with the record")
	}
	printRow("to do", words.Hand(s.Hand))
}

// printLayout draws the squares, and lists each piece that is not on one.
func printLayout(m *physical.Machine, s board.Status) {
	placement, stored := m.Survey(s.Layout)
	for rank := 7; rank >= 0; rank-- {
		fmt.Print("  ", rank+1)
		for _, piece := range placement[8*rank : 8*rank+8] {
			fmt.Printf(" %c", cmp.Or(piece, '.'))
		}
		fmt.Println()
	}
	fmt.Printf("    a b c d e f g h\n\nboard %v stored %s\n", placement, cmp.Or(string(stored), "-"))
	var lines []string
	for i, p := range s.Layout.Pieces {
		_, onSquare := m.SquareUnder(p.At)
		switch doubt := s.Fault.Doubt; {
		case doubt != nil && doubt.Index == i:
			lines = append(lines, fmt.Sprintf("the %s is in doubt; it was last on %s", p.Piece.Name(), m.Describe(p.At)))
		case !p.OnTable():
			lines = append(lines, p.Piece.Name()+" off the table")
		case !onSquare:
			lines = append(lines, fmt.Sprintf("%s on %s", p.Piece.Name(), m.Describe(p.At)))
		}
	}
	for _, standIn := range s.StandIns {
		lines = append(lines, words.StandIn(standIn))
	}
	if len(lines) > 0 {
		fmt.Println("  " + strings.Join(lines, "\n  "))
	}
}
