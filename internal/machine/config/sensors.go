package config

import (
	"strconv"
	"strings"
	"time"

	"lodestone/internal/machine/tomlfile"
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

func readSensors(t *tomlfile.Table, dir string, c *Config) Sensors {
	name := Program(dir, t.Key("name").Text())
	port, baud := "", usualBaud
	if name == c.Backend.Name {
		port, baud = c.Backend.Port, c.Backend.Baud
	}
	s := Sensors{
		Name:    name,
		Port:    t.Key("port").Or(port).Text(),
		Baud:    readBaud(t.Key("baud"), baud),
		Slots:   t.Key("slots").Or(0).Whole(0, min(len(c.Machine.Slots), MaxSensedSlots)),
		Confirm: t.Key("confirm").Or(false).Flag(),
		Settle:  time.Duration(t.Key("settle_ms").Or(150).Whole(0, 10_000)) * time.Millisecond,
		ReachMM: t.Key("reach_mm").Or(0.35*c.Machine.SquareMM).Number(1, c.Machine.SquareMM),
		Options: readOptions(t.Key("options")),
	}
	s.CapturedOffSlots = t.Key("captured_off_slots").Or(false).Flag()
	if !s.Simulated() {
		c.Machine.SensorMM = s.ReachMM
	}
	s.Masked, s.MaskedSlots = readPlaces(t.Key("masked"), s.Slots)
	switch {
	case name == "":
		t.Fail("sensors.name is empty: name a sensor, or remove [sensors]")
	case name == c.Backend.Name && (s.Port != port || s.Baud != baud):
		t.Fail("sensors.name is the backend's, so they share a port: remove sensors.port and sensors.baud")
	case name != c.Backend.Name && s.Port != "" && s.Port == c.Backend.Port && !s.Simulated() && !c.Backend.Simulated():
		t.Fail("sensors.port is also backend.port, and two plugins cannot share a port")
	}
	return s
}

// readPlaces reads a list of squares and sensed slots, named as messages name them.
func readPlaces(v tomlfile.Value, sensedSlots int) (squares []physical.Square, slots []int) {
	if _, isList := v.Raw.([]any); !isList && v.Given() {
		v.MustBe(`a list of squares and slots, such as ["e4", "slot 21"]`)
	}
	for _, item := range v.Items() {
		name := item.Text()
		if rest, isSlot := strings.CutPrefix(strings.ToLower(name), "slot"); isSlot {
			digits, _, _ := strings.Cut(rest, "(") // a message goes on to say where the slot is
			number, err := strconv.Atoi(strings.TrimSpace(digits))
			if err != nil || number < 1 || number > sensedSlots {
				v.Fail("%s: %.40q is not a slot with a sensor, since sensors.slots is %d", v.Name, name, sensedSlots)
			}
			slots = append(slots, number-1)
			continue
		}
		square, err := physical.ParseSquare(name)
		if err != nil {
			v.Fail("%s: %v", v.Name, err)
		}
		squares = append(squares, square)
	}
	return squares, slots
}
