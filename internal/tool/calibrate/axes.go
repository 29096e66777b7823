package calibrate

// A controller's replies cannot show that an axis is reversed, or that it takes a place for a distance. So the first
// motion is a few short steps, which a person watches.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"lodestone/internal/board/gantry"
	"lodestone/physical"
)

const firstStepMM = 15

var errNotBack = errors.New("the head did not come back, so the firmware seems to take distances where it is sent places: " +
	"in backend.options.go, write {dx} and {dy} for {x} and {y}. If it does take places, look for a slipping belt")

// ways names the directions of the board, for a person who sits behind White's pieces.
var ways = map[string]physical.Point{"right": {X: 1}, "left": {X: -1}, "away": {Y: 1}, "near": {Y: -1}}

type watcher struct {
	gantry *gantry.Gantry
	lines  <-chan string
	out    io.Writer
}

// Axes takes the head a short step along the ranks and one along the files, each out and back, and returns an error if
// a person sees anything else. The launcher must be calibrated.
func Axes(ctx context.Context, launcher gantry.Launcher, lines <-chan string, out io.Writer) (err error) {
	liftLimits(&launcher.Map) // the head may start far outside the travel, and nothing must come before the steps
	g, err := launcher.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, park(ctx, &launcher, g, err)) }()
	w, travel := watcher{g, lines, out}, launcher.Map.Machine.Gantry
	if err := w.ready(ctx, fmt.Sprintf("Sit behind White's pieces, and watch the head. It will go %d mm at a time.", firstStepMM)); err != nil {
		return err
	}
	inwards := travel.Min.Add(travel.Max).Scale(0.5).Sub(g.Head())
	for _, way := range []physical.Point{{X: math.Copysign(1, inwards.X)}, {Y: math.Copysign(1, inwards.Y)}} {
		if err := w.outAndBack(ctx, way.Scale(firstStepMM), func() error { return w.checkWay(ctx, way) }); err != nil {
			return err
		}
	}
	return nil
}

// outAndBack makes a step, lets the person look, and has them confirm that the head returns.
func (w watcher) outAndBack(ctx context.Context, step physical.Point, look func() error) error {
	start := w.gantry.Head()
	if err := w.gantry.Travel(ctx, start.Add(step)); err != nil {
		return err
	}
	if err := look(); err != nil {
		return err
	}
	if err := w.gantry.Travel(ctx, start); err != nil {
		return err
	}
	answer, err := w.ask(ctx, "Is it back where it started?", "yes", "no")
	if answer == "no" {
		return errNotBack
	}
	return err
}

func (w watcher) checkWay(ctx context.Context, want physical.Point) error {
	answer, err := w.ask(ctx, "Which way did it go? Away is towards Black, and near is towards you.", "left", "right", "away", "near", "diagonal", "still")
	axis := "ranks"
	if want.X == 0 {
		axis = "files"
	}
	switch went := ways[answer]; {
	case err != nil || went == want:
		return err
	case answer == "still":
		return fmt.Errorf("the head did not move along the %s: check the motors' power, and that the axis is not reversed and pushing on its end", axis)
	case answer == "diagonal":
		return errors.New("the head went diagonally: the firmware's kinematics, CoreXY or Cartesian, are not the gantry's, or one motor of a CoreXY stands still")
	case went == want.Scale(-1):
		return fmt.Errorf("the axis along the %s is reversed: turn it round in the firmware, or run `lodestone calibrate`, which allows for it", axis)
	}
	return errors.New("the axes are swapped: exchange them in the firmware, or run `lodestone calibrate`, which allows for it")
}

func (w watcher) ready(ctx context.Context, what string) error {
	fmt.Fprintf(w.out, "%s Press Enter> ", what)
	if line, more := nextLine(ctx, w.lines); !more || line == "quit" {
		return errGivenUp
	}
	return nil
}

// ask returns the choice that is typed, or whose first letters are.
func (w watcher) ask(ctx context.Context, question string, choices ...string) (string, error) {
	for {
		fmt.Fprintf(w.out, "%s [%s]> ", question, strings.Join(choices, ", "))
		line, more := nextLine(ctx, w.lines)
		if line = strings.TrimSpace(line); !more || line == "quit" {
			return "", errGivenUp
		}
		if i := slices.IndexFunc(choices, func(choice string) bool { return strings.HasPrefix(choice, line) }); i >= 0 && line != "" {
			return choices[i], nil
		}
	}
}
