package sketch

import (
	"context"
	"io"
	"strings"
	"time"

	"lodestone/internal/sys/sleep"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/internal/sensorline"
	"lodestone/plugins/lines"
	"lodestone/plugins/sensor"
)

// NewSensor returns the `lines` sensor, on the port that the backend uses.
func (b *Board) NewSensor() sensor.Sensor { return &sharedSensor{board: b, lines: lines.New()} }

type sharedSensor struct {
	board  *Board
	lines  sensor.Sensor
	config sensor.Config
}

func (s *sharedSensor) Configure(config sensor.Config) (sensor.Info, error) {
	s.config = config
	return s.lines.Configure(config)
}

func (s *sharedSensor) Watch(ctx context.Context, report func(sensor.Reading)) (err error) {
	const backlogLines = 1024
	if err := link.CheckFree(s.config.Port); err != nil {
		return err
	}
	t := &tap{parser: sensorline.Parser{Slots: s.config.Slots}, lines: make(chan string, backlogLines), closed: make(chan struct{})}
	if t.port, err = s.board.join(ctx, s.config.Port, link.Redialer(ctx, s.config.Port, s.config.Baud), false, t.hear); err != nil {
		return err
	}
	defer t.port.leave()
	if ask := strings.TrimSpace(s.config.Options["ask"]); ask != "" {
		t.askFirst(ctx, ask+"\n")
	}
	err = s.lines.Watch(link.WithDialer(ctx, func() (io.ReadWriteCloser, error) { return t, nil }), report)
	if t.port.alive.Err() != nil {
		return context.Cause(t.port.alive)
	}
	return err
}

// tap is the sensor's side of the port.
type tap struct {
	port   *user
	parser sensorline.Parser
	latest string // the last line that told of squares; the port's lock guards it
	lines  chan string
	unread string
	closed chan struct{}
}

// askFirst returns once the first request has gone out. Until then there is no answer to repeat, and the wait for a
// gantry that is homing must not count as the firmware's silence.
func (t *tap) askFirst(ctx context.Context, request string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.port.alive, cancel)()
	if sleep.For(ctx, time.Until(t.port.booted)) != nil {
		return
	}
	select {
	case <-t.port.pollSoon(request):
	case <-ctx.Done():
	}
}

func (t *tap) hear(line string) {
	pressed := false
	understood := t.parser.Parse(line, func(r sensor.Reading) { pressed = pressed || r.Button })
	if understood && !pressed {
		t.latest = line
	}
	if understood || !t.parser.Ready() { // until there is a reading, any line may be worth quoting
		t.pass(line)
	}
}

func (t *tap) pass(line string) {
	select {
	case t.lines <- line:
	default: // nobody is reading any more
	}
}

func (t *tap) Read(bytes []byte) (int, error) {
	if t.unread == "" {
		select {
		case line := <-t.lines:
			t.unread = line + "\n"
		case <-t.port.alive.Done():
			return 0, io.EOF
		case <-t.closed:
			return 0, io.EOF
		}
	}
	count := copy(bytes, t.unread)
	t.unread = t.unread[count:]
	return count, nil
}

// Write asks for a reading. While the gantry is at work the last answer stands: a firmware that prints a long line in
// the middle of a move may stall its motors, or be late for a stop.
func (t *tap) Write(request []byte) (int, error) {
	if sent, err := t.port.poll(string(request)); sent {
		return len(request), err
	}
	t.port.mu.Lock() // so that a newer line cannot come in between
	defer t.port.mu.Unlock()
	if t.latest != "" {
		t.pass(t.latest)
	}
	return len(request), nil
}

func (t *tap) Close() error {
	close(t.closed)
	return nil
}
