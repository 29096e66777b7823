package calibrate

// The sensors' wiring is learnt from one white piece that visits every square and every sensed slot of an otherwise
// empty table. The start position would not do: it reads the same under most wrong orders.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/machine/config"
	"lodestone/internal/machine/wiring"
	"lodestone/internal/sys/sleep"
	"lodestone/physical"
)

const (
	maxDead    = 8 // inputs, beyond which the fault is not in single sensors
	steadyTime = 100 * time.Millisecond
	timeout    = 10 * time.Second
)

// placer moves the lone piece, and returns once it stands at a point with the magnet off.
type placer func(ctx context.Context, from, to physical.Point) error

// learn returns the wiring, and the places at which no input felt the piece. It saves nothing. The piece starts on a1,
// and each later square is next to the one before. The sensed slots come last, in order.
func learn(ctx context.Context, c *config.Config, move placer, latest func() sense.Update) (w wiring.Wiring, dead []physical.Point, err error) {
	var places []physical.Point
	for square := range physical.Squares {
		places = append(places, c.Machine.Centre(square))
	}
	places = append(places, c.Machine.Slots[:c.Sensors.Slots]...)

	felt, from := make([][]sense.Cell, len(places)), places[0]
	for step := range places {
		place := step
		if square := physical.Square(step); square < physical.Squares && square.Rank()%2 == 1 {
			place ^= 7 // every other rank is walked backwards
		}
		if step > 0 {
			if err := move(ctx, from, places[place]); err != nil {
				return w, nil, err
			}
		}
		from = places[place]
		reading, err := steady(ctx, latest, c.Sensors.Settle)
		if err != nil {
			return w, nil, err
		}
		felt[place] = slices.Concat(reading.Squares[:], reading.Slots[:c.Sensors.Slots])
		if filled := countFilled(felt[place]); min(filled, len(places)-filled) > maxDead {
			return w, nil, fmt.Errorf("%d of the %d inputs feel a piece: clear the table of all but one", filled, len(places))
		}
	}
	return deduce(c.Machine, places, felt)
}

// steady waits for a reading that has not changed for a while.
func steady(ctx context.Context, latest func() sense.Update, settle time.Duration) (sense.Reading, error) {
	began := time.Now()
	for wait := settle + steadyTime; ; wait = steadyTime / 2 {
		if err := sleep.For(ctx, wait); err != nil {
			return sense.Reading{}, err
		}
		switch u := latest(); {
		case u.Err == nil && time.Since(u.At) >= steadyTime:
			return u.Reading, nil
		case time.Since(began) < settle+timeout:
		case u.Err != nil:
			return sense.Reading{}, u.Err
		default:
			return sense.Reading{}, errors.New("the readings keep changing: check for a loose wire, or an input with no pull-up")
		}
	}
}

func countFilled(cells []sense.Cell) (count int) {
	for _, cell := range cells {
		if cell.Filled() {
			count++
		}
	}
	return count
}

// deduce takes what each input felt at most places for its idle state, and looks for the one that left it at each.
func deduce(m *physical.Machine, places []physical.Point, felt [][]sense.Cell) (wiring.Wiring, []physical.Point, error) {
	idleFilled := make([]bool, len(places))
	for input := range idleFilled {
		column := make([]sense.Cell, len(places))
		for place := range places {
			column[place] = felt[place][input]
		}
		idleFilled[input] = countFilled(column) > len(places)/2
	}
	w := wiring.Wiring{Inverted: countFilled(felt[0]) > len(places)/2}
	var dead []physical.Point
	for place, at := range places {
		var stirred []int
		for input, cell := range felt[place] {
			if cell.Filled() != idleFilled[input] {
				stirred = append(stirred, input)
			}
		}
		switch {
		case len(stirred) == 0:
			w.Inputs, dead = append(w.Inputs, wiring.NoInput), append(dead, at)
			continue
		case len(stirred) > 1:
			return wiring.Wiring{}, nil, fmt.Errorf("inputs %v all felt the piece on %s: check for a short, a missing diode or too strong a magnet",
				stirred, m.Describe(at))
		case slices.Contains(w.Inputs, stirred[0]):
			return wiring.Wiring{}, nil, fmt.Errorf("input %d felt the piece on both %s and %s: did it stay behind?",
				stirred[0], m.Describe(places[slices.Index(w.Inputs, stirred[0])]), m.Describe(at))
		case idleFilled[stirred[0]] != w.Inverted:
			return wiring.Wiring{}, nil, fmt.Errorf("the sensor of %s reads the other way round from the rest", m.Describe(at))
		}
		w.Inputs = append(w.Inputs, stirred[0])
		w.ColoursSwapped = w.ColoursSwapped || felt[place][stirred[0]] == sense.Black
	}
	if len(dead) > maxDead {
		return wiring.Wiring{}, nil, fmt.Errorf("no input felt the piece in %d places, such as %s, %s, %s: check its magnet, and that it moved",
			len(dead), m.Describe(dead[0]), m.Describe(dead[1]), m.Describe(dead[2]))
	}
	return w, dead, nil
}
