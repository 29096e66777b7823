// Package lines is the sensor for a board that reports its squares as lines of text, on a serial port or TCP.
package lines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"lodestone/plugins/internal/link"
	"lodestone/plugins/internal/sensorline"
	"lodestone/plugins/sensor"
)

const (
	defaultPollPeriod = 50 * time.Millisecond
	askAgainAfter     = time.Second // the request or its answer was torn
	maxUnanswered     = 4
	// bootChatterTime is how long a board may print other things before its first reading, without a complaint.
	bootChatterTime = 7 * time.Second
	bannerTime      = 2 * time.Second // from a banner to the first reading
)

type board struct {
	config     sensor.Config
	ask        string        // the line that asks for a reading, if the board needs one
	pollPeriod time.Duration // from an answer to the next request; 0 asks only on connecting
}

// New returns the sensor.
func New() sensor.Sensor { return &board{} }

func (b *board) Configure(config sensor.Config) (sensor.Info, error) {
	*b = board{config: config, pollPeriod: defaultPollPeriod}
	for key, value := range config.Options {
		switch key {
		case "ask":
			b.ask = strings.TrimSpace(value)
		case "poll_ms":
			ms, err := strconv.Atoi(value)
			if err != nil || ms < 0 || ms > 60_000 {
				return sensor.Info{}, fmt.Errorf("sensors.options.poll_ms is %.20q: it must be a whole number from 0 to 60000", value)
			}
			b.pollPeriod = time.Duration(ms) * time.Millisecond
		default:
			return sensor.Info{}, fmt.Errorf("sensors.options.%s is unknown: the options are ask and poll_ms", key)
		}
	}
	switch {
	case config.Port == "":
		return sensor.Info{}, errors.New("the machine file has no sensors.port; `lodestone ports` lists the serial ports")
	case b.ask == "" && config.Options["poll_ms"] != "":
		return sensor.Info{}, errors.New("sensors.options.poll_ms needs sensors.options.ask, the line to send")
	}
	return sensor.Info{Name: "text on " + config.Port, Tells: sensor.Piece, Button: true}, nil
}

func (b *board) Watch(ctx context.Context, report func(sensor.Reading)) error {
	if err := link.CheckFree(b.config.Port); err != nil {
		return err
	}
	port, err := link.Redialer(ctx, b.config.Port, b.config.Baud)(ctx)
	if err == nil {
		defer port.Close()
		err = b.listen(ctx, port, report)
	}
	return errors.New(sensorWords.Replace(err.Error()))
}

// sensorWords turns the link's advice about a motion controller into advice about this board.
var sensorWords = strings.NewReplacer("backend.", "sensors.", "the controller", "the sensor board")

func (b *board) listen(ctx context.Context, port *link.Link, report func(sensor.Reading)) error {
	const never = 24 * time.Hour
	parser := sensorline.Parser{Slots: b.config.Slots}
	ask, pollPeriod, unanswered, askedBeforeDots := b.ask, b.pollPeriod, 0, maxUnanswered
	nextAsk := time.Now().Add(port.BootTime)
	// The port stays open through a complaint, as opening it again would restart a board that is only slow to start.
	complainAt, unread := time.Now().Add(bootChatterTime), ""
	for {
		complaining := !parser.Ready() && complainAt.Before(nextAsk)
		deadline := nextAsk
		if complaining {
			deadline = complainAt
		}
		line, err := port.Read(ctx, deadline)
		if !parser.Ready() && b.allDots(line) {
			if ask != "" && unanswered <= askedBeforeDots { // they are an answer only if another request brings them again
				askedBeforeDots = cmp.Or(unanswered, askedBeforeDots) // those before any request answer nothing
				continue
			}
			line, err = b.pastBanner(ctx, port, line)
		}
		var stray error
		quiet := errors.Is(err, link.ErrQuiet)
		if quiet && !parser.Ready() {
			stray = unreadable(unread, port.Unended())
		}
		switch {
		case quiet && complaining:
			if stray != nil {
				sensor.Complain(ctx, stray)
			}
			complainAt = time.Now().Add(bootChatterTime)
		case quiet && unanswered == maxUnanswered && stray != nil:
			return fmt.Errorf("there is no reading for %q: %w", ask, stray)
		case quiet && (ask == "" || pollPeriod == 0 && parser.Ready()):
			nextAsk = time.Now().Add(never)
		case quiet && unanswered == maxUnanswered:
			return fmt.Errorf("the sensor board gives no reading for %q; check sensors.options.ask and sensors.baud", ask)
		case quiet:
			if err := port.Write(ask + "\n"); err != nil {
				return err
			}
			unanswered++
			nextAsk = time.Now().Add(askAgainAfter)
		case err != nil:
			return err
		case !parser.Parse(line, report):
			unread = likelierReading(unread, line)
		case parser.Ready() && unanswered > 0:
			unanswered, nextAsk = 0, time.Now().Add(pollPeriod)
		case !parser.Ready() && ask == "" && strings.HasPrefix(line, "piece"):
			// A board that reports single squares lists them all on this request.
			ask, pollPeriod, nextAsk = "scan", 0, time.Now()
		}
	}
}

// allDots reports whether a line may be an empty board, or as well a banner or a progress bar.
func (b *board) allDots(line string) bool {
	return strings.Count(line, ".") == sensor.Squares+b.config.Slots
}

// pastBanner returns the reading that soon follows a line of dots. If none does, the dots were the reading.
func (b *board) pastBanner(ctx context.Context, port *link.Link, dots string) (string, error) {
	trial := sensorline.Parser{Slots: b.config.Slots}
	for deadline := time.Now().Add(bannerTime); ; {
		line, err := port.Read(ctx, deadline)
		if errors.Is(err, link.ErrQuiet) {
			return dots, nil
		}
		if err != nil || !b.allDots(line) && trial.Parse(line, func(sensor.Reading) {}) {
			return line, err
		}
	}
}

// likelierReading returns the line with more digits, which is more worth quoting than a greeting.
func likelierReading(earlier, later string) string {
	digits := func(line string) (count int) {
		for _, digit := range "0123456789" {
			count += strings.Count(line, string(digit))
		}
		return count
	}
	if digits(earlier) > digits(later) {
		return earlier
	}
	return later
}

// unreadable quotes a line or some text with no line end, whichever is more like a reading. With neither it returns nil.
func unreadable(line, unended string) error {
	switch {
	case line == "" && unended == "":
		return nil
	case line != "" && likelierReading(unended, line) == line:
		return fmt.Errorf("the sensor board sent %.100q, which is not a reading such as ffff00000000ffff; "+
			"check sensors.baud and sensors.slots", line)
	}
	return fmt.Errorf("the sensor board sent %.100q with no line end; check sensors.baud, and that it ends each reading with one", unended)
}
