package sketch

// Test doubles, on a virtual clock. patzer does what the sketch of jes/autopatzer did when it was run.

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"lodestone/plugins/motion"
)

type firmware struct {
	t        *testing.T
	run      func(f *firmware, words []string) // is called with the lock held
	greeting string                            // if set, opening the port restarts the firmware

	mu       sync.Mutex
	out      chan string
	opens    int
	heard    []string
	magnet   bool
	switched time.Time
	head     func(seconds float64) motion.Point // since the move began
	began    time.Time
	ends     time.Time
	arrival  *time.Timer

	// Faults.
	deaf, unplugged bool
	slowdown        float64
	instead         map[string]string // a reply, by the command's first word
}

func (f *firmware) with(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *firmware) dial() (io.ReadWriteCloser, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unplugged {
		return nil, io.ErrClosedPipe
	}
	near, far := net.Pipe()
	f.hangUp()
	out, in := make(chan string, 1024), make(chan string, 1024)
	f.out, f.opens = out, f.opens+1
	if f.greeting != "" {
		f.restart()
	}
	go func() {
		defer far.Close()
		for line := range out {
			_, _ = io.WriteString(far, line+"\r\n")
		}
	}()
	go func() {
		defer close(in)
		for lines := bufio.NewScanner(far); lines.Scan(); {
			in <- lines.Text()
		}
	}()
	go func() {
		for line := range in {
			f.with(func() { f.receive(line) })
		}
	}()
	return near, nil
}

func (f *firmware) receive(line string) {
	f.heard = append(f.heard, line)
	words := strings.Fields(line)
	if len(words) == 0 {
		f.t.Error("an empty line makes autopatzer read a null pointer")
	} else if reply, ok := f.instead[words[0]]; ok {
		f.say(reply)
	} else if !f.deaf {
		f.run(f, words)
	}
}

func (f *firmware) hangUp() {
	if f.out != nil {
		close(f.out)
	}
	f.out = nil
}

func (f *firmware) say(line string) {
	if f.out != nil {
		f.out <- line
	}
}

func (f *firmware) restart() {
	f.stop()
	f.head, f.deaf = nil, false
	f.switchMagnet(false)
	f.say(f.greeting)
}

func (f *firmware) switchMagnet(on bool) {
	if on != f.magnet {
		f.magnet, f.switched = on, time.Now()
	}
}

func (f *firmware) at() motion.Point {
	if f.head == nil {
		return motion.Point{}
	}
	return f.head(time.Since(f.began).Seconds() / max(1, f.slowdown))
}

func (f *firmware) moving() bool { return time.Now().Before(f.ends) }

func (f *firmware) stop() {
	if f.arrival != nil {
		f.arrival.Stop()
	}
	at := f.at()
	f.head, f.ends = func(float64) motion.Point { return at }, time.Now()
}

// ramp returns how far an axis has come after a time, and the time of its whole move.
func ramp(mm, speed, acceleration, t float64) (float64, float64) {
	length := math.Abs(mm)
	if length == 0 {
		return 0, 0
	}
	peak := min(speed, math.Sqrt(acceleration*length))
	rise, whole := peak/acceleration, length/peak+peak/acceleration
	t = min(t, whole)
	up, down := min(t, rise), max(0, t-whole+rise)
	return math.Copysign(acceleration*(up*up-down*down)/2+peak*(t-up), mm), whole
}

func (f *firmware) start(seconds float64, head func(float64) motion.Point) {
	f.head, f.began = head, time.Now()
	f.ends = f.began.Add(time.Duration(seconds * max(1, f.slowdown) * float64(time.Second)))
}

func (f *firmware) goStraight(to motion.Point, speed, acceleration float64) {
	from := f.at()
	length := math.Hypot(to.X-from.X, to.Y-from.Y) + 1e-9
	_, seconds := ramp(length, speed, acceleration, 0)
	f.start(seconds, func(t float64) motion.Point {
		mm, _ := ramp(length, speed, acceleration, t)
		return motion.Point{X: from.X + (to.X-from.X)*mm/length, Y: from.Y + (to.Y-from.Y)*mm/length}
	})
}

// block reads no command until the head is at rest.
func (f *firmware) block() {
	wait := time.Until(f.ends)
	f.mu.Unlock()
	time.Sleep(wait)
	f.mu.Lock()
}

func numbers(words []string) (n []float64) {
	for _, word := range words[1:] {
		value, _ := strconv.ParseFloat(word, 64)
		n = append(n, value)
	}
	return n
}

// patzer acknowledges nothing and has no stop. Its axes run by themselves, a new goto replaces the last, it is deaf
// during wait and home, and its live coil reads as a piece.
func patzer(f *firmware, words []string) {
	const squareMM = 48
	switch n := numbers(words); words[0] {
	case "goto":
		if min(n[0], n[1]) < 0 || max(n[0], n[1]) > 9 {
			f.say("error: X must be from 0 to 9")
			return
		}
		from, speed, acceleration := f.at(), 400.0, 2000.0
		if f.magnet {
			speed, acceleration = 300, 600
			f.say("piecedown e4")
			f.say("pieceup e4")
		}
		dx, dy := n[1]*squareMM-from.X, n[0]*squareMM-from.Y
		_, seconds := ramp(max(math.Abs(dx), math.Abs(dy)), speed, acceleration, 0)
		f.start(seconds, func(t float64) motion.Point {
			x, _ := ramp(dx, speed, acceleration, t)
			y, _ := ramp(dy, speed, acceleration, t)
			return motion.Point{X: from.X + x, Y: from.Y + y}
		})
	case "wait":
		f.block()
		f.say("waited")
	case "home":
		f.start(2.7, func(float64) motion.Point { return motion.Point{Y: -squareMM / 10.0} })
		f.block()
	case "grab", "release":
		f.switchMagnet(words[0] == "grab")
	case "scan":
		f.say("occupied: a1 h8")
	}
}

// example speaks as examples/firmware does, but trusts the host to send no move after a stop.
func example(f *firmware, words []string) {
	switch n := numbers(words); words[0] {
	case "go":
		f.goStraight(motion.Point{X: n[0], Y: n[1]}, n[2], n[3])
		f.arrival = time.AfterFunc(time.Until(f.ends), func() {
			f.with(func() { f.say(fmt.Sprintf("at %.2f %.2f", n[0], n[1])) })
		})
	case "home":
		f.head = nil
		f.say("at 0.00 0.00")
	case "zero":
		f.head = nil
		f.say("ok")
	case "on", "off":
		f.switchMagnet(words[0] == "on")
		f.say("ok")
	case "!":
		f.stop()
		f.switchMagnet(false)
		f.say("stopped")
	}
}

// polled answers every command with the same word, and has to be asked whether it is still moving.
func polled(f *firmware, words []string) {
	switch n := numbers(words); {
	case words[0] == "S" && f.moving():
		f.say("BUSY")
		return
	case words[0] == "M":
		f.goStraight(motion.Point{X: n[0] / 10, Y: n[1] / -10}, 150, 700)
	case words[0] == "X":
		f.stop()
	case words[0] == "on", words[0] == "off":
		f.switchMagnet(words[0] == "on")
	}
	f.say("OK")
}

// ghost moves by so much, and is deaf until it has arrived and said so. It has no other command.
func ghost(f *firmware, words []string) {
	var by motion.Point
	if _, err := fmt.Sscanf(strings.Join(words, " "), "G00 X%f Y%f", &by.X, &by.Y); err != nil || by == (motion.Point{}) {
		f.t.Errorf("its own host never sends %q", words)
	}
	f.goStraight(motion.Point{X: f.at().X + by.X, Y: f.at().Y + by.Y}, 150, 700)
	f.block()
	f.say("ok")
}
