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

// Sensors compares what the sensors feel with the pieces that should be on the board, and names the squares that are
// dead, stuck or flickering. It opens their port, so the service must not be running.
func Sensors(ctx context.Context, home string, c *config.Config, expected physical.Placement) []motion.Finding {
	switch {
	case !c.Sensors.Present():
		return nil
	case c.Sensors.Simulated():
		return []motion.Finding{{Message: "the sensors are simulated"}}
	}
	sensors := sense.Open(home, c, slog.New(slog.DiscardHandler))
	defer sensors.Close()
	readings, err := sample(ctx, sensors, c.Backend.TimeoutFactor)
	if err != nil {
		return []motion.Finding{{
			Severity: motion.Problem, Message: err.Error(),
			Fix: "check [sensors] in the machine file, and that the board sends a reading when its port is opened or it is asked",
		}}
	}
	findings := []motion.Finding{{Message: "the sensors answer: " + sensors.Info().Name}}
	findings = append(findings, judgeSquares(readings, expected, c.Sensors.Masked)...)
	for _, slot := range c.Sensors.MaskedSlots {
		findings = append(findings, motion.Finding{
			Severity: motion.Warning, Message: "masked: " + c.Machine.Describe(c.Machine.Slots[slot]), Fix: "mend its sensor",
		})
	}
	return findings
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
	var dead, stuck, mistaken, flickering, blind []string
	for s := range physical.Squares {
		cell := readings[0].Squares[s]
		switch {
		case slices.ContainsFunc(readings, func(r sense.Reading) bool { return r.Squares[s] != cell }):
			flickering = append(flickering, s.String())
		case cell == sense.Unknown && !slices.Contains(masked, s):
			blind = append(blind, s.String())
		case cell.Allows(expected[s]):
		case cell == sense.Empty:
			dead = append(dead, s.String())
		case expected[s] == physical.NoPiece:
			stuck = append(stuck, s.String())
		default:
			mistaken = append(mistaken, s.String())
		}
	}
	if wrong := len(dead) + len(stuck) + len(mistaken); wrong > miswired {
		return []motion.Finding{{
			Severity: motion.Problem, Message: fmt.Sprintf("%d squares do not read as the pieces should stand", wrong),
			Fix: "set the pieces up as `lodestone status` shows them; if they are, run `lodestone calibrate` to learn the wiring",
		}}
	}
	report := func(severity motion.Severity, what string, squares []string, fix string) {
		if len(squares) > 0 {
			findings = append(findings, motion.Finding{Severity: severity, Message: what + ": " + strings.Join(squares, " "), Fix: fix})
		}
	}
	const orMask = ", or list the square in sensors.masked"
	report(motion.Problem, "dead, as no piece is felt where one should stand", dead, "check the piece's magnet and the sensor"+orMask)
	report(motion.Problem, "stuck, as a piece is felt where none should stand", stuck, "check the sensor, and that the head is not under it"+orMask)
	report(motion.Problem, "the wrong piece is felt", mistaken, "put the right piece there, or check its magnet or tag")
	report(motion.Warning, "flickering", flickering, "centre the piece and check the wire"+orMask)
	report(motion.Warning, "without a sensor", blind, "mend it, and run `lodestone calibrate` again")
	if findings == nil {
		findings = append(findings, motion.Finding{Message: "every sensed square reads as the pieces should stand"})
	}
	var names []string
	for _, s := range masked {
		names = append(names, s.String())
	}
	report(motion.Warning, "masked", names, "confirm moves to a masked square with the page or the button, until its sensor is mended")
	return findings
}
