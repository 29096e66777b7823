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
	move := func(ctx context.Context, _, to physical.Point) error {
		_, err := owner.Line(ctx, "Put the piece on %s, then press Enter", c.Machine.Describe(to))
		return err
	}
	if answer == "ok" {
		launcher.Share(sensors.Motion)
		g, unopened := launcher.Open(ctx)
		if unopened != nil {
			return unopened
		}
		defer func() { err = errors.Join(err, park(ctx, &launcher, g, err)) }()
		move = carrier(g, launcher.Map.Machine)
	}
	learnt, dead, err := learn(ctx, c, move, sensors.Latest)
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

// carrier has the gantry move the piece. With no other on the table, every straight line is free.
func carrier(g *gantry.Gantry, m *physical.Machine) placer {
	return func(ctx context.Context, from, to physical.Point) error {
		if beyond := to.Add(to.Sub(from).Scale(m.Magnet.LagMM / to.Distance(from))); m.Gantry.Reaches(beyond) {
			to = beyond // so that the piece, which trails, comes to rest on the centre
		}
		if err := g.Travel(ctx, from); err != nil {
			return err
		}
		return g.Drag(ctx, []physical.Point{from, to})
	}
}
