package grbl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/link"
)

// flavour is one firmware of the family. FluidNC and grblHAL can each be set to greet as GRBL does, so it is told
// from more than the banner.
type flavour int

const (
	classic flavour = iota // GRBL 1.1 itself
	fluidNC
	grblHAL
)

// Letters of the build options.
const (
	buildCoreXY       = "C"
	buildOriginAtHome = "Z"
)

// identify reads the settings, and learns which firmware this is.
func (c *controller) identify(ctx context.Context) error {
	if len(c.settings) > 0 {
		return nil
	}
	if err := c.send(ctx, "$$"); err != nil {
		return err
	}
	if strings.HasPrefix(c.banner, "GrblHAL") {
		c.flavour = grblHAL
	}
	if _, ok := c.settings[settingIdleDelay]; !ok || strings.HasPrefix(c.banner, "FluidNC") {
		if err := c.readFluidNC(ctx); err != nil {
			return err
		}
	}
	if c.config.CoreXY {
		return c.readBuild(ctx)
	}
	return nil
}

// readBuild reads the build options. It is called only where much depends on them, because a GRBL that has never been
// asked stores a blank name in its EEPROM.
func (c *controller) readBuild(ctx context.Context) error {
	if c.flavour == fluidNC || c.build != "" {
		return nil
	}
	said, ok, err := c.query(ctx, "$I+") // which only grblHAL knows
	if err == nil && !ok {
		said, _, err = c.query(ctx, "$I")
	}
	if slices.Contains(said, "[FIRMWARE:grblHAL]") {
		c.flavour = grblHAL
	}
	for _, line := range said {
		if options, ok := strings.CutPrefix(line, "[OPT:"); ok {
			c.build, _, _ = strings.Cut(options, ",")
		}
	}
	return err
}

// Dialect gives the faster feed only to a firmware that is known to need it.
func (c *controller) Dialect() gcode.Dialect {
	if c.flavour == classic && strings.HasPrefix(c.banner, "Grbl 1.1") && strings.Contains(c.build, buildCoreXY) {
		return gcode.GRBL
	}
	return gcode.GRBLPort
}

// query sends one $ command, which the firmware need not know, and returns what it says before "ok" or an error. It
// reads past faults, so it is not for a controller whose position matters.
func (c *controller) query(ctx context.Context, line string) (said []string, ok bool, err error) {
	if err := c.link.Write(line + "\n"); err != nil {
		return nil, false, err
	}
	for deadline := time.Now().Add(c.answerTime()); ; {
		r, err := c.next(ctx, deadline)
		switch {
		case errors.Is(err, link.ErrQuiet):
			return nil, false, silent()
		case err != nil || r.kind == replyOK || r.kind == replyError:
			return said, r.kind == replyOK, err
		}
		said = append(said, r.text)
	}
}
