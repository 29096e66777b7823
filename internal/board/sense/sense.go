// Package sense runs a machine's sensor plugin for the board. It starts the plugin again when that is lost, corrects
// the wiring, and masks failed squares and slots.
package sense

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"lodestone/internal/machine/config"
	"lodestone/internal/machine/wiring"
	"lodestone/plugins/sensor"
	"lodestone/plugins/sensor/host"
)

const maxBacklog = 1024

// ErrNoReading is the state of sensors that have not spoken yet.
var ErrNoReading = errors.New("the sensors have sent no reading yet")

// Update is a change in what is felt. Contacts bounce, and the live coil reads as a piece: nothing is filtered out.
type Update struct {
	At      time.Time
	Reading Reading // knows nothing while Err is set
	Button  bool    // the confirm button has just been pressed
	Err     error   // why nothing can be felt, until the next update
}

// Sensors is a machine's sensors. Its methods may be called from any goroutine.
type Sensors struct {
	home    string
	config  config.Config
	log     *slog.Logger
	updates chan Update
	stop    context.CancelFunc
	stopped chan struct{}
	demands chan demand

	mu     sync.Mutex
	latest Update
	info   sensor.Info
	closed bool
}

// Open starts the sensors of a machine that has some. It neither blocks nor fails: what goes wrong comes as an Update,
// and is tried again until Close.
func Open(home string, c *config.Config, log *slog.Logger) *Sensors {
	sensors := c.Sensors
	return open(home, *c, log, func() (wiring.Wiring, error) { return wiring.Load(home, sensors) })
}

// OpenRaw is Open without the wiring and the masks, for learning them. Input n is square n, and then come the slots.
func OpenRaw(home string, c *config.Config, log *slog.Logger) *Sensors {
	raw := *c
	raw.Sensors.Masked, raw.Sensors.MaskedSlots = nil, nil
	return open(home, raw, log, func() (wiring.Wiring, error) { return wiring.Regular(raw.Sensors.Slots), nil })
}

func open(home string, c config.Config, log *slog.Logger, load func() (wiring.Wiring, error)) *Sensors {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sensors{
		home: home, config: c, log: log, stop: stop, latest: Update{At: time.Now(), Err: ErrNoReading},
		updates: make(chan Update, maxBacklog), stopped: make(chan struct{}), demands: make(chan demand),
	}
	if c.Sensors.Simulated() {
		s.info = sensor.Info{Name: "simulator"}
		close(s.stopped)
	} else {
		go s.run(ctx, load)
	}
	return s
}

// Updates gives every change, in order, to one reader. A reader that falls far behind loses the oldest. The channel is
// never closed.
func (s *Sensors) Updates() <-chan Update { return s.updates }

// Latest returns the last update. Before the first, its Err is ErrNoReading.
func (s *Sensors) Latest() Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

// Info returns what the plugin has said of itself, if anything.
func (s *Sensors) Info() sensor.Info {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.info
}

// Simulate sets what simulated sensors feel. Real ones ignore it.
func (s *Sensors) Simulate(r Reading) {
	if s.config.Sensors.Simulated() {
		s.publish(Update{Reading: r})
	}
}

// Close ends the plugin. Close a motion session that shares it first.
func (s *Sensors) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.stop()
	<-s.stopped
}

// receiver returns what takes the events of one Watch.
func (s *Sensors) receiver(w wiring.Wiring) func(host.Event) {
	var held bool
	return func(e host.Event) {
		switch {
		case e.Info != nil:
			s.mu.Lock()
			s.info = *e.Info
			s.mu.Unlock()
		case e.Reading != nil:
			s.publish(Update{Reading: rewired(e.Reading.Inputs, w), Button: e.Reading.Button && !held})
			held = e.Reading.Button
		default:
			s.fail(e.Unplugged)
		}
	}
}

func rewired(inputs []sensor.Input, w wiring.Wiring) (r Reading) {
	for place, input := range w.Inputs {
		if input == wiring.NoInput {
			continue
		}
		cell := cellOf(inputs[input])
		if w.Inverted {
			cell = swapped(cell, Empty, Occupied)
		}
		if w.ColoursSwapped {
			cell = swapped(cell, White, Black)
		}
		r.SetPlace(place, cell)
	}
	return r
}

func swapped(cell, a, b Cell) Cell {
	switch cell {
	case a:
		return b
	case b:
		return a
	}
	return cell
}

func (s *Sensors) publish(u Update) {
	for _, square := range s.config.Sensors.Masked {
		u.Reading.Squares[square] = Unknown
	}
	for _, slot := range s.config.Sensors.MaskedSlots {
		u.Reading.Slots[slot] = Unknown
	}
	clear(u.Reading.Slots[s.config.Sensors.Slots:])

	s.mu.Lock()
	defer s.mu.Unlock()
	sameError := fmt.Sprint(u.Err) == fmt.Sprint(s.latest.Err)
	if s.closed || sameError && u.Reading == s.latest.Reading && !u.Button {
		return
	}
	if !sameError {
		s.log.Info("sensors", "error", u.Err)
	}
	u.At = time.Now()
	s.latest = u
	if len(s.updates) == maxBacklog {
		select {
		case <-s.updates:
		default:
		}
	}
	s.updates <- u
}
