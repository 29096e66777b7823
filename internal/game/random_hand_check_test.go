package game_test

// How the person of random_hand_test.go answers the board, and what must then be true.

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/physical"
)

// check does what the board asks, and requires it to have the game and to believe the truth.
func (p *person) check() {
	for range 8 {
		time.Sleep(10 * time.Minute)
		status := p.status().Board
		if !status.Fault.Stands() {
			break
		}
		p.tell("asked", status.Fault.Kind, status.Asks)
		p.questions++
		p.answer(status)
		time.Sleep(2 * time.Second)
		if err := p.games.Resume(p.t.Context(), status.Fault.Number); err != nil {
			require.ErrorAs(p.t, err, &board.Fault{}, "only the next question may refuse it")
		} else if !status.Fault.Sensed && status.Fault.Kind != board.HelpNeeded {
			p.mayInterrupt(10 * time.Second)
		}
	}
	require.Equal(p.t, p.game.String(), p.status().Game.Moves.String())
	require.False(p.t, p.desk.State().MagnetOn)
	p.requireTruthIsBelieved()
}

func (p *person) answer(status board.Status) {
	if doubt := status.Fault.Doubt; doubt != nil {
		p.desk.Place(p.dropped, physical.OffTable)
		p.pause()
		if doubt.To != physical.OffTable {
			p.desk.Put(p.dropped, doubt.To)
		}
		return
	}
	for _, ask := range status.Asks {
		p.desk.Lift(ask.At)
	}
	for _, ask := range status.Asks {
		if p.pause(); ask.Piece != physical.NoPiece {
			piece := p.fetch(ask.Piece)
			require.NotEqual(p.t, -1, piece, "there is no %s to be had", ask.Piece.Name())
			p.desk.Put(piece, ask.At)
		}
	}
}

func (b *table) pieceNear(at physical.Point) physical.Piece {
	if i := b.desk.PieceAt(at); i >= 0 {
		return b.desk.State().Pieces[i].Piece
	}
	return physical.NoPiece
}

// requireTruthIsBelieved requires each place to be as the record has it, or as the board admits that it may be.
func (b *table) requireTruthIsBelieved() {
	b.t.Helper()
	status, table := b.status().Board, b.desk.State()
	require.Empty(b.t, table.Accidents)
	require.Equal(b.t, board.AtRest, status.State, "%+v", status.Fault)
	require.Empty(b.t, status.Stuck)
	for _, at := range b.machine.Places() {
		truth, guess := b.pieceNear(at), status.Layout.PieceAt(at)
		if i := slices.IndexFunc(status.Unsure, func(u board.Unsure) bool { return u.At == at }); i >= 0 {
			require.True(b.t, status.Unsure[i].May.Has(truth), "%s holds %q, and may hold %q", b.machine.Describe(at), truth, status.Unsure[i].May)
		} else if require.Equal(b.t, truth.String(), status.Layout.PieceOn(at).String(), b.machine.Describe(at)); guess >= 0 && !status.Layout.Loose(guess) {
			require.True(b.t, table.Pieces[b.desk.PieceAt(at)].At.Same(at), "%s is off centre", b.machine.Describe(at))
		}
	}
}
