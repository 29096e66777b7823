package calibrate

import (
	"context"
	"errors"
	"fmt"

	"lodestone/internal/board/gantry"
	"lodestone/internal/board/sense"
	"lodestone/internal/machine/wiring"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

const sensorsHelp = `To learn how the sensors are wired, take every piece off the table, and put one white piece on the centre of a1. Then type:
  ok      the gantry carries it to every square
  hand    you move it, as you are told
  skip    change nothing`

// Sensors learns the sensors' wiring from a lone piece, and saves it. The launcher must be calibrated.
func Sensors(ctx context.Context, launcher gantry.Launcher, owner prompt.Person) (err error) {
	c, out := launcher.Config, owner.Out
	fmt.Fprintln(out, sensorsHelp)
	answer, givenUp := owner.Choose(ctx, "Which?", "ok", "hand", "skip")
	if givenUp != nil || answer == "skip" {
		fmt.Fprintln(out, "The wiring is unchanged. `lodestone calibrate --sensors` learns it.")
		return nil
	}
	sensors := sense.OpenRaw(launcher.Home, c, launcher.Log)
	defer sensors.Close()
	var placer Placer = &person{owner, c.Machine}
	if answer == "ok" {
		launcher.Share(sensors.Motion)
		g, unopened := launcher.Open(ctx)
		if unopened != nil {
			return unopened
		}
		defer func() { err = errors.Join(err, park(ctx, &launcher, g, err)) }()
		placer = &carrier{machine: launcher.Map.Machine, gantry: g, at: c.Machine.A1}
	}
	learnt, dead, err := learn(ctx, c, placer, sensors)
	if err != nil {
		return fmt.Errorf("the wiring is unchanged: %w", err)
	}
	for _, place := range dead {
		fmt.Fprintf(out, "No sensor felt the piece on %s.\n", c.Machine.Describe(place))
	}
	if err := wiring.Save(launcher.Home, learnt); err != nil {
		return err
	}
	fmt.Fprintf(out, "Saved %s. Set the pieces up again, and run `lodestone doctor`.\n", wiring.Path(launcher.Home))
	return nil
}

// carrier is the gantry. With no other piece on the table, every straight line is free.
type carrier struct {
	machine *physical.Machine
	gantry  *gantry.Gantry
	at      physical.Point
}

func (c *carrier) Put(ctx context.Context, to physical.Point) error {
	from, end := c.at, to
	if from == to {
		return nil
	}
	if beyond := to.Add(to.Sub(from).Scale(c.machine.Magnet.LagMM / to.Distance(from))); c.machine.Gantry.Reaches(beyond) {
		end = beyond // so that the piece, which trails, comes to rest on the centre
	}
	c.at = to
	if err := c.gantry.Travel(ctx, from); err != nil {
		return err
	}
	return c.gantry.Drag(ctx, []physical.Point{from, end})
}

type person struct {
	prompt.Person
	machine *physical.Machine
}

func (p *person) Put(ctx context.Context, at physical.Point) error {
	if at == p.machine.A1 {
		return nil
	}
	_, err := p.Line(ctx, "Put the piece on %s, then press Enter", p.machine.Describe(at))
	return err
}
