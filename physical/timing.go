package physical

import "math"

// Motion time follows a GRBL 1.1 controller. Each segment has a trapezoid of speed, and a corner is taken at the
// speed that the junction deviation allows:
//
//	speed |    ____        ______
//	      |   /    \__    /      \
//	      |  /        \__/        \
//	      +-start----corner-------end
//
// The controller must always be able to stop within the segments it holds, so many short ones slow it down.
const (
	lookAhead        = 15    // segments that the controller holds
	segmentSeconds   = 0.004 // the least it takes to receive and plan one
	dwellStepSeconds = 0.05  // a dwell is rounded up to this
)

// segment holds speeds squared, in which constant acceleration is linear.
type segment struct{ length, acceleration, cruise2, entry2 float64 }

// TravelSeconds returns the time of a straight move with the magnet off, from rest to rest.
func (g Gantry) TravelSeconds(from, to Point) float64 {
	mm := longerAxis(to.Sub(from)) // the other axis keeps pace
	if mm < 1e-9 {
		return 0
	}
	peak := min(g.SpeedMMS, math.Sqrt(g.AccelerationMMS2*mm), mm/segmentSeconds)
	return mm/peak + peak/g.AccelerationMMS2
}

// PathSeconds returns the time to follow a path from rest to rest, no faster than a speed along it.
func (g Gantry) PathSeconds(path []Point, speedMMS float64) float64 {
	var buffer [32]segment
	segments := g.segments(buffer[:0], path, speedMMS)
	var total, entry2 float64
	for i, s := range segments {
		var leave2 float64
		for j := min(i+lookAhead, len(segments)) - 1; j > i; j-- {
			leave2 = min(segments[j].entry2, leave2+2*segments[j].acceleration*segments[j].length)
		}
		leave2 = min(leave2, entry2+2*s.acceleration*s.length)
		peak2 := min(s.cruise2, s.acceleration*s.length+(entry2+leave2)/2)
		rampsMM := (2*peak2 - entry2 - leave2) / (2 * s.acceleration)
		peak := math.Sqrt(peak2)
		total += (2*peak-math.Sqrt(entry2)-math.Sqrt(leave2))/s.acceleration + (s.length-rampsMM)/peak
		entry2 = leave2
	}
	return total
}

func (g Gantry) segments(segments []segment, path []Point, speedMMS float64) []segment {
	var before Point
	for i := 1; i < len(path); i++ {
		step := path[i].Sub(path[i-1])
		length := step.Length()
		if length < 1e-9 {
			continue
		}
		heading := step.Scale(1 / length)
		share := longerAxis(heading) // the limits hold per axis
		cruise := min(speedMMS, g.SpeedMMS/share, length/segmentSeconds)
		s := segment{length: length, acceleration: g.AccelerationMMS2 / share, cruise2: cruise * cruise}
		if len(segments) > 0 {
			s.entry2 = min(g.cornerSpeed2(before, heading), s.cruise2, segments[len(segments)-1].cruise2)
		}
		segments, before = append(segments, s), heading
	}
	return segments
}

func (g Gantry) cornerSpeed2(before, after Point) float64 {
	const parallel = 0.999999
	cosine := before.Dot(after)
	if cosine > parallel {
		return math.Inf(1)
	}
	if cosine < -parallel {
		return 0
	}
	turn := after.Sub(before)
	halfSine := math.Sqrt((1 + cosine) / 2)
	return g.AccelerationMMS2 * turn.Length() / longerAxis(turn) * g.JunctionDeviationMM * halfSine / (1 - halfSine)
}

func longerAxis(p Point) float64 { return max(math.Abs(p.X), math.Abs(p.Y)) }

// DwellSeconds returns the time that the controller spends on the pauses to grab and to let go.
func (m Magnet) DwellSeconds() (grab, release float64) {
	round := func(seconds float64) float64 {
		return max(0, math.Ceil(seconds/dwellStepSeconds-1e-6)) * dwellStepSeconds
	}
	return round(m.GrabSeconds), round(m.ReleaseSeconds)
}

// DragSeconds returns the time to grab a piece, follow a path and let go.
func (m *Machine) DragSeconds(path []Point) float64 {
	grab, release := m.Magnet.DwellSeconds()
	return grab + m.Gantry.PathSeconds(path, m.Gantry.DragSpeedMMS) + release
}

// Seconds returns the time of a run of drags, with the empty travel from the head's place and between them.
func (m *Machine) Seconds(head Point, drags []Drag) float64 {
	var total float64
	for _, drag := range drags {
		total += m.Gantry.TravelSeconds(head, drag.Path[0]) + m.DragSeconds(drag.Path)
		head = drag.Path[len(drag.Path)-1]
	}
	return total
}
