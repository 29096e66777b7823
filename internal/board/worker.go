package board

import (
	"errors"
	"fmt"
	"time"

	"lodestone/internal/safety"
	"lodestone/pathing"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// pauseSeconds is how long a game's last position stays up before the reset.
const pauseSeconds = 2

// course is a plan that is being carried out.
type course struct {
	job   *job
	plan  physical.Plan
	next  int          // of plan.Drags
	aside map[int]bool // the pieces that have made room and are not back yet
}

// work is the one goroutine that moves the gantry. It takes a step at a time, and at most one drag in a step.
func (o *Owner) work() {
	defer close(o.done)
	for over := false; !over; {
		release := o.takeTurn()
		o.mu.Lock()
		changed := o.changed
		step, again := o.nextStep()
		over = step == nil && o.closing
		o.mu.Unlock()

		o.recordAim()
		if step != nil {
			step()
		} else if over {
			o.shutDown()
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
func (o *Owner) nextStep() (step func(), again time.Time) {
	if o.fault() != nil || o.moving.Err() != nil {
		return nil, again
	}
	if c := o.course; c != nil {
		wanted := len(o.queue) > 0 && o.queue[0] == c.job && (!o.closing || c.job.move != nil)
		if wanted || len(c.aside) > 0 {
			return o.drag, again
		}
		o.course = nil
		o.wake()
	}
	if o.closing {
		return nil, again
	}
	if len(o.queue) == 0 {
		if again = o.seatJoiner(); len(o.queue) == 0 && again.IsZero() {
			return o.anticipate()
		}
		return nil, again
	}
	j := o.queue[0]
	switch shown := o.restedAt.Add(o.realTime(pauseSeconds)); {
	case j.byHand:
		return func() { o.recordHandMove(j) }, again
	case o.gantry == nil:
		return o.open, again
	case len(j.visits) > 0:
		to := j.visits[0]
		j.visits = j.visits[1:]
		return func() { o.travel(to) }, again
	case j.pause && time.Now().Before(shown):
		return nil, shown
	}
	return func() { o.plan(j) }, again
}

func (o *Owner) open() {
	o.update(func() { o.link = Connecting })
	gantry, err := o.backend.Open(o.moving)
	if err != nil {
		o.fail(err)
		return
	}
	o.gantry = gantry
	o.update(func() { o.link, o.layout.Head = Connected, gantry.Head() })
}

func (o *Owner) plan(j *job) {
	plan, err := j.client.planner.Plan(o.layout, j.want)
	if err == nil {
		err = safety.Check(o.machine, o.layout, plan.Drags)
	}
	o.update(func() {
		if err != nil || len(plan.Drags) == 0 {
			o.finish(j, plan.StandIns, err)
		} else {
			o.course = &course{job: j, plan: plan, aside: map[int]bool{}}
		}
	})
}

// drag makes the next drag of the course. The journal has it on disk before the magnet comes on.
func (o *Owner) drag() {
	c := o.course
	d := c.plan.Drags[c.next]
	seconds := o.machine.Seconds(o.layout.Head, []physical.Drag{d})
	if !o.travel(d.Path[0]) {
		return
	}
	if err := o.journal.Begin(d.Index, d.To); err != nil {
		o.fail(err)
		return
	}
	o.show(d.Path, &d.Index, o.machine.DragSeconds(d.Path))
	switch err := o.gantry.Drag(o.moving, d.Path); {
	case errors.Is(err, motion.ErrRefused):
		o.fail(errors.Join(err, o.journal.End(d.Index, d.From)))
		return
	case err != nil:
		o.failInDoubt(err, d)
		return
	}
	o.update(func() { o.layout, o.motion = o.layout.After(d), nil })
	if err := o.journal.End(d.Index, d.To); err != nil {
		o.fail(err)
		return
	}
	o.update(func() {
		c.next, c.job.drags, c.job.seconds = c.next+1, c.job.drags+1, c.job.seconds+seconds
		if c.aside[d.Index] = d.Aside; !d.Aside {
			delete(c.aside, d.Index)
		}
		if c.next == len(c.plan.Drags) {
			o.course = nil
			o.finish(c.job, c.plan.StandIns, nil)
		}
	})
}

// travel moves the empty head, and reports whether it arrived.
func (o *Owner) travel(to physical.Point) bool {
	o.show([]physical.Point{o.layout.Head, to}, nil, o.machine.Gantry.TravelSeconds(o.layout.Head, to))
	if err := o.gantry.Travel(o.moving, to); err != nil {
		o.fail(err)
		return false
	}
	o.update(func() { o.layout.Head, o.motion = to, nil })
	return true
}

func (o *Owner) show(path []physical.Point, piece *int, seconds float64) {
	o.update(func() { o.motion = &Motion{Path: path, Piece: piece, Began: time.Now(), Seconds: seconds} })
}

func (o *Owner) recordHandMove(j *job) {
	before := o.layout
	after, standIns, err := pathing.Arrange(o.machine, before, j.want)
	if err != nil {
		o.update(func() { o.finish(j, nil, err) })
		return
	}
	o.update(func() {
		o.layout.Pieces = after.Pieces
		o.announceHandMove(j, before)
	})
	err = o.record()
	o.update(func() { o.finish(j, standIns, nil) })
	if err != nil {
		o.fail(err)
	}
}

// finish takes a job off the queue and reports it.
func (o *Owner) finish(j *job, standIns []physical.Square, err error) {
	if len(o.queue) > 0 && o.queue[0] == j {
		o.queue[0], o.queue = nil, o.queue[1:]
	}
	if o.stuck = nil; err != nil {
		o.stuck = fmt.Errorf("the board stays as it is: %w", err)
		o.announce(j, "error: %v", o.stuck)
		return
	}
	if j.drags > 0 || j.byHand {
		o.restedAt = time.Now()
	}
	o.announceArrival(j, standIns)
}

func (o *Owner) shutDown() {
	o.closeGantry()
	o.journal.Close()
	o.update(func() { o.closed = true })
}

func (o *Owner) closeGantry() {
	if o.gantry != nil {
		if err := o.gantry.Close(); err != nil {
			o.log.Warn("closing the backend", "error", err)
		}
		o.gantry = nil
	}
}
