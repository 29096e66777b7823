package sketch

import (
	"context"
	"fmt"
	"slices"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

func (b *backend) Travel(ctx context.Context, to motion.Point) error {
	if err := limits.Admit(ctx, b.ready); err != nil {
		return err
	}
	if _, err := b.limits.Travel(b.head, to); err != nil {
		return err
	}
	if b.untried {
		seconds := allowance(b.moves([]motion.Point{b.head, to}, false), 0) + driver.MarginSeconds
		if err := b.call(ctx, seconds, func(ctx context.Context) error { return b.tryPlaces(ctx, to) }); err != nil {
			return err
		}
	}
	return b.travel(ctx, to)
}

func (b *backend) travel(ctx context.Context, to motion.Point) error {
	moves := b.moves([]motion.Point{b.head, to}, false)
	if len(moves) == 0 && b.guessed {
		moves = []move{{to: to, speedMMS: b.config.DragSpeedMMS, accelerationMMS2: b.config.AccelerationMMS2}}
	}
	return b.call(ctx, allowance(moves, 0), func(ctx context.Context) error { return b.follow(ctx, moves) })
}

func (b *backend) Drag(ctx context.Context, path []motion.Point) error {
	if err := limits.Admit(ctx, b.ready); err != nil {
		return err
	}
	if _, err := b.limits.Drag(b.head, path, b.config.GrabSeconds); err != nil {
		return err
	}
	moves := b.moves(path, true)
	if on, limit := b.config.GrabSeconds+seconds(moves), b.config.MaxOnSeconds; limit > 0 && on > limit {
		return fmt.Errorf("%w: with its stops on the way the drag would keep the magnet on for %.1f s, and magnet.max_on_s "+
			"allows %g s; raise it if the coil can bear that, or raise backend.options.stray_mm", motion.ErrRefused, on, limit)
	}
	if b.guessed {
		if err := b.travel(ctx, path[0]); err != nil {
			return err
		}
	}
	return b.call(ctx, allowance(moves, b.config.GrabSeconds+b.config.ReleaseSeconds), func(ctx context.Context) error {
		if err := b.carry(ctx, moves); err != nil {
			return err
		}
		return b.controller.pause(ctx, limits.Duration(b.config.ReleaseSeconds))
	})
}

// carry is the part of a drag with the magnet on.
func (b *backend) carry(ctx context.Context, moves []move) error {
	if limit := b.config.MaxOnSeconds; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limits.Duration(limit), fmt.Errorf(
			"the drag was still going after magnet.max_on_s, %g s; compare the firmware's speeds with the machine file's", limit))
		defer cancel()
	}
	b.magnetOn = len(b.dialect.on) > 0
	if err := b.confirm(ctx, b.dialect.on...); err != nil {
		return err
	}
	if err := b.controller.pause(ctx, limits.Duration(b.config.GrabSeconds)); err != nil {
		return err
	}
	if err := b.follow(ctx, moves); err != nil {
		return err
	}
	if err := b.confirm(ctx, b.dialect.off...); err != nil {
		return err
	}
	b.magnetOn = false
	return nil
}

// confirm sends commands that move nothing, and returns once the firmware has run them.
func (b *backend) confirm(ctx context.Context, commands ...command) error {
	if slices.ContainsFunc(commands, func(c command) bool { return c.exists() && c.reply == nil }) {
		commands = append(slices.Clone(commands), b.dialect.wait)
	}
	_, err := b.controller.send(ctx, commands...)
	return err
}

func (b *backend) follow(ctx context.Context, moves []move) error {
	for i, m := range moves {
		place, err := b.controller.send(ctx, b.dialect.goCommand(b.head, m))
		b.head, b.guessed = m.to, false // after an error it is never used again
		if err == nil && b.queues() && i < len(moves)-1 {
			continue
		}
		if err == nil && b.dialect.wait.exists() {
			place, err = b.awaitRest(ctx, m)
		}
		if err != nil {
			return err
		}
		if place != nil && limits.Distance(*place, m.to) > driver.ArrivedMM+b.dialect.resolutionMM() {
			hint := ""
			if b.untried {
				hint = "; " + distancesHint
			}
			return fmt.Errorf("the controller has the head at %v and not at %v; check the firmware's limits, "+
				"and the units in backend.options%s", *place, m.to, hint)
		}
	}
	return nil
}

// awaitRest asks for the end of a move. A firmware may be deaf until it has answered, so where it has no stop the
// question is held back until the move should be nearly over: until then, a halt switches the magnet off at once.
func (b *backend) awaitRest(ctx context.Context, m move) (*motion.Point, error) {
	if b.magnetOn && !b.dialect.stop.exists() && b.dialect.busy == nil {
		if err := b.controller.pause(ctx, limits.Duration(m.seconds-replySeconds)); err != nil {
			return nil, err
		}
	}
	return b.controller.send(ctx, b.dialect.wait)
}

// queues reports whether a path's moves are sent without waiting at its corners. The firmware must acknowledge each,
// or its buffer could overflow, and be able to drop them all.
func (b *backend) queues() bool {
	d := b.dialect
	return !b.config.StopsAtCorners && d.wait.exists() && d.stop.exists() && d.goTo.reply != nil
}

// allowance returns how many seconds moves and pauses may take.
func allowance(moves []move, pauseSeconds float64) float64 {
	return driver.Slowdown*(seconds(moves)+replySeconds*float64(len(moves))+pauseSeconds) + driver.MarginSeconds
}
