package recognise

import (
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

var centre = []physical.Square{27, 28, 35, 36} // d4, e4, d5, e5

// KingsIn finds the kings' gesture in one reading, with no knowledge of what hands have done.
func KingsIn(game *rules.Game, reading sense.Reading) (Kings, bool) {
	r := New(game, Options{})
	r.contacts.take(time.Time{}, reading, false)
	return r.kingsInCentre()
}

func (r *Recogniser) lifted(s physical.Square) bool {
	return r.contacts.lifts[s] > 0 || !allows(r.contacts.felt.Squares[s], r.placement()[s]) // it may have left before we looked
}

// kingsInCentre finds the two centre squares on which the kings stand. One may have stood there all along. If both were
// lifted, other pieces may have been taken off the centre to make room; else that would be a king's illegal capture.
func (r *Recogniser) kingsInCentre() (Kings, bool) {
	p, felt, cleared := r.game.Position(), &r.contacts.felt, r.placement()
	kings := [2]physical.Square{p.King(physical.White), p.King(physical.Black)}
	var choices [2][]physical.Square
	for side, s := range kings {
		if choices[side], cleared[s] = centre, physical.NoPiece; !r.lifted(s) && felt.Squares[s] != sense.Unknown {
			choices[side] = slices.DeleteFunc([]physical.Square{s}, func(s physical.Square) bool { return !slices.Contains(centre, s) })
		}
	}
	for _, s := range centre {
		if r.lifted(s) && (len(choices[0])+len(choices[1]) == 2*len(centre) || felt.Squares[s] == sense.Empty) {
			cleared[s] = physical.NoPiece
		}
	}
	for _, white := range choices[physical.White] {
		for _, black := range choices[physical.Black] {
			if white == black || cleared[white] != physical.NoPiece || cleared[black] != physical.NoPiece {
				continue
			}
			gesture := cleared
			gesture[white], gesture[black] = 'K', 'k'
			if felt.Squares[white].Filled() && felt.Squares[black].Filled() && shows(felt, gesture) {
				return Kings{Result: resultOn(white, black), Squares: [2]physical.Square{white, black}}, true
			}
		}
	}
	return Kings{}, false
}

// atKings is the verdict on kings in the centre. It leaves time to correct one that has only strayed next to the other.
func (r *Recogniser) atKings(kings Kings) {
	p := r.game.Position()
	moved := slices.DeleteFunc([]physical.Square{p.King(physical.White), p.King(physical.Black)}, func(s physical.Square) bool { return !r.lifted(s) })
	kings.Since = r.contacts.changed
	stamped := func() Kings {
		kings.Stamp, r.unsettled = r.stamp(), true
		return kings
	}
	r.after(gestureWait, func() {
		if len(moved) != 1 {
			r.emit(stamped())
			return
		}
		r.objected = true
		r.emit(StrayKing{stamped(), moved[0]})
		r.after(strayKingWait, func() { r.emit(stamped()) })
	})
}

func resultOn(a, b physical.Square) string {
	switch {
	case a.Colour() != b.Colour():
		return "1/2-1/2"
	case a.Colour() == physical.White:
		return "1-0"
	}
	return "0-1"
}
