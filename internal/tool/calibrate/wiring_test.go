package calibrate

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/sense"
	"lodestone/internal/machine/config"
	"lodestone/internal/machine/wiring"
	"lodestone/physical"
)

// bench is a board with three sensed slots, whose wiring is to be learnt.
type bench struct {
	machine    *physical.Machine
	inputs     []int
	idle, felt sense.Cell
	feltAt     func(place int) []int // the places whose sensors feel a piece that is put on one
	place      int
	longestMM  float64 // of the steps between squares
}

func (b *bench) move(_ context.Context, _, at physical.Point) error {
	square, onSquare := b.machine.SquareUnder(at)
	if onSquare {
		b.longestMM = max(b.longestMM, at.Distance(b.machine.Centre(physical.Square(b.place))))
		b.place = int(square)
	} else {
		b.place = 64 + slices.Index(b.machine.Slots, at)
	}
	return nil
}

func (b *bench) Latest() (u sense.Update) {
	cells := slices.Repeat([]sense.Cell{b.idle}, len(b.inputs))
	for _, place := range b.feltAt(b.place) {
		cells[b.inputs[place]] = b.felt
	}
	copy(u.Reading.Slots[:], cells[copy(u.Reading.Squares[:], cells):])
	return u
}

func (b *bench) learn(t *testing.T) (w wiring.Wiring, dead []physical.Point, err error) {
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	c.Sensors.Slots, b.machine, b.inputs = 3, c.Machine, rand.New(rand.NewPCG(1, 0)).Perm(67)
	synctest.Test(t, func(t *testing.T) { w, dead, err = learn(t.Context(), c, b.move, b.Latest) })
	return w, dead, err
}

func sound(place int) []int { return []int{place} }

func except(at int, felt ...int) func(int) []int {
	return func(place int) []int {
		if place == at {
			return felt
		}
		return sound(place)
	}
}

func TestOrderAndPolarityAreLearntAndKept(t *testing.T) {
	for _, b := range []bench{{idle: sense.Empty, felt: sense.Occupied}, {idle: sense.Occupied, felt: sense.Empty}, {idle: sense.Empty, felt: sense.Black}} {
		b.feltAt = sound
		w, dead, err := b.learn(t)
		require.NoError(t, err)
		assert.Empty(t, dead)
		assert.Equal(t, wiring.Wiring{Inputs: b.inputs, Inverted: b.felt == sense.Empty, ColoursSwapped: b.felt == sense.Black}, w)
		assert.InDelta(t, b.machine.SquareMM, b.longestMM, 0.01)

		home := t.TempDir()
		require.NoError(t, wiring.Save(home, w))
		loaded, err := wiring.Load(home, config.Sensors{Slots: 3})
		require.NoError(t, err)
		assert.Equal(t, w, loaded)
	}
}

func TestDeadAndStuckSensorsGetNoInput(t *testing.T) {
	b := bench{idle: sense.Empty, felt: sense.Occupied, feltAt: func(place int) []int { return append(except(5)(place), 9) }}
	w, dead, err := b.learn(t)
	require.NoError(t, err)
	assert.Equal(t, []physical.Point{b.machine.Centre(5), b.machine.Centre(9)}, dead)
	assert.Equal(t, []int{wiring.NoInput, b.inputs[6]}, w.Inputs[5:7])
}

func TestWhatCannotBeLearntIsNamed(t *testing.T) {
	for want, feltAt := range map[string]func(int) []int{
		"all felt the piece on c1": except(2, 2, 3),
		"on both b1 and c1":        except(2, 1),
		"in 67 places":             func(int) []int { return nil },
		"clear the table":          func(int) []int { return []int{0, 1, 2, 3, 4, 5, 6, 7, 8} },
	} {
		_, _, err := (&bench{idle: sense.Empty, felt: sense.Occupied, feltAt: feltAt}).learn(t)
		assert.ErrorContains(t, err, want)
	}
}
