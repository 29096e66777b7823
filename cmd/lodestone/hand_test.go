package main

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/game"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// sensedTable is a person at a rig with switches under its squares.
type sensedTable struct {
	*testUser
	rig     *testrig.Rig
	hand    *testrig.Hand
	machine *physical.Machine
}

// handTime is long enough for a busy computer to see each thing that a hand does.
const handTime = 150 * time.Millisecond

func newSensedTable(t *testing.T, options testrig.SensorOptions) *sensedTable {
	t.Helper()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	u.editMachine("[service]\n", "[game]\nlevel = 1\n[sensors]\nname = \"lines\"\nsettle_ms = 20\nport = \""+rig.ListenSensors(options).Port+"\"\n[service]\n")
	c, err := config.Load(u.home, "")
	require.NoError(t, err)
	return &sensedTable{u, rig, rig.Hand(1), c.Machine}
}

// lift returns once the service has felt it.
func (b *sensedTable) lift(square physical.Square) int {
	piece := b.hand.Lift(square)
	eventually(b.t, "the lift is felt", func() bool { return !b.status().Felt.Reading.Squares[square].Filled() })
	time.Sleep(handTime)
	return piece
}

func (b *sensedTable) makeMove(position rules.Position, move rules.Move) {
	before, after := position.Placement(), position.After(move).Placement()
	lifted := map[physical.Piece]int{}
	for square := range physical.Squares {
		if before[square] != after[square] && before[square] != physical.NoPiece {
			lifted[before[square]] = b.lift(square)
		}
	}
	for square := range physical.Squares {
		if before[square] != after[square] && after[square] != physical.NoPiece {
			b.hand.Put(lifted[after[square]], square)
		}
	}
}

func (b *sensedTable) await(what string, holds func(game.Status) bool) (status game.Status) {
	b.t.Helper()
	eventually(b.t, what, func() bool {
		status = b.gameStatus()
		return holds(status)
	})
	return status
}

func (b *sensedTable) awaitRest(ply int) rules.Position {
	b.t.Helper()
	status := b.await("it rests", func(s game.Status) bool {
		return (s.Ply == ply || s.Game.Result.Over()) && s.Board.State == board.AtRest && s.Board.Felt.Problem == "" && s.Board.Felt.Wrong == nil
	})
	position, err := rules.ParseFEN(status.FEN)
	require.NoError(b.t, err)
	return position
}

func (b *sensedTable) play(ply int, text string) {
	b.t.Helper()
	position := b.awaitRest(ply)
	move, err := position.ParseMove(text)
	require.NoError(b.t, err)
	b.makeMove(position, move)
}

// helpReset brings back what is asked for, until the table itself shows the start position.
func (b *sensedTable) helpReset() {
	b.t.Helper()
	status := b.await("the reset has ended", func(s game.Status) bool { return s.Ply == 0 && s.Board.State != board.Moving })
	for _, h := range status.Board.Fault.Handovers {
		b.hand.PutAt(slices.Index(b.rig.State().Pieces, physical.Placed{Piece: h.Piece, At: physical.OffTable}), h.To)
	}
	b.awaitRest(0)
	var shown physical.Placement
	for _, piece := range b.rig.State().Pieces {
		if square, _ := b.machine.SquareUnder(piece.At); piece.At.Distance(b.machine.Centre(square)) <= b.machine.HandErrorMM+physical.CentredMM {
			shown[square] = piece.Piece
		}
	}
	require.Equal(b.t, physical.StartPlacement().String(), shown.String())
	require.Empty(b.t, b.rig.State().Accidents)
}

func TestWholeGamesByHandOnTheRig(t *testing.T) {
	t.Parallel()
	b := newSensedTable(t, testrig.SensorOptions{})
	b.start("serve").expect("Serving")
	match := b.start("play", "--white=hand", "--black=page")
	match.expect("Enter moves")
	reply := func(after, move string) {
		match.expect("move " + after)
		match.send(move)
	}

	b.rig.Drop(0) // the first reply stays behind, and is tried again
	b.play(0, "e4")
	reply("e2e4", "e5")

	b.play(2, "Bc4")
	match.expect("move f1c4")
	inHand := b.lift(55)
	match.send("Bc5")
	assert.Contains(t, match.expect("the sensors"), "on h7")
	drags := b.rig.State().Drags
	b.rig.Drop(1.4 * b.machine.SquareMM) // it is lost on e7
	b.hand.Put(inHand, 55)
	doubt := b.await("the bishop is missed", func(s game.Status) bool { return s.Board.Fault.Doubt != nil }).Board.Fault.Doubt
	assert.Greater(t, b.rig.State().Drags, drags)
	assert.NotContains(t, b.must("status"), "they agree")
	b.hand.PutAt(doubt.Index, doubt.To)

	b.play(4, "Qh5")
	reply("d1h5", "Nf6")
	b.play(6, "Qxf7")
	assert.Equal(t, "result 1-0", match.expect("result"))
	assert.Contains(t, b.run(b.must("readings"), "recognise").stdout, "move h5f7")

	// The kings to the centre bring the reset, and a first move the next game, against the engine.
	b.awaitRest(7)
	white, black := b.lift(4), b.lift(60)
	b.hand.Put(white, 27)
	b.hand.Put(black, 35)
	b.helpReset()
	b.play(0, "Nf3")
	b.awaitRest(2)
	assert.Empty(t, b.rig.State().Accidents)
}

func TestAGUIPlaysAPersonOnTheBoard(t *testing.T) {
	t.Parallel()
	b := newSensedTable(t, testrig.SensorOptions{})
	gui := b.start()
	gui.settle("setoption name Engine value hand", "position startpos moves e2e4")
	gui.send("go wtime 10 btime 10")
	b.play(1, "Nf6")
	assert.Equal(t, "bestmove g8f6", gui.expect("bestmove"))
	gui.settle("position startpos moves e2e4 g8f6 e4e5")
	assert.Equal(t, 2, b.rig.State().Drags)
}

func TestCalibrateLearnsTheWiringFromALonePiece(t *testing.T) {
	long.Only(t)
	t.Parallel()
	b := newSensedTable(t, testrig.SensorOptions{Wiring: rand.New(rand.NewPCG(4, 4)).Perm(64), Inverted: true})
	assert.Contains(t, b.run("", "doctor").stdout, "lodestone calibrate")
	start := b.rig.State().Pieces
	for piece := 1; piece < len(start); piece++ {
		b.rig.Place(piece, physical.OffTable)
	}
	result := b.run("ok\n", "calibrate", "--sensors")
	require.Zero(t, result.code, result.stderr)
	for piece, placed := range start {
		b.rig.Place(piece, placed.At)
	}
	assert.Contains(t, b.must("doctor"), "every sensed square reads as the pieces should stand")
}
