// Package motion is the kit for writing a Lodestone motion backend. A backend knows the controller's millimetres and
// a magnet, and nothing of chess. Implement Backend, and call Serve from main.
package motion

import (
	"context"
	"errors"
	"fmt"
)

// Backend moves one gantry. Its methods are called one at a time, Open first and Close last.
//
// A call blocks until the head is at rest with the magnet off, and ends in one of three ways:
//   - done: it returns nil, which it may do only once the controller has confirmed the position;
//   - refused: it returns an error that wraps ErrRefused, and nothing has moved;
//   - interrupted: it returns any other error. The head and the piece may be anywhere along the path, and the host
//     calls nothing more but Close.
//
// A cancelled context asks for a stop: halt, switch the magnet off and return. An error's text is shown to the user,
// so it should say what happened and what to do.
type Backend interface {
	// Open connects, makes sure the magnet is off, and homes if the Config says so.
	Open(ctx context.Context, config Config) (Info, error)
	// Home runs the homing cycle again, and returns where the head then is.
	Home(ctx context.Context) (Point, error)
	// Travel moves the head in a straight line at full speed, with the magnet off.
	Travel(ctx context.Context, to Point) error
	// Drag switches the magnet on, waits the grab time, follows the path at the drag speed, switches it off and waits
	// the release time. The path has at least two points, and the head is already at the first.
	Drag(ctx context.Context, path []Point) error
	// Close switches the magnet off and lets go of the controller. It is called even after a failed Open, and when
	// the host dies. With Config.Home false, and unless a call was interrupted, it first parks the head at (0, 0).
	Close(ctx context.Context) error
}

// Checker is a Backend that can compare a controller's settings with the machine's, for `lodestone doctor`.
type Checker interface {
	// Check is called in place of Open, and is followed by Close. It moves nothing and changes no setting.
	Check(ctx context.Context, config Config) ([]Finding, error)
}

// Simulator is a Backend that drives no hardware, so that `lodestone plugin test` may move it without asking.
type Simulator interface {
	// Simulated may be called at any time, and must return at once.
	Simulated() bool
}

// ErrRefused marks a call that was turned down before anything moved.
var ErrRefused = errors.New("refused")

// Point is a place in the controller's millimetres.
type Point struct{ X, Y float64 }

// String returns the point as "(x, y)", to a hundredth of a millimetre.
func (p Point) String() string { return fmt.Sprintf("(%.2f, %.2f)", p.X, p.Y) }

// Config is what a backend is told of the machine file.
type Config struct {
	Port    string // a serial device, or tcp://host:port
	Baud    int
	Home    bool              // false: the head stands at (0, 0) when the port is opened
	Options map[string]string // the machine file's [backend.options]

	Min, Max            Point   // the travel: a point outside it is refused
	SpeedMMS            float64 // per axis, with the magnet off
	DragSpeedMMS        float64 // along the path, with a piece
	AccelerationMMS2    float64 // per axis
	JunctionDeviationMM float64

	MagnetOn, MagnetOff []string // the user's commands, a line each
	GrabSeconds         float64
	ReleaseSeconds      float64
	MaxOnSeconds        float64 // the longest that the magnet may stay on

	TimeoutFactor float64 // multiplies every time-out; 1 unless the user raised it
	TimeScale     float64 // for simulators: 1 is real time, 10 is ten times as fast, 0 is instant
}

// Info is what a backend reports once it is open.
type Info struct {
	Controller string // for people, such as "Grbl 1.1h"
	Head       Point
}

// Finding is the result of checking one setting.
type Finding struct {
	Severity Severity
	Message  string // what was found
	Fix      string // what to do about it, unless all is well
}

// Severity says how much a Finding matters.
type Severity int

// The severities.
const (
	Fine    Severity = iota
	Warning          // the board works, but could work better
	Problem          // the board will not work, or not safely
)
