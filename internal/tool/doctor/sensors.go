package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// checkSensors compares what the sensors feel with the pieces that should be on the board, and names the squares that are
// dead, stuck or flickering. It opens their port, so the service must not be running.
func (r *run) checkSensors(ctx context.Context, c *config.Config, expected physical.Placement) {
	switch {
	case !c.Sensors.Present():
		return
	case c.Sensors.Simulated():
		r.add(fine("the sensors are simulated"))
		return
	}
	sensors := sense.Open(r.Home, c, slog.New(slog.DiscardHandler))
	defer sensors.Close()
	readings, err := sample(ctx, sensors, c.Backend.TimeoutFactor)
	if err != nil {
		r.fail(err, "check [sensors] in the machine file, and that the board sends a reading when its port is opened or it is asked")
		return
	}
	r.add(fine("the sensors answer: %s", sensors.Info().Name))
	r.add(judgeSquares(readings, expected, c.Sensors.Masked)...)
	for _, slot := range c.Sensors.MaskedSlots {
		r.add(warning("masked: "+c.Machine.Describe(c.Machine.Slots[slot]), "mend its sensor"))
	}
}

// sample returns the first reading, and those that follow within half a second.
func sample(ctx context.Context, sensors *sense.Sensors, timeoutFactor float64) (readings []sense.Reading, err error) {
	const firstSeconds, watchTime = 10, 500 * time.Millisecond
	timer := time.NewTimer(time.Duration(firstSeconds * max(1, timeoutFactor) * float64(time.Second)))
	defer timer.Stop()
	for {
		select {
		case u := <-sensors.Updates():
			if u.Err != nil {
				return nil, u.Err
			}
			if readings = append(readings, u.Reading); len(readings) == 1 {
				timer.Reset(watchTime)
			}
		case <-timer.C:
			if readings == nil {
				return nil, sense.ErrNoReading
			}
			return readings, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func judgeSquares(readings []sense.Reading, expected physical.Placement, masked []physical.Square) (findings []motion.Finding) {
	const miswired = 16 // wrong squares, beyond which the fault is not in single sensors
	var dead, stuck, mistaken, flickering, blind []physical.Square
	for s := range physical.Squares {
		cell := readings[0].Squares[s]
		switch {
		case slices.ContainsFunc(readings, func(r sense.Reading) bool { return r.Squares[s] != cell }):
			flickering = append(flickering, s)
		case cell == sense.Unknown && !slices.Contains(masked, s):
			blind = append(blind, s)
		case cell.Allows(expected[s]):
		case cell == sense.Empty:
			dead = append(dead, s)
		case expected[s] == physical.NoPiece:
			stuck = append(stuck, s)
		default:
			mistaken = append(mistaken, s)
		}
	}
	if wrong := len(dead) + len(stuck) + len(mistaken); wrong > miswired {
		return []motion.Finding{problem(fmt.Sprintf("%d squares do not read as the pieces should stand", wrong),
			"set the pieces up as `lodestone status` shows them; if they are, run `lodestone calibrate` to learn the wiring")}
	}
	report := func(finding func(message, fix string) motion.Finding, what string, squares []physical.Square, fix string) {
		var names []string
		for _, s := range squares {
			names = append(names, s.String())
		}
		if names != nil {
			findings = append(findings, finding(what+": "+strings.Join(names, " "), fix))
		}
	}
	const orMask = ", or list the square in sensors.masked"
	report(problem, "dead, as no piece is felt where one should stand", dead, "check the piece's magnet and the sensor"+orMask)
	report(problem, "stuck, as a piece is felt where none should stand", stuck, "check the sensor, and that the head is not under it"+orMask)
	report(problem, "the wrong piece is felt", mistaken, "put the right piece there, or check its magnet or tag")
	report(warning, "flickering", flickering, "centre the piece and check the wire"+orMask)
	report(warning, "without a sensor", blind, "mend it, and run `lodestone calibrate` again")
	if findings == nil {
		findings = append(findings, fine("every sensed square reads as the pieces should stand"))
	}
	report(warning, "masked", masked, "confirm moves to a masked square with the page or the button, until its sensor is mended")
	return findings
}
