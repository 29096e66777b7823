package board

// With no sensors, a person who moves by hand is told where the other pieces go, and is taken to put them there.

import (
	"slices"

	"lodestone/pathing"
	"lodestone/physical"
)

// asInstructed returns the layout after a move. The board need not show the placement that it was made from, as when
// a takeback came with it: the pieces that the move concerns are then taken from wherever they stand.
func (b *Board) asInstructed(from, to physical.Placement) (physical.Layout, error) {
	meant, _, err := pathing.Arrange(b.machine, b.belief.Guess, from)
	if err != nil {
		return meant, err
	}
	made, _, err := pathing.Arrange(b.machine, meant, to)
	if err != nil {
		return made, err
	}
	if !b.allInPlace() {
		return made, errHandMoveUnclear
	}
	shown := b.shown()
	displaced := handoversBetween(b.belief.Guess, meant)
	var arrivals physical.Placement
	for i, now := range b.belief.Guess.Pieces {
		if meant.Pieces[i].At == made.Pieces[i].At {
			continue
		}
		square, onSquare := b.machine.SquareUnder(now.At)
		if now.At != meant.Pieces[i].At && (!onSquare || !identifies(displaced, now.Piece)) {
			return made, errHandMoveUnclear
		} else if onSquare {
			shown[square] = physical.NoPiece
		}
		if square, onSquare := b.machine.SquareUnder(made.Pieces[i].At); onSquare {
			arrivals[square] = now.Piece
		}
	}
	for _, square := range arrivals.Differences(physical.Placement{}) {
		if shown[square] != physical.NoPiece {
			return made, errHandMoveUnclear
		}
		shown[square] = arrivals[square]
	}
	after, _, err := pathing.Arrange(b.machine, b.belief.Guess, shown)
	return after, err
}

// identifies reports whether a person can only have meant one piece of those that are out of place, as after a short
// takeback.
func identifies(displaced []physical.Handover, piece physical.Piece) bool {
	const maxDisplaced = 6
	alike := slices.DeleteFunc(slices.Clone(displaced), func(h physical.Handover) bool { return h.Piece != piece })
	return len(displaced) <= maxDisplaced && len(alike) == 1
}

// reportHandovers tells the person what else to do than move their piece: where the one they promoted to waits, and
// where the one they took goes. A fetch comes first, since it frees a slot that may be named next.
func (b *Board) reportHandovers(j *job, before physical.Layout) {
	var fetch, putAway []physical.Handover
	for _, h := range handoversBetween(before, b.belief.Guess) {
		if _, fromSquare := b.machine.SquareUnder(h.From); !fromSquare {
			fetch = append(fetch, h)
		} else if _, toSquare := b.machine.SquareUnder(h.To); !toSquare {
			putAway = append(putAway, h)
		}
	}
	b.putAway = slices.Concat(fetch, putAway)
	for _, h := range b.putAway {
		b.report(j, Event{Kind: HandedOver, Handover: h})
	}
}

// Dismiss forgets what the last move by hand left for the person to do, since it is done.
func (b *Board) Dismiss() { b.update(func() { b.putAway = nil }) }
