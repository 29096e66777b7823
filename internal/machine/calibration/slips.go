package calibration

import (
	"math"
	"slices"
)

// So many slips within so many drags lower the drag speed by a step.
const (
	maxSlips        = 3
	withinDrags     = 50
	slowerShare     = 0.8
	slowestSpeedMMS = 25 // at which the cause is surely something else
)

// Slips counts the pieces that come off the magnet in play. Its zero value has seen none.
type Slips struct {
	drags int
	at    []int // the drags that slipped, of those since the last step down
}

// Count notes a drag, and how often its piece came off. If that is once too often, it returns the map with a lower
// drag speed in force.
func (s *Slips) Count(c Map, slips int) (slower Map, due bool) {
	s.drags++
	s.at = slices.DeleteFunc(s.at, func(drag int) bool { return drag <= s.drags-withinDrags })
	s.at = append(s.at, slices.Repeat([]int{s.drags}, slips)...)
	t := c.Tuning
	t.DragSpeedMMS = math.Round(t.DragSpeedMMS * slowerShare)
	if len(s.at) < maxSlips || t.DragSpeedMMS < slowestSpeedMMS {
		return c, false
	}
	s.at = nil
	slower, err := c.With(t)
	return slower, err == nil
}
