package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"lodestone/internal/calibration"
	"lodestone/internal/engine"
	"lodestone/internal/gantry"
	"lodestone/internal/service"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

type doctorCommand struct {
	boardFlags
	plannerFlag
	Move bool `help:"If all is well, walk the corners and carry one piece out and back."`

	problems int
}

func (c *doctorCommand) Run(ctx context.Context, env *environment) error {
	launcher, err := c.launcher(ctx, env)
	if launcher != nil {
		c.checkMachine(launcher)
		c.checkEngine(ctx, env.home, launcher.Config.Engine)
	}
	switch {
	case launcher == nil:
		c.report(motion.Problem, err.Error(), "correct the file, or write a new one with `lodestone init`")
	case err != nil:
		c.report(motion.Problem, err.Error(), "correct backend.name, or try the plugin with `lodestone plugin test`")
	default:
		c.checkBoard(ctx, launcher)
	}
	if c.problems > 0 {
		return fmt.Errorf("%s to fix", countOf(c.problems, "problem"))
	}
	return nil
}

func (c *doctorCommand) report(severity motion.Severity, message, fix string) {
	fmt.Printf("%-8s%s\n", []string{"ok", "warning", "PROBLEM"}[severity], message)
	if fix != "" {
		fmt.Println("        fix:", fix)
	}
	if severity == motion.Problem {
		c.problems++
	}
}

func (c *doctorCommand) checkMachine(l *gantry.Launcher) {
	const leavers = 30 // all but the kings
	m := l.Config.Machine
	c.report(motion.Fine, fmt.Sprintf("machine %s: %g mm squares, %s", l.Config.Source, m.SquareMM, countOf(len(m.Slots), "slot")), "")
	if needed := leavers + len(m.Spares); len(m.Slots) < needed {
		c.report(motion.Warning, fmt.Sprintf("a long game can need %d slots", needed), "add [[storage]] to the machine file")
	}
	if _, err := os.Stat(calibration.Path(l.Home)); err != nil && !l.Config.Backend.Simulated() {
		c.report(motion.Warning, "there is no calibration, so the machine file's millimetres are the controller's",
			"unless they really are, run `lodestone calibrate`")
	}
}

func (c *doctorCommand) checkEngine(ctx context.Context, home, name string) {
	const fix = "set engine.path in the machine file to a UCI engine, or to \"builtin\""
	path, err := engine.Find(home, name)
	switch {
	case err != nil:
		c.report(motion.Problem, err.Error(), fix)
		return
	case path == engine.Builtin && name == "":
		c.report(motion.Warning, "Stockfish is not installed, so the weak built-in search plays", "install Stockfish, or set engine.path")
		return
	case path == engine.Builtin:
		c.report(motion.Fine, "engine: the built-in search", "")
		return
	}
	e := engine.New(path)
	defer e.Close()
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if id, _, err := e.Describe(ctx); err != nil || id == "" {
		c.report(motion.Problem, "the engine "+path+" does not answer uci", fix)
	} else {
		c.report(motion.Fine, "engine "+path+": "+id, "")
	}
}

func (c *doctorCommand) checkBoard(ctx context.Context, l *gantry.Launcher) {
	choice, _ := c.choice() // the launcher came from it
	s, err := service.Open(ctx, service.Options{Home: l.Home, Choice: choice, Log: l.Log, TimeScale: new(0.0), KeepLayout: !c.Move})
	if err == nil {
		defer s.Close()
		err = l.Calibrate()
	}
	if err != nil {
		c.report(motion.Problem, err.Error(), "")
		return
	}
	findings, err := l.Check(ctx)
	if err != nil {
		c.report(motion.Problem, err.Error(), "")
	} else {
		c.report(motion.Fine, "backend "+l.Config.Backend.Name+" starts", "")
	}
	for _, finding := range findings {
		c.report(finding.Severity, finding.Message, finding.Fix)
	}
	if status, _ := s.Owner.Status(); status.Fault != "" {
		c.report(motion.Problem, status.Fault, "")
	}
	if c.Move && c.problems == 0 {
		if err := c.rehearse(ctx, s); err != nil {
			c.report(motion.Problem, err.Error(), "")
		}
	}
}

func (c *doctorCommand) rehearse(ctx context.Context, s *service.Service) error {
	m := s.Config.Machine
	status, _ := s.Owner.Status()
	back, _ := m.Survey(status.Layout)
	from, to, ok := shortTrip(back)
	if !ok {
		return errors.New("no piece has a free square next to it: set the pieces up, then run `lodestone assume startpos`")
	}
	out := back
	out[from], out[to] = physical.NoPiece, back[from]
	session, err := s.Owner.Join(c.Planner)
	if err != nil {
		return err
	}
	defer session.Leave()
	fmt.Printf("        Watch: the head goes under a1, h1, h8 and a8, then takes the %s from %v to %v and back.\n", back[from].Name(), from, to)
	session.Rehearse([]physical.Point{m.Centre(0), m.Centre(7), m.Centre(63), m.Centre(56)}, out, back)
	if err := session.Wait(ctx); err != nil {
		return err
	}
	c.report(motion.Fine, "the head walked the corners, and carried a piece out and back", "")
	return nil
}

// shortTrip finds a piece with a free square ahead of it or behind.
func shortTrip(placement physical.Placement) (from, to physical.Square, ok bool) {
	for from := range physical.Squares {
		for _, step := range []int{1, -1} {
			to, onBoard := physical.SquareAt(from.File(), from.Rank()+step)
			if onBoard && placement[from] != physical.NoPiece && placement[to] == physical.NoPiece {
				return from, to, true
			}
		}
	}
	return 0, 0, false
}
