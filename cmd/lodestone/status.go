package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"lodestone/internal/board"
	"lodestone/physical"
)

type statusCommand struct{ boardFlags }

func (c *statusCommand) Run(ctx context.Context, env *environment) error {
	link, err := c.inspect(ctx, env)
	if err != nil {
		return err
	}
	defer link.Close()
	status, err := link.Status(ctx)
	if err != nil {
		return err
	}
	id := link.Identity
	fmt.Println("state:  ", activity(status))
	if link.Served() {
		fmt.Printf("service: running as process %d, with %s\n", id.PID, countOf(status.Players, "player"))
		fmt.Println("view:   ", id.View)
	} else {
		fmt.Println("service: not running")
	}
	fmt.Println("machine:", id.Source)
	fmt.Printf("backend: %s, %s\n", id.Backend, cmp.Or(status.Link, "not connected"))
	for _, errand := range status.Errands {
		fmt.Println("to do:  ", errand)
	}
	if status.Unknown {
		return nil
	}
	fmt.Println()
	printLayout(id.Machine, status)
	fmt.Println("\nThe board cannot see its pieces. If you tidied them by hand, run `lodestone assume startpos` before the next game.")
	if id.AssumeStart {
		fmt.Println("service.assume_start is set, so a service that starts anew takes them to be in the start position.")
	}
	return nil
}

func activity(s board.Status) string {
	switch {
	case s.Fault != "":
		return s.Fault
	case len(s.Drags) > 0:
		return fmt.Sprintf("moving, on drag %d of %d, with %.0f s to go", s.DragsDone+1, s.DragsDone+len(s.Drags), s.SecondsLeft)
	case s.Jobs > 0:
		return "getting ready to move"
	case s.Stuck != "":
		return s.Stuck
	}
	return "at rest"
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
		if s.Doubt != nil && *s.Doubt == i {
			lines = append(lines, fmt.Sprintf("the %s is in doubt; it was last on %s", p.Piece.Name(), m.Describe(p.At)))
		} else if _, onSquare := m.SquareUnder(p.At); !onSquare {
			lines = append(lines, fmt.Sprintf("%s on %s", p.Piece.Name(), m.Describe(p.At)))
		}
	}
	for _, square := range s.StandIns {
		lines = append(lines, fmt.Sprintf("the pawn on %v stands in for another piece", square))
	}
	if len(lines) > 0 {
		fmt.Println("  " + strings.Join(lines, "\n  "))
	}
}
