package gpio

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/plugins/sensor"
)

const (
	maxSelects = 6
	maxPins    = 64 // that the kernel takes in one request
)

// layout is [sensors.options], checked.
type layout struct {
	chip                          string // empty for the header's
	selects, rows, inputs, button []int
	active                        int // the level of a closed switch
	pollPeriod, settle            time.Duration
	count                         int // of the squares and slots
}

func (l layout) capacity() int { return max(1, len(l.rows)) * len(l.inputs) << len(l.selects) }

func parseLayout(config sensor.Config) (layout, error) {
	l := layout{pollPeriod: 20 * time.Millisecond, settle: 10 * time.Microsecond, count: sensor.Squares + config.Slots}
	for _, key := range slices.Sorted(maps.Keys(config.Options)) {
		if err := l.set(key, config.Options[key]); err != nil {
			return l, fmt.Errorf("sensors.options.%s is %.40q: %w", key, config.Options[key], err)
		}
	}
	all := slices.Concat(l.selects, l.rows, l.inputs, l.button)
	for i, pin := range all {
		if slices.Contains(all[:i], pin) {
			return l, fmt.Errorf("sensors.options names pin %d twice", pin)
		}
	}
	switch {
	case len(l.inputs) == 0 || len(l.selects)+len(l.rows) == 0:
		return l, errors.New("sensors.options needs inputs, and either select (multiplexers) or rows (a diode matrix)")
	case l.capacity() < l.count:
		return l, fmt.Errorf("the pins in sensors.options reach %d switches, and the squares and slots need %d", l.capacity(), l.count)
	}
	return l, nil
}

func (l *layout) set(key, value string) (err error) {
	var n int
	switch key {
	case "chip":
		l.chip = strings.TrimSpace(value)
	case "select":
		l.selects, err = parsePins(value, maxSelects)
	case "rows":
		l.rows, err = parsePins(value, maxPins-maxSelects)
	case "inputs":
		l.inputs, err = parsePins(value, maxPins-1)
	case "button":
		l.button, err = parsePins(value, 1)
	case "active":
		if l.active = slices.Index([]string{"low", "high"}, value); l.active < 0 {
			err = errors.New(`it must be "low" or "high"`)
		}
	case "poll_ms":
		n, err = parseWhole(value, 1, 1000)
		l.pollPeriod = time.Duration(n) * time.Millisecond
	case "settle_us":
		n, err = parseWhole(value, 0, 10_000)
		l.settle = time.Duration(n) * time.Microsecond
	default:
		err = errors.New("the options are chip, select, rows, inputs, button, active, poll_ms and settle_us")
	}
	return err
}

func parsePins(list string, maxCount int) (pins []int, err error) {
	for _, field := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("[], ", r) }) {
		pin, err := parseWhole(field, 0, 1023)
		if err != nil {
			return nil, errors.New("pins are the chip's line numbers, as in [5, 6, 13]")
		}
		pins = append(pins, pin)
	}
	if len(pins) > maxCount {
		return nil, fmt.Errorf("it has too many pins: the limit is %d", maxCount)
	}
	return pins, nil
}

func parseWhole(text string, low, high int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, fmt.Errorf("it must be a whole number from %d to %d", low, high)
	}
	return n, nil
}
