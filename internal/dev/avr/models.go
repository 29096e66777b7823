package avr

import (
	"time"

	"lodestone/physical"
)

// Model is a build of the firmware, and the hardware around it. The hardware is described here afresh, so that a wrong
// pin, sign or order in the firmware's settings fails a test.
type Model struct {
	settings string // in examples/firmware
	noGantry bool
	wiring   string                        // the harness's arguments
	head     func(a, b int) physical.Point // from the motors' counts since power-on
	ranks    [8]int                        // on each eight channels
	files    string                        // on the channels of a rank
	// The pulses that lift a servo and lower it. There are none for a coil.
	up, down time.Duration
}

// Cartesian is the firmware as it comes. Its head starts 20 mm from the X switch and 10 mm from the Y switch.
var Cartesian = Model{
	settings: "settings.h",
	wiring:   "2 5  3 6  11  9 0 -1 0 800  10 0 0 -1 400  4 14 15 16 17  4 7 18 19  12",
	head:     func(a, b int) physical.Point { return physical.Point{X: 18 + float64(a)/40, Y: 8 + float64(b)/40} },
	ranks:    [8]int{1, 2, 3, 4, 5, 6, 7, 8},
	files:    "abcdefgh",
}

// Ronitervo is the Nano build of RONITERVO/Automatic-Chessboard. Its white motor counts x - y, and its black one
// -x - y. The head starts at e6, which is 871 steps from the X switch and 354 from the Y switch.
var Ronitervo = Model{
	settings: "boards/ronitervo.h",
	wiring:   "3 2  5 4  6  11 0 -1 1 1742  20 0 -1 -1 708  4 17 16 15 14  13 9 8 7  12",
	head: func(white, black int) physical.Point {
		const stepMM = 37.5 / 188
		return physical.Point{X: (871 + float64(white-black)/2) * stepMM, Y: 5.5*37.5 - float64(white+black)/2*stepMM}
	},
	ranks: [8]int{2, 1, 8, 7, 6, 5, 4, 3},
	files: "abcdefgh",
}

// PilotChess is CodingFactoryT/PilotChess-Automatic-Chess-Board. Its left motor counts y - x, and its right one
// -x - y. Its switches open when they are pressed, and the head starts 200 steps from each.
var PilotChess = Model{
	settings: "boards/pilotchess.h",
	wiring:   "3 6  2 5  11  9 1 1 1 400  10 1 -1 1 400  6 4 7 12 14 15 16  13  17",
	head: func(left, right int) physical.Point {
		return physical.Point{X: (200 - float64(left+right)/2) / 10.18, Y: (200 + float64(left-right)/2) / 10.1}
	},
	ranks: [8]int{4, 5, 6, 2, 8, 1, 7, 3},
	files: "badcfegh",
	up:    750 * time.Microsecond, down: 1575 * time.Microsecond,
}

// WithoutGantry returns the model built for its reeds alone.
func (m Model) WithoutGantry() Model {
	m.noGantry = true
	return m
}
