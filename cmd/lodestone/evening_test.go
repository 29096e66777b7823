package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/physical"
)

// listener is a person who has the pieces and hears the announcements, and knows nothing else of the service.
type listener struct {
	*sensedTable
	heard int // announcements
}

type announcement struct {
	Kind, Text string
	Wants      map[string]string
}

// hears waits for the next announcement of a kind that holds a text.
func (l *listener) hears(kind, text string) announcement {
	l.t.Helper()
	a, heard := l.listensFor(kind, text, hangLimit)
	require.True(l.t, heard, "no %s with %q came", kind, text)
	return a
}

func (l *listener) listensFor(kind, text string, patience time.Duration) (announcement, bool) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		said, _ := os.ReadFile(filepath.Join(l.home, "said"))
		for lines := strings.Split(string(said), "\n"); l.heard < len(lines)-1; {
			var a announcement
			require.NoError(l.t, json.Unmarshal([]byte(lines[l.heard]), &a))
			if l.heard++; a.Kind == kind && strings.Contains(a.Text, text) {
				return a, true
			}
		}
	}
	return announcement{}, false
}

func (l *listener) at(name string) physical.Point {
	square, err := physical.ParseSquare(name)
	require.NoError(l.t, err)
	return l.machine.Centre(square)
}

func (l *listener) pieceOn(name string) int {
	return slices.IndexFunc(l.rig.State().Pieces, func(p physical.Placed) bool { return p.At.Distance(l.at(name)) < l.machine.SquareMM/3 })
}

func (l *listener) take(name string) int {
	defer time.Sleep(2 * handTime)
	return l.hand.LiftAt(l.at(name))
}

func (l *listener) put(piece int, name string) {
	l.hand.PutAt(piece, l.at(name))
	time.Sleep(handTime)
}

func (l *listener) move(from, to string) {
	if l.pieceOn(to) >= 0 {
		l.take(to)
	}
	l.put(l.take(from), to)
}

// seesArrive waits until the board is ready, and requires a piece on a square.
func (l *listener) seesArrive(name string, piece physical.Piece) {
	l.t.Helper()
	l.hears("ready", "")
	i := l.pieceOn(name)
	require.True(l.t, i >= 0 && l.rig.State().Pieces[i].Piece == piece, "no %s is on %s", piece.Name(), name)
}

// holdsUp makes a gesture until it is answered, since a busy computer may mistime one.
func (l *listener) holdsUp(name, kind, text string) {
	l.t.Helper()
	eventually(l.t, "the gesture is answered", func() bool {
		piece := l.take(name)
		time.Sleep(1500 * time.Millisecond)
		l.put(piece, name)
		_, heard := l.listensFor(kind, text, 15*time.Second)
		return heard
	})
}

// fetch finds a piece off the table, or else on a slot.
func (l *listener) fetch(piece physical.Piece) int {
	pieces := l.rig.State().Pieces
	if i := slices.Index(pieces, physical.Placed{Piece: piece, At: physical.OffTable}); i >= 0 {
		return i
	}
	i := slices.IndexFunc(pieces, func(p physical.Placed) bool {
		_, stored := l.machine.SlotUnder(p.At)
		return stored && p.Piece == piece
	})
	require.NotEqual(l.t, -1, i, "there is no %s to bring", piece.Name())
	return i
}

// obey does what is asked, but for one square.
func (l *listener) obey(a announcement, but string) {
	require.NotEmpty(l.t, a.Wants, a.Text)
	for name := range a.Wants {
		if l.pieceOn(name) >= 0 {
			l.take(name)
		}
	}
	for name, letter := range a.Wants {
		if letter != "" && name != but {
			l.put(l.fetch(physical.Piece(letter[0])), name)
		}
	}
}

const scriptedEngine = `#!/bin/sh
while read -r word rest; do
	case $word in
	uci) echo 'option name MultiPV type spin default 1 min 1 max 99'; echo uciok ;;
	isready) echo readyok ;;
	position) position=$rest ;;
	go) case $position in
		*a2a4) move=b7b5 ;; *a4b5) move=e7e5 ;; *b5b6) move=f8c5 ;; *b6a7) move=d8h4 ;; *a7b8q) move=h4f2 ;; *e7e5) move=g1f3 ;; *) move=e2e4 ;;
		esac
		echo "info depth 1 multipv 1 score cp 0 pv $move"
		echo "bestmove $move" ;;
	esac
done
`

func TestAnEveningOnWhatIsAnnouncedAlone(t *testing.T) {
	long.Only(t)
	needLinux(t)
	t.Parallel()
	l := &listener{sensedTable: newSensedTable(t, testrig.SensorOptions{})}
	l.editMachine(`path = "builtin"`, fmt.Sprintf("path = %q", l.write("engine", scriptedEngine)))
	l.editMachine("[service]\n", fmt.Sprintf("[announce]\nspeak = \"off\"\nprogram = [\"tee\", %q]\n[service]\n", filepath.Join(l.home, "said")))
	t.Cleanup(func() {
		said, _ := os.ReadFile(filepath.Join(l.home, "said"))
		t.Logf("it said:\n%s", said)
	})
	l.start("serve").expect("Serving")
	l.hears("note", "put the white queen on the fourth rank")

	l.move("d1", "c4")
	l.hears("level", "Level 3")
	l.seesArrive("d1", 'Q')
	l.move("g1", "g3")
	l.hears("illegal", "knight")
	l.seesArrive("g1", 'N')

	l.move("a2", "a4")
	l.hears("move", "pawn b5")
	l.seesArrive("b5", 'p')
	l.take("g7")
	l.take("h7")
	l.obey(l.hears("ask", ""), "")
	l.hears("done", "")
	l.move("a4", "b5")
	l.hears("move", "pawn e5")
	l.seesArrive("e5", 'p')

	l.rig.Drop(1.4 * l.machine.SquareMM)
	l.move("b5", "b6")
	l.obey(l.hears("ask", "slipped"), "")
	l.hears("done", "")
	l.seesArrive("c5", 'b')
	l.move("b6", "a7")
	l.hears("move", "queen h4")
	l.seesArrive("h4", 'q')
	l.move("a7", "b8")
	l.hears("move", "promotes to queen")
	l.hears("result", "black wins")
	l.hears("note", "both kings in the centre")
	l.seesArrive("f2", 'q')
	l.take("b8")
	l.put(l.hand.LiftAt(l.machine.Spares[0].At), "b8")

	l.move("e1", "e4")
	l.move("e8", "d5")
	l.obey(l.hears("ask", "to give odds"), "b8")
	l.holdsUp("e8", "game", "at odds of a black knight. You play black, at level 3")
	l.hears("move", "pawn e4")
	l.seesArrive("e4", 'P')
	l.move("e7", "e5")
	l.hears("move", "knight f3")
	l.seesArrive("f3", 'N')
	assert.Equal(t, -1, l.pieceOn("b8"))
	assert.Empty(t, l.rig.State().Accidents)
}
