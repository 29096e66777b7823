package announce

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var epoch = time.Date(2030, 1, 1, 20, 0, 0, 0, time.UTC)

func newNarrator(t *testing.T) narrator {
	t.Helper()
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	return narrator{machine: c.Machine}
}

// stopped returns a board with no sensors.
func stopped(fault board.Fault, asks ...physical.Placed) game.Status {
	return game.Status{Game: game.Game{Moves: rules.NewGame(rules.Start())}, Board: board.Status{State: board.Faulted, Fault: fault, Asks: asks}}
}

func gapsBetweenTellings(t *testing.T, fault board.Fault) (seconds []float64) {
	t.Helper()
	n, now := newNarrator(t), epoch
	for range 5 {
		var said []Announcement
		n, said = n.step(now, stopped(fault), nil)
		require.Len(t, said, 1)
		_, early := n.step(n.due.Add(-time.Millisecond), stopped(fault), nil)
		require.Empty(t, early)
		seconds, now = append(seconds, n.due.Sub(now).Seconds()), n.due
	}
	return seconds
}

func TestAnInstructionIsRepeatedLessAndLessOften(t *testing.T) {
	assert.Equal(t, []float64{20, 40, 80, 160, 320}, gapsBetweenTellings(t, board.Fault{Number: 1, Kind: board.Halt, Halted: true}))
}

func TestAMagnetIsNeverLeftUnmentionedForLong(t *testing.T) {
	assert.Equal(t, []float64{20, 40, 60, 60, 60}, gapsBetweenTellings(t, board.Fault{MagnetOn: true}))
}

func TestAMagnetComesFirstAndNobodyIsAskedToReachIn(t *testing.T) {
	n := newNarrator(t)
	e4 := physical.Placed{Piece: 'P', At: n.machine.Centre(28)}
	fault := board.Fault{Number: 1, Kind: board.BackendFailed, MagnetOn: true}
	n, said := n.step(epoch, stopped(fault, e4), []game.Event{{Kind: game.LevelSet, Level: 2}})
	assert.Equal(t, []string{"magnet: Warning. The magnet may still be on. Cut its power.", "level: Level 2."}, lines(said))
	fault.MagnetOn = false
	_, said = n.step(epoch.Add(time.Second), stopped(fault, e4), nil)
	assert.Equal(t, []string{
		"done: The magnet is off now.",
		"ask: The gantry has stopped with a fault. Please put a white pawn on e4. Then press Resume on the page.",
	}, lines(said))
}

func TestWithNoSensorsEveryPlaceIsNamed(t *testing.T) {
	n := newNarrator(t)
	var asks []physical.Placed
	for square := range physical.Square(5) {
		asks = append(asks, physical.Placed{Piece: 'p', At: n.machine.Centre(24 + square)})
	}
	asks = append(asks, physical.Placed{At: n.machine.Centre(40)}, physical.Placed{Piece: 'Q', At: n.machine.Slots[0]})
	_, said := n.step(epoch, stopped(board.Fault{Number: 1, Kind: board.HelpNeeded}, asks...), nil)
	assert.Equal(t, []string{
		"ask: Please clear a6, and put black pawns on a4, b4, c4, d4 and e4, and a white queen on slot 1, further out beside a1. Then press Resume on the page.",
	}, lines(said))
	assert.Equal(t, map[string]string{"a4": "p", "b4": "p", "c4": "p", "d4": "p", "e4": "p", "a6": "", "slot 1": "Q"}, said[0].Wants)
}

func TestOnlineOffersAreToldOnceAndChatNever(t *testing.T) {
	was := remote.Online{Mode: remote.Played, Link: api.Connected}
	now := was
	now.Draw[physical.Black], now.Chat, now.ChatCount = true, []api.ChatLine{{From: "them", Text: "boo"}}, 1
	cut := now
	cut.Link = api.Reconnecting
	var events []game.Event
	for _, change := range []remote.Change{{Was: was, Now: now}, {Was: now, Now: cut}, {Was: cut, Now: now}} {
		events = append(events, game.Event{Kind: remote.OnlineNews, News: change})
	}
	_, said := newNarrator(t).step(epoch, stopped(board.Fault{}), events)
	assert.Equal(t, []string{"offer: Your opponent offers a draw.", "problem: The connection to Lichess is lost.", "note: Connected to Lichess again."}, lines(said))
}

func TestATypedMoveThatIsIllegalIsTold(t *testing.T) {
	_, said := newNarrator(t).step(epoch, stopped(board.Fault{}), []game.Event{{Kind: game.Rejected, Err: errors.New("illegal move Nf6 for white")}})
	assert.Equal(t, []string{"illegal: Illegal move knight f6 for white."}, lines(said))
}

func TestMovesAreSpeltOut(t *testing.T) {
	position, err := rules.ParseFEN("1n2k3/P7/8/3pP3/8/1N3N2/8/R3K2R w KQ d6 0 9")
	require.NoError(t, err)
	for text, want := range map[string]string{
		"e5e6": "pawn e6", "e5d6": "pawn takes d6, en passant", "f3g5": "knight g5", "b3d4": "knight b3 to d4", "e1g1": "castles kingside",
		"e1c1": "castles queenside", "a7a8q": "pawn a8, promotes to queen", "a7b8n": "pawn takes b8, promotes to knight",
	} {
		move, err := position.ParseMove(text)
		require.NoError(t, err)
		assert.Equal(t, want, spokenMove(position, move))
	}
	assert.Equal(t, "Bad: queen takes f7, checkmate, not e2 to e4, castles kingside, check or h8.", forEar("Bad: Qxf7#, not e2e4,\nO-O+ or h8."))
}

func TestABacklogDropsWhatIsStale(t *testing.T) {
	var b backlog
	for _, a := range []Announcement{
		{Kind: Turn, Text: "turn"}, {Kind: Move, Text: "1"}, {Kind: Check, Text: "check"}, {Kind: Ask, Text: "old", demand: 1}, {Kind: Move, Text: "2"},
		{Kind: Move, Text: "3"}, {Kind: Result, Text: "over"}, {Kind: Magnet, Text: "on", demand: 2},
	} {
		a.staleAt = epoch.Add(a.Kind.lifetime())
		b = b.with(a)
	}
	assert.Equal(t, []string{"magnet: on", "move: 2", "move: 3", "result: over"}, lines(b.fresh(epoch, 2).caughtUp()))
	assert.Equal(t, []string{"magnet: on", "result: over"}, lines(b.fresh(epoch.Add(11*time.Second), 2)))
	assert.Empty(t, b.fresh(epoch.Add(2*time.Minute), 3))
}
