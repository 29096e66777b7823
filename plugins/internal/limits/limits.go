// Package limits holds what every built-in backend asks of a call before it moves: that it stays within the travel,
// starts where the head is, and does not keep the magnet on for too long. It also says how long a call should take.
package limits

import (
	"context"
	"fmt"
	"math"
	"time"

	"lodestone/physical"
	"lodestone/plugins/motion"
)

// Limits judges calls against one machine.
type Limits struct {
	gantry       physical.Gantry
	maxOnSeconds float64
}

// New returns the limits of a machine, or an error if no motion could be timed on it.
func New(c motion.Config) (Limits, error) {
	if !(c.SpeedMMS > 0 && c.DragSpeedMMS > 0 && c.AccelerationMMS2 > 0) {
		return Limits{}, fmt.Errorf("the speeds and the acceleration must be above zero, not %g, %g and %g",
			c.SpeedMMS, c.DragSpeedMMS, c.AccelerationMMS2)
	}
	return Limits{maxOnSeconds: c.MaxOnSeconds, gantry: physical.Gantry{
		Min: physical.Point(c.Min), Max: physical.Point(c.Max),
		SpeedMMS: c.SpeedMMS, DragSpeedMMS: c.DragSpeedMMS,
		AccelerationMMS2: c.AccelerationMMS2, JunctionDeviationMM: c.JunctionDeviationMM,
		CoreXY: c.CoreXY, DragAccelerationMMS2: c.DragAccelerationMMS2, StopsAtCorners: c.StopsAtCorners,
	}}, nil
}

// Admit refuses a call that is stopped already, or whose backend is not ready: open, and with no call interrupted.
func Admit(ctx context.Context, ready bool) error {
	if !ready {
		return refuse("the controller is not open, or an earlier call was interrupted")
	}
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("%w: stopped before it began: %w", motion.ErrRefused, err)
	}
	return nil
}

// Travel returns the seconds that a travel takes, or refuses it.
func (l Limits) Travel(from, to motion.Point) (float64, error) {
	if err := l.reach(to); err != nil {
		return 0, err
	}
	return l.TravelSeconds(from, to), nil
}

// TravelSeconds returns the seconds of a travel, wherever it leads.
func (l Limits) TravelSeconds(from, to motion.Point) float64 {
	return l.gantry.TravelSeconds(physical.Point(from), physical.Point(to))
}

// Drag returns the seconds for which a drag has the magnet on, or refuses it.
func (l Limits) Drag(head motion.Point, path []motion.Point, grabSeconds float64) (float64, error) {
	const startMM = 0.01
	if len(path) < 2 {
		return 0, refuse("a drag needs at least two points, not %d", len(path))
	}
	points := make([]physical.Point, len(path))
	for i, p := range path {
		if err := l.reach(p); err != nil {
			return 0, err
		}
		points[i] = physical.Point(p)
	}
	if Distance(head, path[0]) > startMM {
		return 0, refuse("the drag starts at %v, but the head is at %v", points[0], physical.Point(head))
	}
	seconds := grabSeconds + l.gantry.PathSeconds(points, l.gantry.DragSpeedMMS)
	if l.maxOnSeconds > 0 && seconds > l.maxOnSeconds {
		return 0, refuse("the drag would keep the magnet on for %.1f s, and magnet.max_on_s allows %g s; "+
			"raise it if the coil can bear that, or raise gantry.drag_speed_mm_s", seconds, l.maxOnSeconds)
	}
	return seconds, nil
}

func (l Limits) reach(p motion.Point) error {
	if l.gantry.Reaches(physical.Point(p)) {
		return nil
	}
	return refuse("%v is outside the gantry's travel, %v to %v", physical.Point(p), l.gantry.Min, l.gantry.Max)
}

func refuse(format string, values ...any) error {
	return fmt.Errorf("%w: %s", motion.ErrRefused, fmt.Sprintf(format, values...))
}

// Distance returns the distance between two points.
func Distance(a, b motion.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// Duration converts seconds, without overflow.
func Duration(seconds float64) time.Duration {
	const longest = 1e8
	return time.Duration(min(seconds, longest) * float64(time.Second))
}
