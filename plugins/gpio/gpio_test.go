package gpio

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/sensor"
)

// fakeChip has one closed switch, which joins an input pin to its rail while some output pins are at given levels.
type fakeChip struct {
	request
	when   map[int]int
	input  int
	broken error
	closed bool
}

func (c *fakeChip) Set(levels []int) error {
	c.levels = slices.Clone(levels)
	return c.broken
}

func (c *fakeChip) Get(levels []int) error {
	joined := true
	for pin, level := range c.when {
		joined = joined && c.levels[slices.Index(c.outputs, pin)] == level
	}
	for i, pin := range c.inputs {
		if levels[i] = 0; c.pullUp != (joined && pin == c.input) {
			levels[i] = 1
		}
	}
	return nil
}

func (c *fakeChip) Close() error {
	c.closed = true
	return nil
}

func (c *fakeChip) scanOnce(t *testing.T, slots int, options map[string]string) (reading sensor.Reading, err error) {
	b := &board{claim: func(r request) (pins, error) {
		c.request = r
		return c, nil
	}}
	_, err = b.Configure(sensor.Config{Slots: slots, Options: options})
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = b.Watch(ctx, func(r sensor.Reading) {
		reading = r
		cancel()
	})
	assert.True(t, c.closed)
	return reading, err
}

func with(options map[string]string, key, value string) map[string]string {
	options = maps.Clone(options)
	options[key] = value
	return options
}

var (
	multiplexers = map[string]string{"select": "[1 2 3 4]", "inputs": "[10 11 12 13 14 15]"}
	matrix       = map[string]string{"rows": "[0 1 2 3 4 5 6 7]", "inputs": "10, 11, 12, 13, 14, 15, 16, 17"}
)

func TestEachWayOfWiring(t *testing.T) {
	for name, c := range map[string]struct {
		options     map[string]string
		chip        fakeChip
		slots, want int
	}{
		"multiplexers": {multiplexers, fakeChip{when: map[int]int{1: 1, 2: 1, 3: 0, 4: 0}, input: 15}, 32, 5*16 + 3},
		"multiplexers on one input": {
			with(with(multiplexers, "inputs", "10"), "rows", "[5 6 7 8]"),
			fakeChip{when: map[int]int{1: 0, 2: 0, 3: 0, 4: 1, 6: 0}, input: 10}, 0, 16 + 8,
		},
		"a matrix":             {matrix, fakeChip{when: map[int]int{3: 0}, input: 14}, 0, 3*8 + 4},
		"a matrix driven high": {with(matrix, "active", "high"), fakeChip{when: map[int]int{7: 1}, input: 10}, 0, 7 * 8},
	} {
		reading, err := c.chip.scanOnce(t, c.slots, c.options)
		require.NoError(t, err, name)
		assert.Equal(t, strings.Repeat(".", c.want)+"1"+strings.Repeat(".", 63+c.slots-c.want), string(reading.Inputs), name)
		assert.False(t, reading.Button, name)
	}
}

func TestTheButton(t *testing.T) {
	reading, err := (&fakeChip{input: 21}).scanOnce(t, 0, with(matrix, "button", "21"))
	require.NoError(t, err)
	assert.True(t, reading.Button)
	assert.NotContains(t, string(reading.Inputs), "1")
}

func TestAChipThatFailsIsLetGo(t *testing.T) {
	_, err := (&fakeChip{broken: errors.New("no such device")}).scanOnce(t, 0, matrix)
	assert.EqualError(t, err, "cannot scan the pins of the header: no such device")
}

func TestBadSettings(t *testing.T) {
	for want, options := range map[string]map[string]string{
		"needs inputs":      nil,
		"names pin 3 twice": with(matrix, "button", "3"),
		"reach 48 switches": with(multiplexers, "inputs", "[10 11 12]"),
		"line numbers":      with(matrix, "rows", "[GPIO5]"),
		"the limit is 6":    with(multiplexers, "select", "[1 2 3 4 5 6 7]"),
		`"low" or "high"`:   with(matrix, "active", "true"),
		"the options are":   with(matrix, "columns", "[1]"),
	} {
		_, err := New().Configure(sensor.Config{Options: options})
		assert.ErrorContains(t, err, want)
	}
}
