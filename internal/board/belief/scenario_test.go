package belief_test

// Each file of testdata is a scenario on the lanes machine: a line of evidence, or of what must then be believed.
//
//	from FEN          the pieces stand so, with the others on slots, and all is known
//	hand MOVE...      a person makes these moves
//	back              a person takes a ply back
//	drag PLACE PLACE  the gantry drags a piece; "shown MOVE" ends its move
//	look SLOT SQUARE found|nothing
//	handled PLACE, paused, tidied, unwatched, careful
//	may PLACE KINDS   what may stand there
//	unsure COUNT      at how many places the guess may be wrong
//
// A place is a square, or s1 for the first slot.

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/pathing"
	"lodestone/physical"
)

func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txt"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			e := &evening{t: t, machine: machine(t, "lanes"), people: belief.Ordinary}
			e.obey("from", []string{"startpos"})
			for line := range strings.Lines(string(text)) {
				if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
					t.Log(strings.TrimSpace(line))
					e.obey(words[0], words[1:])
				}
			}
		})
	}
}

func (e *evening) obey(command string, args []string) {
	byHand := func(from, to physical.Placement) { e.tell(belief.MovedByHand{From: from, To: to}) }
	switch command {
	case "from":
		position, err := rules.ParseSetup(strings.Join(args, " "))
		require.NoError(e.t, err)
		layout, _, err := pathing.Arrange(e.machine, e.machine.StartLayout(), position.Placement())
		require.NoError(e.t, err)
		e.game, e.belief = rules.NewGame(position), belief.New(e.machine, e.people, belief.Knowledge{Guess: layout})
		e.tell(belief.Reached{Placement: position.Placement()})
	case "careful":
		e.people = belief.Careful
		e.obey("from", []string{"startpos"})
	case "hand":
		for _, move := range args {
			e.goTo(e.after(move), byHand)
		}
	case "shown":
		e.goTo(e.after(args[0]), func(_, _ physical.Placement) {})
	case "back":
		e.goTo(e.game.At(e.game.Ply()-1), byHand)
	case "drag":
		e.tell(belief.Dragged{From: e.at(args[0]), To: e.at(args[1])})
	case "look":
		e.tell(belief.Looked{Slot: e.at(args[0]), Square: e.at(args[1]), Found: args[2] == "found"})
	case "handled":
		e.tell(belief.Handled{e.at(args[0])})
	case "paused":
		e.tell(belief.Paused{})
	case "tidied":
		e.tell(belief.Arranged{Layout: e.machine.StartLayout()})
	case "lifted": // from a slot, where every slot has a sensor
		reading := sense.OfLayout(e.machine, e.belief.Guess.With(e.belief.Guess.PieceAt(e.at(args[0])), physical.OffTable))
		_, err := e.belief.Apply(belief.Felt(reading))
		require.Equal(e.t, args[1] == "wrong", err != nil)
	case "felt":
		e.tell(belief.Felt(sense.OfLayout(e.machine, e.belief.Guess)))
	case "unwatched":
		e.tell(belief.Unwatched{})
	case "may":
		require.Equal(e.t, args[1], e.belief.May(e.at(args[0])).String())
	case "unsure":
		require.Equal(e.t, args[0], strconv.Itoa(len(e.belief.Unsure())))
	default:
		e.t.Fatalf("no command %q", command)
	}
}

func (e *evening) after(text string) *rules.Game {
	move, err := e.game.Position().ParseMove(text)
	require.NoError(e.t, err)
	next, err := e.game.Play(move)
	require.NoError(e.t, err)
	return next
}

func (e *evening) at(name string) physical.Point {
	if name == "bin" {
		return physical.OffTable
	} else if place, aside := strings.CutSuffix(name, "+"); aside {
		return e.at(place).Add(physical.Point{Y: 10})
	}
	if slot, err := strconv.Atoi(strings.TrimPrefix(name, "s")); err == nil {
		return e.machine.Slots[slot-1]
	}
	square, err := physical.ParseSquare(name)
	require.NoError(e.t, err)
	return e.machine.Centre(square)
}
