package gantry

import "lodestone/physical"

// CountDrag notes how often a drag's piece came off the magnet. After repeated slips it lowers and stores the drag
// speed, which holds from the next Open, and returns the slower machine. Otherwise it returns nil.
func (l *Launcher) CountDrag(slips int) *physical.Machine {
	slower, due := l.slips.Count(l.Map, slips)
	if !due || l.Config.Backend.Simulated() || !l.Config.Backend.Sets("speed") {
		return nil
	}
	if err := slower.SaveTuning(l.Home); err != nil {
		l.Log.Error("the lower drag speed cannot be stored", "error", err)
	}
	l.Map = slower
	return slower.Machine
}
