package calibrate

// A controller's replies cannot show that an axis is reversed, or that it takes a place for a distance. So the first
// motion is a few short steps, which a person watches.

import (
	"context"
	"errors"
	"fmt"
	"math"

	"lodestone/internal/board/gantry"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

const firstStepMM = 15

var errNotBack = errors.New("the head did not come back, so the firmware seems to take distances where it is sent places: " +
	"in backend.options.go, write {dx} and {dy} for {x} and {y}. If it does take places, look for a slipping belt")

// ways names the directions of the board, for a person who sits behind White's pieces.
var ways = map[string]physical.Point{"right": {X: 1}, "left": {X: -1}, "away": {Y: 1}, "near": {Y: -1}}

type watcher struct {
	prompt.Person
	gantry *gantry.Gantry
}

// Axes takes the head a short step along the ranks and one along the files, each out and back, and returns an error if
// a person sees anything else. The launcher must be calibrated.
func Axes(ctx context.Context, launcher gantry.Launcher, person prompt.Person) (err error) {
	liftLimits(&launcher.Map) // the head may start far outside the travel, and nothing must come before the steps
	g, err := launcher.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, park(ctx, &launcher, g, err)) }()
	w, travel := watcher{person, g}, launcher.Map.Machine.Gantry
	if _, err := w.Line(ctx, "Sit behind White's pieces, and watch the head. It will go %d mm at a time. Press Enter", firstStepMM); err != nil {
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
	back, err := w.Agrees(ctx, "Is it back where it started?")
	if !back && err == nil {
		return errNotBack
	}
	return err
}

func (w watcher) checkWay(ctx context.Context, want physical.Point) error {
	answer, err := w.Choose(ctx, "Which way did it go? Away is towards Black, and near is towards you.", "left", "right", "away", "near", "diagonal", "still")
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
