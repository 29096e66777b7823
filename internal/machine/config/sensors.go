package config

import (
	"strconv"
	"strings"
	"time"

	"lodestone/physical"
)

// MaxSensedSlots is the most slots that may have a sensor.
const MaxSensedSlots = 64

// Sensors says which sensor plugin feels the pieces, and how.
type Sensors struct {
	Name    string // a built-in sensor, a plugin's name, or an absolute path; empty if there are no sensors
	Port    string
	Baud    int
	Options map[string]string
	Slots   int               // the first so many slots have a sensor
	Masked  []physical.Square // whose sensors have failed
	Confirm bool              // a move is final only once the page or the button says so
	ReachMM float64           // from its centre, the furthest that a sensor feels a piece
	Settle  time.Duration     // from the coil going off until a reading can be trusted

	CapturedOffSlots bool // the owner's word that people keep captured pieces off the slots

	MaskedSlots []int // indices in Machine.Slots, whose sensors have failed
}

// Present reports whether the board has sensors.
func (s Sensors) Present() bool { return s.Name != "" }

// Simulated reports whether the sensors only follow the simulator and the page.
func (s Sensors) Simulated() bool { return s.Name == Simulator }

// SharesPlugin reports whether one process serves both the backend and the sensors.
func (c *Config) SharesPlugin() bool {
	return c.Sensors.Present() && !c.Sensors.Simulated() && c.Sensors.Name == c.Backend.Name
}

// PersonDrags reports whether real sensors are under a simulated gantry, so that only a person can move a piece.
func (c *Config) PersonDrags() bool {
	return c.Sensors.Present() && !c.Sensors.Simulated() && c.Backend.Simulated()
}

type sensorsTable struct {
	Name     any            `toml:"name"`
	Port     any            `toml:"port"`
	Baud     any            `toml:"baud"`
	Slots    any            `toml:"slots"`
	Masked   any            `toml:"masked"`
	Confirm  any            `toml:"confirm"`
	OffSlots any            `toml:"captured_off_slots"`
	Reach    any            `toml:"reach_mm"`
	Settle   any            `toml:"settle_ms"`
	Options  map[string]any `toml:"options"`
}

func (f *file) sensors(r *reader, dir string, c *Config) Sensors {
	given := f.Sensors
	if given == nil {
		return Sensors{}
	}
	name := Program(dir, r.text("sensors.name", given.Name))
	port, baud := "", 115200
	if name == c.Backend.Name {
		port, baud = c.Backend.Port, c.Backend.Baud
	}
	s := Sensors{
		Name:    name,
		Port:    r.text("sensors.port", or(given.Port, port)),
		Baud:    r.whole("sensors.baud", or(given.Baud, float64(baud)), 300, 12_000_000),
		Slots:   r.whole("sensors.slots", or(given.Slots, 0.0), 0, min(len(c.Machine.Slots), MaxSensedSlots)),
		Confirm: r.flag("sensors.confirm", or(given.Confirm, false)),
		Settle:  time.Duration(r.whole("sensors.settle_ms", or(given.Settle, 150.0), 0, 10_000)) * time.Millisecond,
		ReachMM: r.number("sensors.reach_mm", or(given.Reach, 0.35*c.Machine.SquareMM), 1, c.Machine.SquareMM),
		Options: map[string]string{},
	}
	s.CapturedOffSlots = r.flag("sensors.captured_off_slots", or(given.OffSlots, false))
	if !s.Simulated() {
		c.Machine.SensorMM = s.ReachMM
	}
	s.Masked, s.MaskedSlots = r.places("sensors.masked", or(given.Masked, []any{}), s.Slots)
	switch {
	case name == "":
		r.fail("sensors.name is empty: name a sensor, or remove [sensors]")
	case name == c.Backend.Name && (s.Port != port || s.Baud != baud):
		r.fail("sensors.name is the backend's, so they share a port: remove sensors.port and sensors.baud")
	case name != c.Backend.Name && s.Port != "" && s.Port == c.Backend.Port && !s.Simulated() && !c.Backend.Simulated():
		r.fail("sensors.port is also backend.port, and two plugins cannot share a port")
	}
	for key, value := range given.Options {
		s.Options[key] = optionText(value)
	}
	return s
}

// places reads a list of squares and sensed slots, named as messages name them.
func (r *reader) places(key string, value any, sensedSlots int) (squares []physical.Square, slots []int) {
	names, ok := value.([]any)
	if !ok {
		r.wrong(key, value, `a list of squares and slots, such as ["e4", "slot 21"]`)
	}
	for _, item := range names {
		name := r.text(key, item)
		if rest, isSlot := strings.CutPrefix(strings.ToLower(name), "slot"); isSlot {
			digits, _, _ := strings.Cut(rest, "(") // a message goes on to say where the slot is
			number, err := strconv.Atoi(strings.TrimSpace(digits))
			if err != nil || number < 1 || number > sensedSlots {
				r.fail("%s: %.40q is not a slot with a sensor, since sensors.slots is %d", key, name, sensedSlots)
			}
			slots = append(slots, number-1)
			continue
		}
		square, err := physical.ParseSquare(name)
		if err != nil {
			r.fail("%s: %v", key, err)
		}
		squares = append(squares, square)
	}
	return squares, slots
}
