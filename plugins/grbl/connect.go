package grbl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

var oldBanner = regexp.MustCompile(`^Grbl (0\.|1\.0)`)

// Connect sends no G-code before it has reset the controller, which may hold half a line from an earlier host.
func (c *controller) Connect(ctx context.Context) (string, error) {
	err := c.takeOver(ctx)
	if err != nil && c.foundOn {
		err = motion.WithMagnetOn(err)
	}
	return cmp.Or(c.banner, "a GRBL controller"), err
}

func (c *controller) takeOver(ctx context.Context) error {
	if err := unlessQuiet(c.skipTo(ctx, c.link.BootTime, replyBanner)); err != nil {
		return err
	}
	if err := c.brake(ctx); err != nil {
		return err
	}
	if c.status.name() == "Alarm" && c.lockedByConfig(ctx) {
		c.fluid.locked, c.banner = true, cmp.Or(c.banner, "FluidNC")
	}
	const connectSeconds = 8 // FluidNC joins its network before it answers
	for deadline := time.Now().Add(driver.Timeout(c.config, connectSeconds)); ; {
		switch err := c.Halt(ctx); {
		case oldBanner.MatchString(c.banner):
			return fmt.Errorf("the controller runs %s, which is older than 1.1; upgrade it to GRBL 1.1", c.banner)
		case !errors.Is(err, link.ErrQuiet):
			return err
		case time.Now().After(deadline):
			return c.link.Unanswered("GRBL 1.1")
		}
	}
}

// Release lets the motors go. A sleeping controller wakes at the reset with which the next Connect begins.
func (c *controller) Release(ctx context.Context) error {
	_, ok, err := c.query(ctx, "$MD") // FluidNC's
	if err != nil || ok {
		return err
	}
	if c.status.name() == "Alarm" { // in which grblHAL does not fall asleep
		if _, _, err := c.query(ctx, "$X"); err != nil {
			return err
		}
	}
	_, _, err = c.query(ctx, "$SLP")
	return err
}
