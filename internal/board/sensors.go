package board

// What the sensors say, and what it shows that hands have done.

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/sense"
	"lodestone/physical"
)

// Sensors feels the pieces. It is what sense.Open returns.
type Sensors interface {
	Updates() <-chan sense.Update
	Simulate(sense.Reading)
}

const (
	liftTime    = 100 * time.Millisecond // a piece that is missed for longer was in a hand
	maxReadings = 1024
)

type sensing struct {
	sense.Update
	drag      *dragWatch // of the drag that is in hand or being checked
	look      emptyLook
	places    []history // in the order of Machine.Places
	blind     bool      // the sensors have been silent, and the belief does not allow for that yet
	simulated sense.Reading

	readings  []sense.Update // that TakeReadings has yet to hand over
	overtaken bool           // those begin where a person took the gantry's job over

	touched       bool // a hand has changed something since the first reading
	pressedAt     time.Time
	touchedAt     time.Time // when the reading last changed outside a drag
	assumedAt     time.Time // when a person last said where the pieces are
	stoppedAt     time.Time // when the magnet was last made safe, after a halt, a failure or a crash
	doubtLiftedAt time.Time // when the piece in doubt was first felt to be picked up
	blockedAt     time.Time // since when the gantry has waited for the board to read right
}

// history is what hands have done at one place.
type history struct {
	emptyAt   time.Time // when its piece left, if it has been empty since
	draggedAt time.Time // when a drag last ended here
	landedAt  time.Time // when a piece last landed that cannot have been the magnet's
	landings  int       // that the belief does not allow for yet
}

func (s *sensing) hasLandings() bool {
	return slices.ContainsFunc(s.places, func(h history) bool { return h.landings > 0 })
}

// Felt is what the sensors say of the board.
type Felt struct {
	Reading   sense.Reading
	Problem   string           `json:",omitempty"` // why they say nothing
	Wrong     []physical.Point `json:",omitempty"` // the squares and slots that differ from the record, unless a drag is in hand
	Simulated bool
	PressedAt time.Time  `json:"-"` // when the button last was
	Tidied    *time.Time `json:"-"` // since when they show the start position, which the record does not; zero for all along
	Turned    bool       `json:"-"` // the start position that they show has White on ranks 7 and 8
}

func (b *Board) hasSensors() bool { return b.options.Sensors != nil }

func (b *Board) listen() {
	for {
		select {
		case u := <-b.options.Sensors.Updates():
			b.update(func() {
				b.readSensors(u)
				if f := b.fault; f.Stands() && b.stopping == 0 && !f.MagnetOn && f.Kind != UnknownLayout {
					b.reviewFault() // so that no status has this reading with the last one's fault
				}
			})
		case <-b.done:
			return
		}
	}
}

func (b *Board) readSensors(u sense.Update) {
	s := &b.sensing
	before := s.Reading
	if s.Update = u; u.Button {
		s.pressedAt = u.At
	}
	if s.drag != nil {
		b.watchDrag(&before, &u.Reading)
	} else {
		s.readings = append(s.readings[max(0, len(s.readings)-maxReadings+1):], u)
		if before != u.Reading {
			s.touchedAt, s.touched = u.At, s.touched || before != sense.Reading{}
		}
	}
	for place, at := range b.places {
		was, now, h := before.Place(place), u.Reading.Place(place), &s.places[place]
		switch {
		case was == now, was == sense.Unknown:
		case now == sense.Unknown:
			h.emptyAt, s.blind = time.Time{}, true
		case s.drag != nil && b.magnetMayBeFelt(s.drag.path, at):
			h.emptyAt = time.Time{}
		case now.Filled() && b.state() == Moving && u.At.Sub(h.draggedAt) < readingTime: // a slow scanner has caught up
			h.emptyAt = time.Time{}
		case now == sense.Empty:
			h.emptyAt = u.At
			b.noteLift(at, u.At)
		case !h.emptyAt.IsZero() && u.At.Sub(h.emptyAt) < liftTime:
			h.emptyAt = time.Time{}
		default:
			h.emptyAt, h.landings = time.Time{}, h.landings+1
			if b.byHand(u.At) {
				h.landedAt = u.At
			}
		}
	}
}

// byHand reports whether a change is too late to be the magnet's, even from a slow scanner.
func (b *Board) byHand(at time.Time) bool {
	return b.stopping == 0 && !b.fault.MagnetOn && at.Sub(b.sensing.stoppedAt) >= readingTime
}

func (b *Board) historyAt(at physical.Point) *history {
	if place, ok := b.machine.PlaceUnder(at); ok && b.hasSensors() {
		return &b.sensing.places[place]
	}
	return &history{}
}

// TakeReadings removes and returns the changes that were felt with the coil off. If a person has overtaken the gantry,
// they begin where it left off, and so all are of what came after its last job.
func (b *Board) TakeReadings() (readings []sense.Update, overtaken bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := &b.sensing
	readings, overtaken = s.readings, s.overtaken
	s.readings, s.overtaken = nil, false
	return readings, overtaken
}

// cell returns what is felt at a point, which is nothing unless that is a square or a slot.
func (b *Board) cell(at physical.Point) sense.Cell {
	if place, ok := b.machine.PlaceUnder(at); ok {
		return b.sensing.Reading.Place(place)
	}
	return sense.Unknown
}

func (b *Board) sensed(at physical.Point) bool { return b.cell(at) != sense.Unknown }

// withReading returns a belief once it allows for what hands have done and the sensors feel, or else the places where
// they rule it out. A sensor near a piece that stands aside may feel it or not.
func (b *Board) withReading(believed belief.Belief) (belief.Belief, []physical.Point) {
	reading := b.sensing.Reading
	var handled belief.Handled
	for place, h := range b.sensing.places {
		at := b.places[place]
		if h.landings > 0 {
			handled = append(handled, at)
		}
		if reading.Place(place).Filled() && believed.Guess.PieceAt(at) < 0 && b.asideNear(believed.Guess, at) {
			reading.SetPlace(place, sense.Empty)
		}
	}
	after, err := believed.Apply(handled, belief.Felt(reading))
	wrong, _ := errors.AsType[belief.Contradiction](err)
	return after, wrong
}

func (b *Board) differences(believed belief.Belief) []physical.Point {
	_, wrong := b.withReading(believed)
	return wrong
}

func (b *Board) asideNear(layout physical.Layout, place physical.Point) bool {
	return slices.ContainsFunc(layout.Pieces, func(p physical.Placed) bool {
		return p.At.Distance(place) < b.options.Config.Sensors.ReachMM+b.machine.HandErrorMM && !b.isPlace(p.At)
	})
}

// feelsExtra reports whether a place is filled, and no piece of a layout explains that.
func (b *Board) feelsExtra(layout physical.Layout, at physical.Point) bool {
	return b.cell(at).Filled() && layout.PieceAt(at) < 0 && !b.asideNear(layout, at)
}

func (b *Board) reads(believed belief.Belief) bool {
	return b.sensing.Err == nil && b.differences(believed) == nil
}

func (b *Board) wrongSquares(believed belief.Belief) []physical.Point {
	return slices.DeleteFunc(b.differences(believed), func(at physical.Point) bool {
		_, onSquare := b.machine.SquareUnder(at)
		return !onSquare
	})
}

func (b *Board) felt() *Felt {
	if !b.hasSensors() {
		return nil
	}
	s := &b.sensing
	felt := &Felt{Reading: s.Reading, PressedAt: s.pressedAt, Simulated: b.options.Config.Sensors.Simulated()}
	if s.Err != nil {
		felt.Problem = s.Err.Error()
	}
	if s.drag == nil && !b.fault.MagnetOn {
		if felt.Wrong = b.differences(b.belief); b.fault.Kind == Mismatch || b.fault.Kind == HelpNeeded {
			felt.Wrong = b.fault.Wrong // which allows for what was asked
		}
		felt.Tidied, felt.Turned = b.tidiedSince(), !s.Reading.Shows(physical.StartPlacement())
	}
	return felt
}

// Touch has a simulated hand lift the piece on a square, or put one down there.
func (b *Board) Touch(square physical.Square) error {
	if !b.hasSensors() || !b.options.Config.Sensors.Simulated() {
		return errors.New("only simulated sensors can be touched from here")
	}
	b.update(func() { b.simulate(b.machine.Centre(square), !b.sensing.simulated.Squares[square].Filled()) })
	return nil
}

func (b *Board) simulate(at physical.Point, filled bool) {
	if place, ok := b.machine.PlaceUnder(at); ok {
		b.sensing.simulated.SetPlace(place, map[bool]sense.Cell{false: sense.Empty, true: sense.Occupied}[filled])
	}
	b.options.Sensors.Simulate(b.sensing.simulated)
}

// simulateGuess has simulated sensors agree with a person's word for where the pieces are.
func (b *Board) simulateGuess() {
	if b.hasSensors() {
		b.sensing.simulated = sense.OfLayout(b.machine, b.belief.Guess)
		b.options.Sensors.Simulate(b.sensing.simulated)
	}
}
