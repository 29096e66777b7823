package tune

import (
	"context"
	"errors"
	"math"
	"strings"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// The margins that are kept from the boldest figure at which both pieces followed.
const (
	SpeedShare        = 0.9
	AccelerationShare = 0.8
	GrabFactor        = 1.5
)

const (
	carefulSpeedMMS = 40
	carefulGrabMS   = 250
	shortestGrabMS  = 33
)

// pace is how boldly a piece is dragged.
type pace struct{ speedMMS, accelerationMMS2, grabMS float64 }

func paceOf(t calibration.Tuning) pace { return pace{t.DragSpeedMMS, t.DragAccelerationMMS2, t.GrabMS} }

func (p pace) on(t calibration.Tuning) calibration.Tuning {
	t.DragSpeedMMS, t.DragAccelerationMMS2, t.GrabMS = p.speedMMS, p.accelerationMMS2, p.grabMS
	return t
}

// search finds the pace.
type search struct {
	*tuner
	lanes   []*lane
	old     pace
	careful pace // for all but the trials

	setsSpeed, setsAcceleration bool // the backend obeys them
}

// newSearch opens the gantry at the careful pace.
func (t *tuner) newSearch(ctx context.Context, lanes []*lane) (*search, error) {
	backend, now := t.launcher.Config.Backend, paceOf(t.launcher.Map.Tuning)
	s := &search{tuner: t, lanes: lanes, old: now, careful: now, setsSpeed: backend.Sets("speed")}
	s.careful.grabMS = max(carefulGrabMS, now.grabMS, t.launcher.Map.Untuned.GrabMS)
	if s.setsSpeed {
		s.careful.speedMMS = min(carefulSpeedMMS, math.Ceil(now.speedMMS*2/3))
	}
	// A trial at an acceleration that the controller ignores would prove nothing, and plugins may ignore it.
	switch backend.Name {
	case "marlin", config.Sketch:
		s.setsAcceleration = backend.Sets("acceleration")
	case "grbl":
		if err := t.use(ctx, s.careful); err != nil {
			return nil, err
		}
		s.setsAcceleration = strings.Contains(t.gantry.Controller(), "FluidNC")
	}
	if s.setsAcceleration {
		s.careful.accelerationMMS2 = min(now.accelerationMMS2, math.Ceil(t.machine().Gantry.AccelerationMMS2/4))
	}
	return s, t.use(ctx, s.careful)
}

// run finds the squares, then one figure of the pace at a time, and then tries those together.
func (s *search) run(ctx context.Context) (p pace, err error) {
	if s.sensors != nil {
		if err := s.findSquares(ctx); err != nil {
			return p, err
		}
	}
	s.say("Bringing out a pawn and a king.")
	want := physical.StartPlacement()
	for _, l := range s.lanes {
		want[l.home], want[l.squares[0]] = physical.NoPiece, l.piece
	}
	if err := s.arrange(ctx, s.careful, want); err != nil {
		return p, err
	}
	for _, l := range s.lanes {
		l.index = s.pieceOn(l.squares[0])
	}
	p = s.careful
	for _, find := range []func(context.Context, pace) (pace, error){s.findSpeed, s.findAcceleration, s.findGrab} {
		if p, err = find(ctx, p); err != nil {
			return p, err
		}
	}
	s.say("Trying them together.")
	for range 3 {
		if followed, err := s.trial(ctx, p, 2); followed || err != nil {
			return p, err
		}
		p = s.eased(p)
	}
	return p, errors.New("pieces come off the magnet at a pace at which they had followed; look for a rough patch or a loose magnet")
}

func (s *search) eased(p pace) pace {
	if s.setsSpeed {
		p.speedMMS = math.Round(p.speedMMS * SpeedShare)
	}
	if s.setsAcceleration {
		p.accelerationMMS2 = math.Round(p.accelerationMMS2 * AccelerationShare)
	}
	p.grabMS = math.Round(p.grabMS * GrabFactor)
	return p
}

// findSpeed accelerates no harder than it takes to reach each speed within the lane.
func (s *search) findSpeed(ctx context.Context, p pace) (pace, error) {
	if !s.setsSpeed {
		s.say("The firmware keeps to its own speed.")
		return p, nil
	}
	m := s.machine()
	rampsMM, hardest := 0.9*straightSquares*m.SquareMM, p.accelerationMMS2
	if s.setsAcceleration {
		hardest = m.Gantry.AccelerationMMS2
	}
	at := func(speedMMS float64) pace {
		return pace{speedMMS, min(hardest, max(p.accelerationMMS2, math.Ceil(speedMMS*speedMMS/rampsMM))), p.grabMS}
	}
	s.say("Finding the speed.")
	top := math.Floor(min(m.Gantry.SpeedMMS, math.Sqrt(hardest*rampsMM)))
	held, err := s.boldest(ctx, p.speedMMS, top, 1.1, at)
	return at(withMargin(held, SpeedShare, top, s.old.speedMMS)), err
}

func (s *search) findAcceleration(ctx context.Context, p pace) (pace, error) {
	if !s.setsAcceleration {
		s.say("The controller keeps to its own acceleration.")
		return p, nil
	}
	at := func(mms2 float64) pace { return pace{p.speedMMS, mms2, p.grabMS} }
	s.say("Finding the acceleration.")
	top := s.machine().Gantry.AccelerationMMS2
	held, err := s.boldest(ctx, p.accelerationMMS2, top, 1.2, at)
	return at(withMargin(held, AccelerationShare, top, s.old.accelerationMMS2)), err
}

// withMargin returns a share of what held. Where even the top held, nothing speaks against the old figure, so that
// is not lowered.
func withMargin(held, share, top, old float64) float64 {
	if held == top {
		return max(math.Round(held*share), min(old, top))
	}
	return math.Round(held * share)
}

func (s *search) findGrab(ctx context.Context, p pace) (pace, error) {
	at := func(ms float64) pace { return pace{p.speedMMS, p.accelerationMMS2, ms} }
	s.say("Finding the grab time.")
	held, err := s.boldest(ctx, p.grabMS, shortestGrabMS, 1.5, at)
	return at(math.Ceil(held*GrabFactor/10) * 10), err
}

// boldest goes from a figure that holds towards a limit, by a factor of two at most so that no piece is flung. Once
// one fails, it halves the gap down to a ratio. It returns the boldest that held.
func (s *search) boldest(ctx context.Context, held, limit, ratio float64, at func(float64) pace) (float64, error) {
	for failed := false; ; {
		next := min(2*held, max(held/2, limit))
		if failed {
			next = math.Sqrt(held * limit)
		}
		if next != limit {
			next = math.Round(next)
		}
		if next == held || failed && (next == limit || max(held/limit, limit/held) <= ratio) {
			return held, nil
		}
		followed, err := s.trial(ctx, at(next), 1)
		switch {
		case err != nil:
			return held, err
		case followed:
			held = next
		default:
			limit, failed = next, true
		}
	}
}

// trial reports whether both pieces follow at a pace, for so many runs of their lanes.
func (s *search) trial(ctx context.Context, p pace, runs int) (bool, error) {
	s.say("  %g mm/s, %g mm/s², a grab of %g ms", p.speedMMS, p.accelerationMMS2, p.grabMS)
	for range runs {
		for i, l := range s.lanes {
			if followed, err := s.runLane(ctx, l, p); !followed || err != nil {
				s.lanes[0], s.lanes[i] = l, s.lanes[0] // the weaker goes first, which spares the other a run
				return false, err
			}
		}
	}
	const carefulShare = 0.7 // of what has held
	s.careful.speedMMS = max(s.careful.speedMMS, math.Round(carefulShare*p.speedMMS))
	s.careful.accelerationMMS2 = max(s.careful.accelerationMMS2, math.Round(carefulShare*p.accelerationMMS2))
	return true, nil
}
