package motion

import "lodestone/plugins/motion/internal/wire"

// HostMagnet is a magnet that is wired to the host. At most one field is set, and then Config.MagnetOn and
// Config.MagnetOff are empty. Lodestone switches it around each Drag, so a plugin only moves the head.
type HostMagnet struct {
	GPIO    *GPIOMagnet
	Servo   *ServoMagnet
	Program *ProgramMagnet
}

// GPIOMagnet is a line of a Linux GPIO chip.
type GPIOMagnet struct {
	Chip      string // such as gpiochip0; empty for a Raspberry Pi's header
	Line      int
	ActiveLow bool
}

// ServoMagnet is a servo on a channel of a Linux PWM chip.
type ServoMagnet struct {
	Chip                            string // such as pwmchip0, or its directory; empty for a Raspberry Pi's header
	Channel                         int    // negative for the usual one
	OnMicroseconds, OffMicroseconds int    // the width of the pulse
}

// ProgramMagnet is two commands, each a program and its arguments.
type ProgramMagnet struct{ On, Off []string }

func hostMagnetOf(c *wire.Config) (m HostMagnet) {
	if g := c.GetGpioMagnet(); g != nil {
		m.GPIO = &GPIOMagnet{Chip: g.Chip, Line: int(g.Line), ActiveLow: g.ActiveLow}
	}
	if s := c.GetServoMagnet(); s != nil {
		m.Servo = &ServoMagnet{Chip: s.Chip, Channel: int(s.Channel), OnMicroseconds: int(s.OnUs), OffMicroseconds: int(s.OffUs)}
	}
	if p := c.GetProgramMagnet(); p != nil {
		m.Program = &ProgramMagnet{On: p.On, Off: p.Off}
	}
	return m
}
