package board

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board/belief"
)

// pauseSeconds is how long a game's last position stays up before the reset.
const pauseSeconds = 2

// work is the one goroutine that moves the gantry. It takes a step at a time, and at most one drag in a step.
func (b *Board) work() {
	defer close(b.done)
	for over := false; !over; {
		release := b.betweenSteps()
		b.mu.Lock()
		changed := b.changed
		step, again := b.nextStep()
		over = step == nil && b.closing && again.IsZero()
		b.mu.Unlock()

		b.recordAim()
		if step != nil {
			step()
		} else if over {
			b.shutDown()
		}
		release()
		if step == nil && !over {
			sleep(changed, again)
		}
	}
}

func sleep(changed <-chan struct{}, until time.Time) {
	var alarm <-chan time.Time
	if !until.IsZero() {
		alarm = time.After(time.Until(until))
	}
	select {
	case <-changed:
	case <-alarm:
	}
}

// nextStep chooses what to do, under the lock; the step itself runs without it. With nothing to do it says when to
// ask again, if that is not at the next change.
func (b *Board) nextStep() (step func(), again time.Time) {
	if b.options.Passive {
		return nil, again
	}
	if !b.fault.Halted && b.haltMark.IsSet() { // by a halt that could not reach this process
		b.fault.Halted = true
		b.cancel()
		b.raise(Halt, nil)
		go func() { _ = b.Halt() }()
		return func() {}, again
	}
	if b.tidyIsDue() && !b.dormant() && b.stopping == 0 {
		j := b.queue[0]
		return func() { b.recordTidying(j) }, again
	}
	if j := b.dueHandMove(); j != nil {
		return func() { b.recordHandMove(j) }, again
	}
	for _, next := range []func() (func(), time.Time){b.nextProbe, b.nextTakeover, b.nextLateFind, b.nextEvidence, b.nextMotion} {
		step, due := next()
		if step != nil {
			return step, due
		} else if !due.IsZero() && (again.IsZero() || due.Before(again)) {
			again = due
		}
	}
	return nil, again
}

func (b *Board) nextMotion() (step func(), again time.Time) {
	if b.fault.Stands() || b.moving.Err() != nil {
		return nil, again
	}
	if c := b.course; c != nil {
		wanted := len(b.queue) > 0 && b.queue[0] == c.job && (!b.closing || c.job.Move)
		if wanted || len(c.aside) > 0 {
			return b.whenReady(b.drag)
		}
		b.course = nil
		b.wake()
	}
	switch {
	case b.closing:
		return nil, again
	case len(b.queue) > 0:
		return b.nextOfJob(b.queue[0])
	case b.gantry != nil:
		return b.anticipate()
	}
	return nil, again
}

func (b *Board) nextOfJob(j *job) (step func(), again time.Time) {
	if j.pointsAt != nil && j.Want != b.reached { // the job before it was dropped, or given up
		j.pointsAt, j.Yields = nil, false
	}
	switch pauseEnd := b.restedAt.Add(b.RealTime(pauseSeconds)); {
	case b.mayHaveBeenTidied(j):
		return func() { b.update(func() { b.raise(Unwatched, nil) }) }, again
	case b.gantry == nil, b.outpaced:
		return b.open, again
	case len(j.Visits) > 0:
		to := j.Visits[0]
		j.Visits = j.Visits[1:]
		return func() { b.travel(to) }, again
	case j.pause && time.Now().Before(pauseEnd):
		return nil, pauseEnd
	}
	// With nothing to drag there is nothing to wait for, and a person may have begun to move.
	if b.shown() == b.target(j, b.belief) && j.drags == 0 && j.pointsAt == nil && b.allInPlace() && b.kindChecks(j) == nil {
		return func() { b.update(func() { b.finish(j) }) }, again
	}
	return b.whenReady(func() { b.plan(j) })
}

func (b *Board) open() {
	if b.outpaced = false; b.gantry != nil {
		if b.closeGantry(b.moving); b.backend.HeadLost() {
			b.fail(BackendFailed, errors.New("the head was not parked"))
			return
		}
	}
	b.update(func() { b.link, b.probe.wanted = Connecting, false })
	opened, err := b.backend.Open(b.moving)
	if err != nil {
		b.update(func() { b.link = Disconnected })
		b.fail(BackendFailed, err)
		b.update(func() { b.probe = probe{wanted: true} }) // to tell a missing controller from one that could not home
		return
	}
	b.gantry = opened
	b.update(func() { b.link, b.belief.Guess.Head, b.fault.MagnetOn = Connected, opened.Head(), false })
}

// finish takes a job that is done off the queue, and reports it with each pawn that has begun to stand in.
func (b *Board) finish(j *job) {
	before := b.standIns()
	if j.Want != b.reached {
		b.belief = b.given(belief.Reached{Placement: j.Want, Move: j.Move})
	}
	b.belief, b.queue, b.reached, b.stuck = b.given(belief.Paused{}), b.queue.without(j), j.Want, nil
	b.refilled, b.sensing.blockedAt = nil, time.Time{}
	if j.drags > 0 || j.HandFrom != nil {
		b.restedAt, b.attendedAt = time.Now(), time.Now()
	}
	switch {
	case j.HandFrom != nil:
	case j.Move:
		b.report(j, Event{Kind: Carried, Drags: j.drags, Seconds: j.seconds})
	case j.drags > 0:
		b.putAway, before = nil, nil
		b.report(j, Event{Kind: Arranged, Drags: j.drags, Seconds: j.seconds})
	}
	b.reportStandIns(j, before)
}

func (b *Board) giveUp(j *job, err error) {
	b.belief, b.queue, b.stuck = b.given(belief.Paused{}), b.queue.without(j), fmt.Errorf("the board stays as it is: %w", err)
	b.report(j, Event{Kind: Stuck, Err: b.stuck})
}

// shutDown parks the head unless the board is halted, and a halt can still overtake that.
func (b *Board) shutDown() {
	var parking context.Context
	b.update(func() {
		if !b.fault.Halted {
			b.allowMotion()
		}
		parking = b.moving
	})
	b.closeGantry(parking)
	b.journal.Close()
	b.update(func() {
		b.course = nil
		b.raise(Closed, nil)
	})
}
