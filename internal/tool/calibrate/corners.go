// Package calibrate measures a board by moving its head.
package calibrate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/service"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

const jogHelp = `Jog the head under the centre of three corner squares. Type a line at a time:
  x10, y-2.5, x5 y5   move that many millimetres along the controller's axes
  (an empty line)     the same again
  magnet              pulse the magnet, so that a piece near it shows where it is
  ok                  the head is under the square
  quit                give up, and change nothing`

// jogger moves the head before it is known which way the controller's axes run. So it can only keep all the places
// that the head has been within the length of the longer axis.
type jogger struct {
	watcher
	spanMM    float64
	low, high physical.Point
	unchecked bool // the firmware may yet take places for distances
}

// Corners has a person jog the head under three corner squares, by typing lines. If they are watching, the first jog
// begins with a check that the head comes back.
func Corners(ctx context.Context, launcher gantry.Launcher, person prompt.Person, watching bool) (points calibration.Points, err error) {
	spanMM := liftLimits(&launcher.Map)
	g, err := launcher.Open(ctx)
	if err != nil {
		return points, err
	}
	defer func() { err = errors.Join(err, park(ctx, &launcher, g, err)) }()
	points.Start = g.Head()
	j := &jogger{watcher: watcher{person, g}, spanMM: spanMM, low: g.Head(), high: g.Head(), unchecked: watching}
	fmt.Fprintln(j.Out, jogHelp)
	for i, corner := range []*physical.Point{&points.A1, &points.H1, &points.A8} {
		if err := j.jogTo(ctx, []string{"a1", "h1", "a8"}[i]); err != nil {
			return points, err
		}
		*corner = g.Head()
	}
	return points, nil
}

// liftLimits lets the head go wherever the true travel may be, and returns the length of the longer axis.
func liftLimits(m *calibration.Map) (spanMM float64) {
	travel := m.Max.Sub(m.Min)
	spanMM = max(travel.X, travel.Y)
	reach := physical.Point{X: spanMM, Y: spanMM}.Scale(2)
	m.Min, m.Max = m.Min.Sub(reach), m.Max.Add(reach)
	return spanMM
}

// park closes the gantry. A halt keeps the head where it is, but Ctrl-C does not, so that giving up still parks it.
func park(ctx context.Context, launcher *gantry.Launcher, g *gantry.Gantry, outcome error) error {
	if !errors.Is(context.Cause(ctx), service.ErrHalted) && ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	if !errors.Is(outcome, errNotBack) {
		return g.Close(ctx)
	}
	// The head is not where the controller says, so it stays, and is recorded as lost.
	ctx, stay := context.WithCancel(ctx)
	stay()
	return errors.Join(g.Close(ctx), launcher.Unpark())
}

func (j *jogger) jogTo(ctx context.Context, square string) error {
	var step physical.Point
	for {
		head := j.gantry.Head()
		line, err := j.Line(ctx, "%s, head at %v", square, head)
		switch {
		case err != nil:
			return fmt.Errorf("%w, and nothing has changed", err)
		case line == "ok":
			return nil
		case line == "magnet":
			err = j.gantry.Drag(ctx, []physical.Point{head, head})
		case line == "":
			err = j.move(ctx, head.Add(step))
		default:
			if step, err = readJog(line); err == nil {
				err = j.move(ctx, head.Add(step))
			}
		}
		if errors.Is(err, motion.ErrRefused) {
			fmt.Fprintln(j.Out, err)
		} else if err != nil {
			return err
		}
	}
}

func (j *jogger) move(ctx context.Context, to physical.Point) error {
	low := physical.Point{X: min(j.low.X, to.X), Y: min(j.low.Y, to.Y)}
	high := physical.Point{X: max(j.high.X, to.X), Y: max(j.high.Y, to.Y)}
	if max(high.X-low.X, high.Y-low.Y) > j.spanMM {
		return fmt.Errorf("%w: that is beyond the gantry's %g mm of travel", motion.ErrRefused, j.spanMM)
	}
	if step := to.Sub(j.gantry.Head()); j.unchecked && step.Length() > 0 {
		look := func() error {
			_, err := j.Line(ctx, "The head has moved. Next it goes back. Press Enter")
			return err
		}
		if err := j.outAndBack(ctx, step.Scale(min(1, firstStepMM/step.Length())), look); err != nil {
			return err
		}
		j.unchecked = false
	}
	err := j.gantry.Travel(ctx, to)
	if err == nil {
		j.low, j.high = low, high
	}
	return err
}

var jogPattern = regexp.MustCompile(`^(?:x([-+]?\d{0,5}\.?\d{1,5}))?(?:y([-+]?\d{0,5}\.?\d{1,5}))?$`)

func readJog(line string) (step physical.Point, err error) {
	match := jogPattern.FindStringSubmatch(strings.Join(strings.Fields(line), ""))
	if match == nil {
		return step, fmt.Errorf("%w: %.20q is not a jog such as x10 or y-2.5, nor magnet, ok or quit", motion.ErrRefused, line)
	}
	step.X, _ = strconv.ParseFloat(match[1], 64) // an axis that is left out stays
	step.Y, _ = strconv.ParseFloat(match[2], 64)
	return step, nil
}
