package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Magnet holds what only a backend needs to know of the magnet.
type Magnet struct {
	On, Off      []string // the user's commands, a line each; none if the magnet is the host's
	Host         HostMagnet
	MaxOnSeconds float64
}

// OnHost reports whether the magnet is wired to the host.
func (m Magnet) OnHost() bool { return m.Host != HostMagnet{} }

// HostMagnet is a magnet that is wired to the host. At most one field is set.
type HostMagnet struct {
	GPIO    *GPIOMagnet
	Servo   *ServoMagnet
	Program *ProgramMagnet
}

// GPIOMagnet is magnet.gpio.
type GPIOMagnet struct {
	Chip      string
	Line      int
	ActiveLow bool
}

// ServoMagnet is magnet.servo.
type ServoMagnet struct {
	Chip                            string
	Channel                         int
	OnMicroseconds, OffMicroseconds int
}

// ProgramMagnet is magnet.program.
type ProgramMagnet struct{ On, Off []string }

// switchKeys is the part of [magnet] that says how it is switched.
type switchKeys struct {
	On      any `toml:"on"`
	Off     any `toml:"off"`
	GPIO    any `toml:"gpio"`
	Servo   any `toml:"servo"`
	Program any `toml:"program"`
}

// sendMagnetCommands are the backends that cannot work a magnet without being told how. A plugin may know by itself.
var sendMagnetCommands = []string{"grbl", "marlin", Sketch}

func (f *file) magnet(r *reader, dir string, maxOnSeconds float64) Magnet {
	given := f.Magnet.switchKeys
	m := Magnet{MaxOnSeconds: maxOnSeconds}
	switch ways := given.ways(); {
	case len(ways) > 1:
		r.fail("%s and %s each switch the magnet: keep one", ways[0], ways[1])
	case given.GPIO != nil:
		m.Host.GPIO = r.gpioMagnet(given.GPIO)
	case given.Servo != nil:
		m.Host.Servo = r.servoMagnet(given.Servo)
	case given.Program != nil:
		m.Host.Program = r.programMagnet(given.Program, dir)
	case len(ways) == 0 && !slices.Contains(sendMagnetCommands, fmt.Sprint(f.Backend.Name)):
	case len(ways) == 0:
		r.fail("magnet.on is missing: give magnet.on and magnet.off, or one of magnet.gpio, magnet.servo and magnet.program")
	default:
		m.On, m.Off = r.commands("magnet.on", given.On), r.commands("magnet.off", given.Off)
		if slices.Equal(m.On, m.Off) {
			r.fail("magnet.on and magnet.off are the same command")
		}
	}
	return m
}

func (k switchKeys) ways() (keys []string) {
	for key, given := range map[string]bool{
		"magnet.on/off": k.On != nil || k.Off != nil,
		"magnet.gpio":   k.GPIO != nil, "magnet.servo": k.Servo != nil, "magnet.program": k.Program != nil,
	} {
		if given {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (r *reader) gpioMagnet(value any) *GPIOMagnet {
	k := r.inlineTable("magnet.gpio", value, "{ line = 17 }", "chip", "line", "active_low")
	return &GPIOMagnet{
		Chip:      r.chip("magnet.gpio.chip", k["chip"]),
		Line:      r.whole("magnet.gpio.line", k["line"], 0, 1023),
		ActiveLow: r.flag("magnet.gpio.active_low", or(k["active_low"], false)),
	}
}

func (r *reader) servoMagnet(value any) *ServoMagnet {
	k := r.inlineTable("magnet.servo", value, "{ on_us = 2000, off_us = 1000 }", "chip", "channel", "on_us", "off_us")
	s := &ServoMagnet{
		Chip:            r.chip("magnet.servo.chip", k["chip"]),
		Channel:         -1,
		OnMicroseconds:  r.whole("magnet.servo.on_us", k["on_us"], 400, 2600),
		OffMicroseconds: r.whole("magnet.servo.off_us", k["off_us"], 400, 2600),
	}
	if k["channel"] != nil {
		s.Channel = r.whole("magnet.servo.channel", k["channel"], 0, 255)
	}
	if s.OnMicroseconds == s.OffMicroseconds {
		r.fail("magnet.servo.on_us and magnet.servo.off_us are the same")
	}
	return s
}

func (r *reader) programMagnet(value any, dir string) *ProgramMagnet {
	k := r.inlineTable("magnet.program", value, `{ on = ["./coil", "on"], off = ["./coil", "off"] }`, "on", "off")
	p := &ProgramMagnet{On: r.argv("magnet.program.on", k["on"], dir), Off: r.argv("magnet.program.off", k["off"], dir)}
	if slices.Equal(p.On, p.Off) {
		r.fail("magnet.program.on and magnet.program.off are the same command")
	}
	return p
}

func (r *reader) inlineTable(key string, value any, example string, known ...string) map[string]any {
	table, ok := value.(map[string]any)
	if !ok {
		r.wrong(key, value, "a table, as in "+example)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, name) {
			r.fail("unknown key %s: %s takes %s", quotedIfOdd(key+"."+name), key, strings.Join(known, ", "))
		}
	}
	return table
}

// chip returns "" for none, which leaves it to the backend to find the header's.
func (r *reader) chip(key string, value any) string {
	if value == nil {
		return ""
	}
	name := r.text(key, value)
	if name == "" {
		r.fail("%s is empty", key)
	}
	return name
}

// argv reads a program and its arguments. One string is refused, as no shell is there to split it.
func (r *reader) argv(key string, value any, dir string) []string {
	parts, _ := value.([]any)
	var argv []string
	for _, part := range parts {
		if text, ok := part.(string); ok && !strings.ContainsRune(text, 0) {
			argv = append(argv, text)
		}
	}
	if len(argv) == 0 || len(argv) < len(parts) || strings.TrimSpace(argv[0]) == "" {
		r.wrong(key, value, `a program and its arguments, each in quotes, as in ["./coil", "on"]`)
		return nil
	}
	argv[0] = Program(dir, argv[0])
	return argv
}
