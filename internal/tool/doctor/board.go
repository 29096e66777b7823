package doctor

import (
	"context"
	"errors"
	"fmt"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/service"
	"lodestone/internal/tool/calibrate"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

// checkBoard holds the board meanwhile, so that a halt reaches it and no service takes the port.
func (r *run) checkBoard(ctx context.Context, l *gantry.Launcher) {
	options := service.Options{Home: l.Home, Choice: r.Choice, Mode: service.Inspect, Planner: r.Planner, Log: l.Log}
	s, err := service.Open(ctx, options)
	if err != nil {
		r.fail(err, "")
		return
	}
	r.checkBackend(ctx, l)
	status, _ := s.Board.Status()
	expected, _ := s.Board.Machine().Survey(status.Layout)
	r.checkSensors(ctx, l.Config, expected)
	_ = s.Close() // the fault, read next, tells of the magnet
	if r.Move && r.problems == 0 && !l.Config.Backend.Simulated() {
		r.checkFirstMotion(ctx, l)
	}
	if r.Move && r.problems == 0 {
		options.Mode = service.Rehearse
	}
	if s, err = service.Open(ctx, options); err != nil {
		r.fail(err, "")
		return
	}
	defer s.Close()
	if status, _ := s.Board.Status(); status.Fault.Stands() {
		err = status.Fault
	} else if options.Mode == service.Rehearse {
		err = r.rehearse(ctx, s.Board)
	}
	if err != nil {
		r.add(problem(s.Voice.Error(err), ""))
	}
}

func (r *run) checkBackend(ctx context.Context, l *gantry.Launcher) {
	if err := l.Calibrate(); err != nil {
		r.fail(err, "")
		return
	}
	if l.MagnetMayBeOn() && l.SwitchOff(ctx) == nil {
		r.add(fine("the magnet has been switched off"))
	}
	findings, err := l.Check(ctx, r.Fix)
	if err != nil {
		r.fail(err, "")
	} else {
		r.add(fine("backend %s starts", l.Config.Backend.Name))
	}
	r.add(findings...)
}

func (r *run) checkFirstMotion(ctx context.Context, l *gantry.Launcher) {
	if r.Answers == nil {
		r.add(warning("nobody is there to say which way the head goes", "on a new machine, run `lodestone doctor --axes` first"))
	} else if err := service.Borrow(ctx, l, func(ctx context.Context) error {
		return calibrate.Axes(ctx, *l, prompt.Person{Lines: r.Answers, Out: r.Out})
	}); err != nil {
		r.fail(err, "")
	} else {
		r.add(fine("the head goes where it is sent, along both axes"))
	}
}

func (r *run) rehearse(ctx context.Context, b *board.Board) error {
	m := b.Machine()
	status, _ := b.Status()
	back, _ := m.Survey(status.Layout)
	if status.Want != nil {
		back = *status.Want // which names what a pawn stands in for
	}
	from, to, ok := shortTrip(back)
	if !ok {
		return errors.New("no piece has a free square next to it: set the pieces up, then run `lodestone assume startpos`")
	}
	out := back
	out[from], out[to] = physical.NoPiece, back[from]
	fmt.Fprintf(r.Out, "        Watch: the head goes under a1, h1, h8 and a8, then takes the %s from %v to %v and back.\n", back[from].Name(), from, to)
	b.Add(board.Job{Want: out, Visits: []physical.Point{m.Centre(0), m.Centre(7), m.Centre(63), m.Centre(56)}})
	b.Add(board.Job{Want: back})
	if err := b.Wait(ctx); err != nil {
		return err
	}
	r.add(fine("the head walked the corners, and carried a piece out and back"))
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
