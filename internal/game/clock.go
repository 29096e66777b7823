package game

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/board"
	"lodestone/physical"
)

// TimeControl is each side's time, and what a move adds to it. The zero value is no clock.
type TimeControl struct{ Base, Increment time.Duration }

var timeControlPattern = regexp.MustCompile(`^(\d{0,4}\.?\d{1,4})(?: ?[+|] ?(\d{0,4}\.?\d{1,4}))?$`)

// ParseTimeControl reads minutes and then seconds of increment, as in "10+5" or "10". No text is no clock.
func ParseTimeControl(text string) (TimeControl, error) {
	if text = strings.TrimSpace(text); text == "" {
		return TimeControl{}, nil
	}
	match := timeControlPattern.FindStringSubmatch(text)
	if match == nil {
		return TimeControl{}, fmt.Errorf("a clock is minutes and seconds of increment, as in 10+5, not %.20q", text)
	}
	minutes, _ := strconv.ParseFloat(match[1], 64)
	seconds, _ := strconv.ParseFloat(match[2], 64) // none is 0
	if minutes == 0 {
		return TimeControl{}, errors.New("a clock needs some time to start with")
	}
	control := TimeControl{time.Duration(minutes * float64(time.Minute)), time.Duration(seconds * float64(time.Second))}
	return control, control.check()
}

func (t TimeControl) check() error {
	if min(t.Base, t.Increment) < 0 || t.Base > 24*time.Hour || t.Increment > time.Hour {
		return errors.New("a clock has at most 1440 minutes, and 3600 seconds of increment")
	}
	return nil
}

// Clock is both sides' time. It runs only while the board is at rest, so nobody pays for the gantry's.
type Clock struct {
	TimeControl
	Left    [2]time.Duration // by colour
	Running bool             // for the side to move
	Held    bool             // after a restart, until somebody moves or resumes

	initial  [2]time.Duration // what Left was before the first ply whose time is noted
	warnedAt [2]time.Duration // by colour: the last of shortTimes that was published
	side     physical.Colour
	since    time.Time
}

func newClock(control TimeControl) Clock {
	left := [2]time.Duration{control.Base, control.Base}
	return Clock{TimeControl: control, Left: left, initial: left}
}

// IsSet reports whether the game is timed.
func (c *Clock) IsSet() bool { return c.Base > 0 }

// read brings Left up to date.
func (c *Clock) read() {
	if c.Running {
		now := time.Now()
		c.Left[c.side] = max(0, c.Left[c.side]-now.Sub(c.since))
		c.since = now
	}
}

// Stop stops whichever side's is running.
func (c *Clock) Stop() {
	c.read()
	c.Running = false
}

// Start runs a side's.
func (c *Clock) Start(side physical.Colour) {
	c.read()
	c.Running, c.side, c.since = true, side, time.Now()
}

// rewindClock sets both clocks to what they were when the position arose.
func (g *Game) rewindClock() {
	g.Clock.Left, g.Clock.warnedAt = g.Clock.initial, [2]time.Duration{}
	for ply, note := range g.notes {
		side := g.mover(ply)
		g.Clock.Left[side] = cmp.Or(note.Left, g.Clock.Left[side])
	}
}

// clockSavePeriod bounds the thinking time that a power cut gives back.
const clockSavePeriod = 10 * time.Second

// shortTimes are the readings at which a side is told that its time is short.
var shortTimes = []time.Duration{time.Minute, 10 * time.Second}

// warnOfTime publishes each of shortTimes once, and returns how long it is until the next, or until the flag falls.
func (t *Table) warnOfTime(side physical.Colour) time.Duration {
	c := &t.Game.Clock
	for _, short := range shortTimes {
		switch {
		case short >= cmp.Or(c.warnedAt[side], c.Base):
		case c.Left[side] > short:
			return c.Left[side] - short
		default:
			c.warnedAt[side] = short
			t.Publish(Event{Kind: TimeShort, Side: side})
		}
	}
	return c.Left[side]
}

func (t *Table) tickClock(status board.Status) time.Time {
	was := t.Game.Clock.Running
	again := t.runClock(t.Ready(status))
	if was != t.Game.Clock.Running {
		t.wake()
	}
	return again
}

// runClock starts or stops the clock, ends the game at a flag's fall, and says when to look again.
func (t *Table) runClock(atRest bool) (again time.Time) {
	g := &t.Game
	if t.Policy().Remote {
		return again
	}
	if !g.Clock.IsSet() || g.Clock.Held || g.Result.Over() || !atRest || t.Policy().Paused {
		g.Clock.Stop()
		return again
	}
	side := g.Moves.Position().Turn()
	g.Clock.Start(side)
	if g.Clock.Left[side] == 0 {
		t.End(g.LossOf(side, FlagFall))
		return again
	}
	if time.Since(t.savedAt) >= clockSavePeriod {
		t.saveGame()
	}
	return time.Now().Add(min(t.warnOfTime(side), clockSavePeriod))
}
