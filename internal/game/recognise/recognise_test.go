package recognise

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// The pawn on e4 can take on d5 or f5.
const twoCaptures = "fen 4k3/8/8/3p1p2/4P3/8/8/R3K3 w - - 0 1"

func TestWhatHandsDo(t *testing.T) {
	for name, c := range map[string]struct{ position, script, want string }{
		"victim first":                   {twoCaptures, "-d5 500 -e4 400 +d5 200", "e4d5"},
		"capturer first":                 {twoCaptures, "-e4 400 -f5 40 +f5 200", "e4f5"},
		"a misread is no capture":        {twoCaptures, "-e4 400 -f5 20 +f5 1000 +e5 200", "e4e5"},
		"an adjusted piece is not taken": {twoCaptures, "-d5 200 +d5 200 -e4 1500 +e4 5000", ""},
		"a capture that was not seen":    {twoCaptures, "-e4 2500 -f5 300 +f5 500", "ambiguous [e4d5 e4f5], e4f5"},
		"both victims were touched":      {twoCaptures, "-e4 -d5 -f5 200 +d5 +f5 2500 -d5 200 +d5 500", "ambiguous [e4d5 e4f5], e4d5"},
		"knocked over":                   {twoCaptures, "-e4 -d5 -e8 900 +e8 300 +d5 700 +e4 5000", ""},
		"left lying":                     {twoCaptures, "-e8 -d5 3000", "differs [d5 e8]"},
		"held while thinking":            {twoCaptures, "-a1 9000 +a7 1000", "a1a7"},
		"en passant, victim last":        {"startpos moves e2e4 a7a6 e4e5 d7d5", "e5d6 -d5 200", "e5d6"},
		"slid up to the victim":          {"fen r3k3/8/8/8/8/8/8/R3K3 w - - 0 1", "-a1 +a6 50 -a6 +a7 200 -a8 900 -a7 50 +a8 200", "a1a8"},
		"the reply is held in the air":   {"startpos", "-e2 400 +e3 200 -g8 400", "e2e3"},
		"both go back, in turn":          {"fen 4k3/1r6/8/6R1/8/8/8/4K3 w - - 0 1 moves g5g6 b7b4", "-g6 400 +g5 150 -b4 50 +b5 200 -b5 +b7 2000", "g6g5, b4b7"},
		"a capture taken back":           {twoCaptures + " moves e4d5", "-d5 400 +e4 400 +d5 600", "takeback 1"},
		"a spare piece is no takeback":   {twoCaptures + " moves e4d5", "+e4 3000", "differs [e4 d5]"},
		"out of turn":                    {"startpos", "e7e5 2000", "illegal e7e5"},
		"black wins":                     {"startpos", "e1d4 e8e5", "0-1"},
		"a draw, over two pawns":         {"startpos moves e2e4 e7e5", "-e4 -e5 300 e1e4 e8e5", "1/2-1/2"},
		"one king joins the other":       {"fen 8/p7/8/3k4/8/8/P4K2/8 w - - 0 1", "f2e4 8500", "1-0"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, newTable(t, c.position, byHand).do(c.script).said()) })
	}
}

func TestAMoveWaitsOnlyWhereItCouldGoOn(t *testing.T) {
	for script, want := range map[string]time.Duration{
		"-g1 400 +f3": finishedWait, "-d2 400 +d4": finishedWait, "-f1 400 +c4": carriedWait, "-d2 400 +d3": slideWait,
		"-f1 20 +d3 60 -d3 20 +c4": slideWait,
	} {
		b := newTable(t, "startpos moves e2e4 e7e5", byHand).do(script)
		landed := b.now
		moves := eventsOf[Move](b.do("2000"))
		require.Len(t, moves, 1, script)
		assert.Equal(t, want, moves[0].At.Sub(landed), script)
		assert.Equal(t, sense.MinSteady, eventsOf[Glimpse](b)[len(eventsOf[Glimpse](b))-1].At.Sub(landed), script)
	}
}

func TestASlowScannerThatKnowsPieces(t *testing.T) {
	b := newTable(t, twoCaptures, byHand).knowingPieces()
	assert.Equal(t, "e4d5", b.do("-e4 225 Pe5 225 -e5 Pd5 225 pc5 225 -c5 2000").said(), "it crosses e5, and the victim flickers")
	assert.Equal(t, "e8d8", b.do("kd8 225 -e8 2000").said(), "the arrival comes first")
}

func TestASlowScannersMisreadsAreLearnt(t *testing.T) {
	b := newTable(t, twoCaptures, byHand).do("1000 +h3 50 -h3 1000")
	assert.Equal(t, "e4e5", b.do("-e4 400 -d5 50 +d5 1000 +e5 500").said())
}

func TestATapSettlesACaptureOnlyIfTheBoardAgrees(t *testing.T) {
	b := newTable(t, twoCaptures, byHand).do("-e4 500")
	assert.ErrorContains(t, b.keep(b.Confirm(b.now)), "any of [e4d5 e4f5]")
	assert.ErrorContains(t, b.keep(b.Choose(b.now, rules.Move{From: b.square("e4"), To: b.square("e5")})), "differs on [e5]")
	require.NoError(t, b.keep(b.Choose(b.now, rules.Move{From: b.square("e4"), To: b.square("f5")})))
	assert.Equal(t, "e4f5", b.do("5000").said())
}

func TestWithConfirmNoMoveIsFinalByItself(t *testing.T) {
	b := newTable(t, "startpos", Options{ByHand: byHand.ByHand, Confirm: true})
	assert.Error(t, b.keep(b.Confirm(b.now)))
	assert.Equal(t, "e2e3", eventsOf[Glimpse](b.do("e2e3 60000"))[0].Move.String())
	assert.Empty(t, b.said())
	b.do("-e3 400 +e4 10")
	require.NoError(t, b.keep(b.Confirm(b.now)))
	assert.Equal(t, "e2e4", b.said())
}

func TestAgainstAnEngine(t *testing.T) {
	white := Options{ByHand: [2]bool{physical.White: true}, Takebacks: true}
	assert.Equal(t, "illegal e7e5", newTable(t, "startpos moves e2e4", white).do("e7e5 2000").said())
	assert.Equal(t, "takeback 2", newTable(t, "startpos moves d2d4 d7d5 e2e4 e7e5", white).do("e5e7 e4e2").said())
	white.Takebacks = false
	assert.Equal(t, "illegal e4e2", newTable(t, "startpos moves d2d4 d7d5 e2e4", white).do("e4e2 2000").said())
}

func TestAMoveThatTheGantryHasYetToMakeIsNoTakeback(t *testing.T) {
	b := newTable(t, "startpos moves e2e4", byHand)
	next, err := rules.ParseGame("startpos moves e2e4 e7e5", nil)
	require.NoError(t, err)
	b.Reset(next, byHand)
	assert.Empty(t, b.do("2000").said())
}

func TestAMaskedSquare(t *testing.T) {
	b := newTable(t, "startpos", byHand)
	b.masked = []physical.Square{b.square("f3")}
	assert.Equal(t, "ambiguous [g1f3]", b.do("g1f3 2000").said(), "it may be in the air")
	require.NoError(t, b.keep(b.Confirm(b.now)))
	assert.Equal(t, "g1f3, a7a6, f3e5", b.do("a7a6 f3e5").said())
}

func TestUnpluggedSensorsDecideNothing(t *testing.T) {
	b := newTable(t, "startpos", byHand).do("-e2 50 +e3 100")
	b.Feel(b.now, sense.Reading{})
	assert.Empty(t, eventsOf[Move](&table{events: b.Advance(b.now.Add(time.Minute))}))
	b.now = b.now.Add(time.Minute)
	b.reading.Squares[b.square("e3")], b.reading.Squares[b.square("e4")] = sense.Empty, sense.Occupied
	assert.Equal(t, "e2e4", b.do("1000").said())
}

func TestNothingIsDueOnceAMoveIsFinal(t *testing.T) {
	b := newTable(t, "startpos", byHand)
	assert.Equal(t, "e2e4", b.do("-e2 2000 +e4 1000").said())
	_, due := b.Deadline()
	assert.False(t, due)
}

// actOut returns a script of a move, in one of the ways that people make it.
func actOut(random *rand.Rand, p rules.Position, m rules.Move) (script string) {
	pause := func(low, high int) int { return low + random.IntN(high-low) }
	before, after := p.Placement(), p.After(m).Placement()
	var lift, put []physical.Square
	for s := range physical.Squares {
		if before[s] != after[s] && before[s] != physical.NoPiece {
			lift = append(lift, s)
		}
		if before[s] != after[s] && after[s] != physical.NoPiece {
			put = append(put, s)
		}
	}
	for _, i := range random.Perm(len(lift)) {
		script += fmt.Sprintf(" -%v %d", lift[i], pause(60, 900))
	}
	if len(put) == 1 && before[m.From].Kind() != physical.Knight && random.IntN(3) == 0 {
		for s := towards(m.From, m.To); s != m.To; s = towards(s, m.To) {
			script += fmt.Sprintf(" +%v %d -%v 40", s, pause(40, 500), s)
		}
	}
	for _, s := range put {
		script += fmt.Sprintf(" +%v 20 -%v 20 +%v %d", s, s, s, pause(100, 400))
	}
	return script + " 2500"
}

func TestRandomGamesAreReadWhole(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := newTable(t, "startpos", byHand)
		for _, step := range rules.RandomGame(random, 150).Since(0) {
			if kind := step.Last().Promotion; kind != physical.Unknown {
				require.NoError(t, b.Promote(kind))
			}
			script := actOut(random, b.Game().Position(), step.Last())
			require.Equal(t, step.Last().String(), b.do(script).said(), "%s:%s", step, script)
		}
	}
}

func TestHalfOfASlowTakebackIsNotPutBack(t *testing.T) {
	const game = "startpos moves e2e4 e7e5 g1f3 b8c6"
	options := Options{ByHand: [2]bool{physical.White: true}, Takebacks: true}
	b := newTable(t, game, options)
	assert.Equal(t, "differs [c6 b8]", b.do("c6b8 5000").said())
	assert.Equal(t, "takeback 2", b.do("f3g1").said())

	options.Takebacks = false
	assert.Equal(t, "illegal c6b8", newTable(t, game, options).do("c6b8 5000").said())
}

func TestASquareThatAnotherPieceFilledIsNoMovesTarget(t *testing.T) {
	const game = "startpos moves e2e4 d7d5 b1c3 d5e4"
	options := Options{ByHand: [2]bool{physical.White: true}, Takebacks: true}
	for script, want := range map[string]string{
		"-e4 300 +d5 800 +e4 1000 -c3 1500 +b1 1000": "takeback 2",
		"-c3 300 -e4 300 +d5 800 +e4 500 +b1 1000":   "takeback 2",
		"+d5 100 -c3 1000":                           "c3d5",
	} {
		assert.Equal(t, want, newTable(t, game, options).do(script).said(), script)
	}
	assert.Equal(t, "a7a8q", newTable(t, "fen 8/P6k/8/8/8/8/8/4K3 w - - 0 1", options).do("+a8 1000 -a7 1000").said())
}

// BenchmarkReading times the dearest kind of reading: one that no move explains, with both sides' pieces lifted.
func BenchmarkReading(b *testing.B) {
	board := newTable(b, "fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", byHand).do("-f3 -e7 100")
	for cells, i := []sense.Cell{sense.Empty, sense.Occupied}, 0; b.Loop(); i++ {
		board.reading.Squares[11], board.now = cells[i%2], board.now.Add(100*time.Millisecond)
		board.Feel(board.now, board.reading)
	}
}
