// Package wiring keeps which of a sensor's inputs lies under each square and slot, and which way round they read.
package wiring

import (
	"fmt"
	"path/filepath"
	"slices"

	"lodestone/internal/machine/config"
	"lodestone/internal/machine/tomlfile"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

var format = tomlfile.Format{Version: 1}

// NoInput marks a place for which no input was found.
const NoInput = -1

// Wiring is how one board's sensors are connected.
type Wiring struct {
	Inputs         []int // of the squares from a1, then of the sensed slots
	Inverted       bool  // a piece reads as empty, and an empty square as a piece
	ColoursSwapped bool  // a white piece reads as black
}

// Regular returns the wiring that is assumed until another is learnt.
func Regular(slots int) Wiring {
	w := Wiring{Inputs: make([]int, int(physical.Squares)+slots)}
	for place := range w.Inputs {
		w.Inputs[place] = place
	}
	return w
}

// Path returns where the wiring is kept in a home directory.
func Path(home string) string { return filepath.Join(home, "wiring.toml") }

// Load returns the wiring of a machine's sensors. Simulated ones are always regular.
func Load(home string, sensors config.Sensors) (Wiring, error) {
	w := Regular(sensors.Slots)
	if sensors.Simulated() {
		return w, nil
	}
	if err := format.Load(Path(home), func(file *tomlfile.Table) { w = read(file, sensors.Slots) }); err != nil {
		return Wiring{}, fmt.Errorf("%s: %w; run `lodestone calibrate`, or delete the file", Path(home), err)
	}
	return w, nil
}

func read(file *tomlfile.Table, sensedSlots int) Wiring {
	w := Wiring{Inverted: file.Key("inverted").Or(false).Flag(), ColoursSwapped: file.Key("colours_swapped").Or(false).Flag()}
	squares, slots := file.Key("squares").Items(), file.Key("slots").Items()
	if len(squares) != int(physical.Squares) {
		file.Fail("it lists %d squares, and not 64", len(squares))
	}
	if len(slots) != sensedSlots {
		file.Fail("it lists %d slots, and sensors.slots is %d", len(slots), sensedSlots)
	}
	for _, item := range slices.Concat(squares, slots) {
		input := item.Whole(NoInput, len(squares)+len(slots)-1)
		if input != NoInput && slices.Contains(w.Inputs, input) {
			file.Fail("it names input %d twice", input)
		}
		w.Inputs = append(w.Inputs, input)
	}
	return w
}

// Save records the wiring, in place of any earlier one.
func Save(home string, w Wiring) error {
	rows := func(inputs []int) (text []byte) {
		for row := range slices.Chunk(inputs, 8) {
			text = append(text, ' ')
			for _, input := range row {
				text = fmt.Appendf(text, " %2d,", input)
			}
			text = append(text, '\n')
		}
		return text
	}
	return atomicfile.Write(Path(home), fmt.Appendf(nil, `# Written by "lodestone calibrate". Delete this file to undo it.
version = %d
inverted = %t
colours_swapped = %t
# The input under each place, or -1 for none. The first row is a1 to h1.
squares = [
%s]
slots = [
%s]
`, format.Version, w.Inverted, w.ColoursSwapped, rows(w.Inputs[:physical.Squares]), rows(w.Inputs[physical.Squares:])))
}
