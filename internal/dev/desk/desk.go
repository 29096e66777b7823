// Package desk is a whole machine inside a test's process, for use on a virtual clock: the rig's table, a plugin that
// takes a real gantry's time and can fail as one does, and switches under the squares.
package desk

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// Desk is safe for concurrent use.
type Desk struct {
	config *config.Config

	mu       sync.Mutex
	table    *testrig.Table
	steps    int  // of the motors, ever
	dragging bool // a drag call is in progress
	linkDown bool
	unhooked bool
	knowing  bool // the sensors tell which piece they feel
	brownOut bool // for the next step of motion
	plugins  []*Plugin
	updates  chan sense.Update
	reading  sense.Reading
	delay    time.Duration
	random   *rand.Rand
}

// New returns a machine with the pieces in the start position.
func New(c *config.Config) *Desk {
	return &Desk{config: c, table: testrig.NewTable(c.Machine), random: rand.New(rand.NewPCG(1, 1))}
}

// State is the machine at one moment.
type State struct {
	testrig.State
	Steps    int
	Dragging bool
}

// State returns the machine's state.
func (d *Desk) State() (s State) {
	d.change(func() { s = State{d.table.State(), d.steps, d.dragging} })
	return s
}

// change makes a change under the lock, and has the switches report it. The live coil reads as a piece.
func (d *Desk) change(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
	if d.updates == nil {
		return
	}
	m, state := d.config.Machine, d.table.State()
	feel := func(at physical.Point) sense.Cell {
		near := func(p physical.Placed) bool { return p.At.Distance(at) <= 0.3*m.SquareMM }
		piece := slices.IndexFunc(state.Pieces, near)
		if piece >= 0 && d.knowing {
			return sense.Cell(state.Pieces[piece].Piece)
		} else if piece >= 0 || state.MagnetOn && near(physical.Placed{At: state.Head}) {
			return sense.Occupied
		}
		return sense.Empty
	}
	var r sense.Reading
	for square := range physical.Squares {
		if !slices.Contains(d.config.Sensors.Masked, square) {
			r.Squares[square] = feel(m.Centre(square))
		}
	}
	for slot := range d.config.Sensors.Slots {
		r.Slots[slot] = feel(m.Slots[slot])
	}
	if r != d.reading {
		d.reading = r
		d.report(r)
	}
}

func (d *Desk) report(r sense.Reading) {
	updates := d.updates
	if d.delay == 0 {
		updates <- sense.Update{At: time.Now(), Reading: r}
		return
	}
	d.delay += time.Nanosecond // keeps the readings of one instant in order
	time.AfterFunc(d.delay, func() { updates <- sense.Update{At: time.Now(), Reading: r} })
}

// PressButton presses the one that goes with the sensors.
func (d *Desk) PressButton() {
	d.change(func() { d.updates <- sense.Update{At: time.Now(), Reading: d.reading, Button: true} })
}

// DelaySensors has each reading arrive late, as from a slow scanner.
func (d *Desk) DelaySensors(by time.Duration) { d.change(func() { d.delay = by }) }

// Sensors is one connection to the switches.
type Sensors chan sense.Update

// Updates implements board.Sensors.
func (s Sensors) Updates() <-chan sense.Update { return s }

// Simulate implements board.Sensors.
func (Sensors) Simulate(sense.Reading) {}

// Sensors connects to the switches, in place of any earlier connection.
func (d *Desk) Sensors() Sensors {
	updates := make(chan sense.Update, 4096)
	d.change(func() { d.updates, d.reading = updates, sense.Reading{} })
	return updates
}

// KnowPieces replaces the switches with sensors that tell the pieces apart.
func (d *Desk) KnowPieces() { d.change(func() { d.knowing = true }) }

// CutSensors has the switches say nothing for a while, in which nothing may move.
func (d *Desk) CutSensors(lasting time.Duration) {
	d.change(func() { d.updates <- sense.Update{At: time.Now(), Err: sense.ErrNoReading} })
	time.Sleep(lasting)
	d.change(func() { d.reading = sense.Reading{} })
}

// Place puts a piece exactly somewhere, by hand.
func (d *Desk) Place(piece int, at physical.Point) { d.change(func() { d.table.Place(piece, at) }) }

// Put puts a piece down as people do, off centre by up to the machine's hand error.
func (d *Desk) Put(piece int, at physical.Point) {
	sin, cos := math.Sincos(2 * math.Pi * d.random.Float64())
	d.Place(piece, at.Add(physical.Point{X: cos, Y: sin}.Scale(d.config.Machine.HandErrorMM*math.Sqrt(d.random.Float64()))))
}

// PieceAt returns the index of the piece at a point, or -1 if there is none.
func (d *Desk) PieceAt(at physical.Point) int {
	return slices.IndexFunc(d.State().Pieces, func(p physical.Placed) bool { return p.At.Distance(at) < d.config.Machine.SquareMM/3 })
}

// Lift takes the piece at a point off the table, and returns its index, or -1 if there is none.
func (d *Desk) Lift(at physical.Point) int {
	piece := d.PieceAt(at)
	if piece >= 0 {
		d.Place(piece, physical.OffTable)
	}
	return piece
}

// Drop makes the magnet lose its piece some way into the next drag.
func (d *Desk) Drop(afterMM float64) { d.change(func() { d.table.Drop(afterMM) }) }

// Unhook leaves a gantry that moves no piece and is felt by no switch, as a simulated one.
func (d *Desk) Unhook() { d.change(func() { d.unhooked = true }) }

// ParkByHand pushes the head to (0, 0).
func (d *Desk) ParkByHand() { d.change(func() { d.table.MoveHead(physical.Point{}) }) }

// CutCoilPower switches the magnet off by hand.
func (d *Desk) CutCoilPower() { d.change(func() { d.table.SwitchMagnet(false) }) }

// SetLinkDown cuts the link to the controller, which leaves the magnet as it is, or mends it.
func (d *Desk) SetLinkDown(down bool) { d.change(func() { d.linkDown = down }) }

// BrownOut restarts the controller at its next step.
func (d *Desk) BrownOut() { d.change(func() { d.brownOut = true }) }

// KillHost ends all that a process can do to the machine. Its plugins close as real ones do, unless they die too.
func (d *Desk) KillHost(pluginsToo bool) {
	d.change(func() {
		for _, p := range d.plugins {
			if !pluginsToo && !p.dead {
				p.interrupted = p.interrupted || p.busy
				p.close()
			}
			p.dead = true
		}
		d.plugins, d.dragging, d.updates = nil, false, nil
	})
}
