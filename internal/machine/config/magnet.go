package config

import (
	"slices"
	"strings"

	"lodestone/internal/machine/tomlfile"
)

// Magnet holds what only a backend needs to know of the magnet.
type Magnet struct {
	On, Off []string // the user's commands, a line each; none if the magnet is the host's
	Host    HostMagnet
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

// sendMagnetCommands are the backends that cannot work a magnet without being told how. A plugin may know by itself.
var sendMagnetCommands = []string{"grbl", "marlin", Sketch}

// readMagnet reads the part of [magnet] that says how it is switched.
func readMagnet(t *tomlfile.Table, dir string, backend Backend) (m Magnet) {
	on, off, gpio, servo, program := t.Key("on"), t.Key("off"), t.Key("gpio"), t.Key("servo"), t.Key("program")
	var ways []string
	for _, way := range []tomlfile.Value{gpio, on.Or(off.Raw), program, servo} {
		if way.Given() {
			ways = append(ways, way.Name)
		}
	}
	switch {
	case len(ways) > 1:
		t.Fail("%s and %s each switch the magnet: keep one", ways[0], ways[1])
	case gpio.Given():
		m.Host.GPIO = readGPIO(gpio.Table())
	case servo.Given():
		m.Host.Servo = readServo(servo.Table())
	case program.Given():
		m.Host.Program = readProgram(program.Table(), dir)
	case len(ways) == 1:
		if m.On, m.Off = readCommands(on), readCommands(off); slices.Equal(m.On, m.Off) {
			t.Fail("magnet.on and magnet.off are the same command")
		}
	case slices.Contains(sendMagnetCommands, backend.Name):
		t.Fail("magnet.on is missing: give magnet.on and magnet.off, or one of magnet.gpio, magnet.servo and magnet.program")
	}
	return m
}

func readGPIO(t *tomlfile.Table) *GPIOMagnet {
	return &GPIOMagnet{Chip: readChip(t.Key("chip")), Line: t.Key("line").Whole(0, 1023), ActiveLow: t.Key("active_low").Or(false).Flag()}
}

func readServo(t *tomlfile.Table) *ServoMagnet {
	s := &ServoMagnet{
		Chip:            readChip(t.Key("chip")),
		Channel:         -1,
		OnMicroseconds:  t.Key("on_us").Whole(400, 2600),
		OffMicroseconds: t.Key("off_us").Whole(400, 2600),
	}
	if channel := t.Key("channel"); channel.Given() {
		s.Channel = channel.Whole(0, 255)
	}
	if s.OnMicroseconds == s.OffMicroseconds {
		t.Fail("magnet.servo.on_us and magnet.servo.off_us are the same")
	}
	return s
}

func readProgram(t *tomlfile.Table, dir string) *ProgramMagnet {
	p := &ProgramMagnet{On: readArgv(t.Key("on"), dir), Off: readArgv(t.Key("off"), dir)}
	if slices.Equal(p.On, p.Off) {
		t.Fail("magnet.program.on and magnet.program.off are the same command")
	}
	return p
}

// readChip returns "" for none, which leaves it to the backend to find the header's.
func readChip(v tomlfile.Value) string {
	name := v.Or("").Text()
	if name == "" && v.Given() {
		v.Fail("%s is empty", v.Name)
	}
	return name
}

// readArgv reads a program and its arguments. One string is refused, as no shell is there to split it.
func readArgv(v tomlfile.Value, dir string) []string {
	parts, _ := v.Raw.([]any)
	var argv []string
	for _, part := range parts {
		if text, ok := part.(string); ok && !strings.ContainsRune(text, 0) {
			argv = append(argv, text)
		}
	}
	if len(argv) == 0 || len(argv) < len(parts) || strings.TrimSpace(argv[0]) == "" {
		v.MustBe(`a program and its arguments, each in quotes, as in ["./coil", "on"]`)
		return nil
	}
	argv[0] = Program(dir, argv[0])
	return argv
}

// readCommands reads G-code given as one string, of one line or several, or as a list of strings.
func readCommands(v tomlfile.Value) (lines []string) {
	const maxLineBytes = 70 // GRBL holds 79 characters, and Marlin adds a number and a checksum to at most 96
	if !v.Given() {
		v.MustBe("text in quotes")
	}
	for _, part := range v.Items() {
		for line := range strings.Lines(part.Lines()) {
			line = strings.TrimSpace(line)
			if len(line) > maxLineBytes || strings.ContainsFunc(line, unsafeInGCode) {
				v.Fail("%s holds %.80q: a command is plain ASCII of at most %d characters, with no comment and none of ? ! ~ * $",
					v.Name, line, maxLineBytes)
			}
			if line != "" {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		v.Fail("%s holds no command", v.Name)
	}
	return lines
}

// unsafeInGCode reports the bytes that a controller acts on at once, that start a comment or a checksum, or that
// would write a setting at every drag.
func unsafeInGCode(r rune) bool { return r < ' ' || r >= '~' || strings.ContainsRune("?!*$;()", r) }
