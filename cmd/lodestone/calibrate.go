package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"lodestone/internal/calibration"
	"lodestone/internal/gantry"
	"lodestone/internal/textfile"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

type calibrateCommand struct{ boardFlags }

const jogHelp = `Jog the head under the centre of three corner squares. Type a line at a time:
  x10, y-2.5, x5 y5   move that many millimetres along the controller's axes
  (an empty line)     the same again
  magnet              pulse the magnet, so that a piece near it shows where it is
  ok                  the head is under the square
  quit                give up, and change nothing`

var errGivenUp = errors.New("the calibration was given up, and nothing has changed")

func (c *calibrateCommand) Run(ctx context.Context, env *environment) error {
	launcher, err := c.launcher(ctx, env)
	if err != nil {
		return err
	}
	unlock, err := takeGantry(ctx, launcher)
	if err != nil {
		return err
	}
	defer unlock()
	machine := launcher.Config.Machine
	points, err := measureCorners(ctx, *launcher)
	if err != nil {
		return err
	}
	mapping, err := calibration.New(machine, points)
	if err != nil {
		return fmt.Errorf("nothing has changed: %w", err)
	}
	fmt.Printf("The head will stay between %v and %v of the controller.\n", mapping.Min, mapping.Max)
	if launcher.Config.Backend.Simulated() {
		fmt.Println("The simulator needs no calibration, so none is saved.")
		return nil
	}
	if err := calibration.Save(env.home, points); err != nil {
		return err
	}
	fmt.Printf("Saved %s. Try it with `lodestone doctor --move`.\n", calibration.Path(env.home))
	return nil
}

// jogger moves the head before it is known which way the controller's axes run. So it can only keep all the places
// that the head has been within the length of the longer axis.
type jogger struct {
	gantry    *gantry.Gantry
	lines     <-chan string
	spanMM    float64
	low, high physical.Point
}

func measureCorners(ctx context.Context, launcher gantry.Launcher) (points calibration.Points, err error) {
	travel := launcher.Map.Max.Sub(launcher.Map.Min)
	spanMM := max(travel.X, travel.Y)
	reach := physical.Point{X: spanMM, Y: spanMM}.Scale(2)
	launcher.Map.Min, launcher.Map.Max = launcher.Map.Min.Sub(reach), launcher.Map.Max.Add(reach)
	g, err := launcher.Open(ctx)
	if err != nil {
		return points, err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	points.Start = g.Head()
	j := &jogger{gantry: g, lines: typedLines(os.Stdin), spanMM: spanMM, low: g.Head(), high: g.Head()}
	fmt.Println(jogHelp)
	for i, corner := range []*physical.Point{&points.A1, &points.H1, &points.A8} {
		if err := j.jogTo(ctx, []string{"a1", "h1", "a8"}[i]); err != nil {
			return points, err
		}
		*corner = g.Head()
	}
	return points, nil
}

func typedLines(source io.Reader) <-chan string {
	typed := make(chan string)
	go func() {
		defer close(typed)
		lines := textfile.NewLines(source, queryLineBytes)
		for line, err := lines.Next(); err == nil; line, err = lines.Next() {
			typed <- strings.ToLower(line)
		}
	}()
	return typed
}

func (j *jogger) jogTo(ctx context.Context, square string) error {
	var step physical.Point
	for {
		head := j.gantry.Head()
		fmt.Printf("%s, head at %v> ", square, head)
		line, more := "", false
		select {
		case line, more = <-j.lines:
		case <-ctx.Done():
		}
		var err error
		switch {
		case !more, line == "quit", line == "q":
			return errGivenUp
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
			fmt.Println(err)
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
