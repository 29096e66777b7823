package testrig

import (
	"io"
	"math"
	"math/rand/v2"
	"net"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/physical"
)

// SensorOptions describes reed switches under the rig's table.
type SensorOptions struct {
	Slots    int           // the first so many slots have a switch too
	Wiring   []int         // the input of each square and then each slot, if they are not in order
	Inverted bool          // a piece reads as 0
	Scan     time.Duration // 5 ms unless given
}

// Sensors is a board that speaks to the lines plugin: a reading on connecting, and another at each change.
// The live coil reads as a piece.
type Sensors struct {
	Port string // for sensors.port

	rig     *Rig
	options SensorOptions
	// Under the rig's lock:
	stuck     map[physical.Square]bool
	presses   int
	unplugged bool
}

// ListenSensors puts switches under the table, on a port of their own on the loopback interface.
func (r *Rig) ListenSensors(options SensorOptions) *Sensors {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = listener.Close() })
	if options.Scan == 0 {
		options.Scan = 5 * time.Millisecond
	}
	s := &Sensors{Port: "tcp://" + listener.Addr().String(), rig: r, options: options, stuck: map[physical.Square]bool{}}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return s
}

func (s *Sensors) serve(conn net.Conn) {
	defer conn.Close()
	for last := ""; s.rig.t.Context().Err() == nil; time.Sleep(s.options.Scan) {
		var text string
		var unplugged bool
		s.rig.locked(func() {
			unplugged = s.unplugged
			if line := s.scan(); line != last {
				text, last = line, line
			}
			for ; s.presses > 0; s.presses-- {
				text += "button\r\n"
			}
		})
		if unplugged {
			return
		}
		if _, err := io.WriteString(conn, text); err != nil {
			return
		}
	}
}

func (s *Sensors) scan() string {
	m, table := s.rig.options.Machine, &s.rig.table
	var places []physical.Point
	for square := range physical.Squares {
		places = append(places, m.Centre(square))
	}
	places = append(places, m.Slots[:s.options.Slots]...)
	line := make([]byte, len(places))
	for i, at := range places {
		closed := table.closed(i, at)
		if stuck, ok := s.stuck[physical.Square(i)]; ok {
			closed = stuck
		}
		input := i
		if s.options.Wiring != nil {
			input = s.options.Wiring[i]
		}
		if line[input] = '0'; closed != s.options.Inverted {
			line[input] = '1'
		}
	}
	return string(line) + "\r\n"
}

// Stick makes a square's switch fail, closed or open.
func (s *Sensors) Stick(square physical.Square, closed bool) {
	s.rig.locked(func() { s.stuck[square] = closed })
}

// Press presses the confirm button.
func (s *Sensors) Press() { s.rig.locked(func() { s.presses++ }) }

// Unplug drops every connection until it is called with false.
func (s *Sensors) Unplug(unplugged bool) { s.rig.locked(func() { s.unplugged = unplugged }) }

// Hand is a person, who puts pieces down off centre by up to the machine's hand error. It is for one goroutine.
type Hand struct {
	rig    *Rig
	random *rand.Rand
}

// Hand returns a person whose errors follow from a seed.
func (r *Rig) Hand(seed uint64) *Hand { return &Hand{r, rand.New(rand.NewPCG(seed, 0))} }

// Lift takes the piece on a square off the table, and returns its index.
func (h *Hand) Lift(square physical.Square) int {
	return h.LiftAt(h.rig.options.Machine.Centre(square))
}

// LiftAt takes the piece that is nearest to a point, within half a square.
func (h *Hand) LiftAt(at physical.Point) int {
	h.rig.t.Helper()
	piece, nearestMM := -1, h.rig.options.Machine.SquareMM/2
	for i, p := range h.rig.State().Pieces {
		if mm := p.At.Distance(at); mm <= nearestMM {
			piece, nearestMM = i, mm
		}
	}
	require.NotEqual(h.rig.t, -1, piece, "no piece to lift at %v", at)
	h.rig.Place(piece, physical.OffTable)
	return piece
}

// Put sets a piece down on a square.
func (h *Hand) Put(piece int, square physical.Square) {
	h.PutAt(piece, h.rig.options.Machine.Centre(square))
}

// PutAt sets a piece down near a point.
func (h *Hand) PutAt(piece int, at physical.Point) {
	sin, cos := math.Sincos(2 * math.Pi * h.random.Float64())
	errorMM := h.rig.options.Machine.HandErrorMM * math.Sqrt(h.random.Float64())
	h.rig.Place(piece, at.Add(physical.Point{X: cos, Y: sin}.Scale(errorMM)))
}

// Drop makes the magnet lose its piece once it has gone some way into the next drag. At 0 the piece stays behind.
// Further calls are for the drags after that.
func (r *Rig) Drop(afterMM float64) {
	r.locked(func() { r.grip.planned = append(r.grip.planned, afterMM) })
}

// grip is how far the magnet will carry its pieces.
type grip struct {
	planned []float64
	leftMM  float64
}

func (g *grip) begin() {
	g.leftMM = math.Inf(1)
	if len(g.planned) > 0 {
		g.leftMM, g.planned = g.planned[0], g.planned[1:]
	}
}

// slips reports whether the magnet loses its piece within a step, and if so leaves the piece where it is.
func (t *table) slips(stepMM float64) bool {
	if t.grip.leftMM -= stepMM; t.grip.leftMM >= 0 {
		return false
	}
	t.loose[t.caught], t.caught = true, -1
	return true
}
