package gpio

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/warthog618/go-gpiocdev"

	"lodestone/plugins/internal/header"
)

// device is lines of the GPIO character device. The kernel frees them when the process ends.
type device struct{ outputs, inputs *gpiocdev.Lines }

func claim(r request) (pins, error) {
	chip, err := header.GPIO(r.chip)
	if err != nil {
		return nil, fmt.Errorf("sensors.options: %w", err)
	}
	consumer, bias := gpiocdev.WithConsumer("lodestone"), gpiocdev.WithPullDown
	if r.pullUp {
		bias = gpiocdev.WithPullUp
	}
	inputs, err := gpiocdev.RequestLines(chip, r.inputs, consumer, gpiocdev.AsInput, bias)
	if err != nil {
		return nil, unclaimed(chip, r.inputs, err)
	}
	outputs, err := gpiocdev.RequestLines(chip, r.outputs, consumer, gpiocdev.AsOutput(r.levels...))
	if err != nil {
		_ = inputs.Close()
		return nil, unclaimed(chip, r.outputs, err)
	}
	return device{outputs, inputs}, nil
}

func unclaimed(chip string, lines []int, err error) error {
	advice := "check sensors.options against what `gpioinfo` lists"
	switch {
	case errors.Is(err, fs.ErrPermission):
		advice = "join the group that owns the chip, often gpio, and log in again"
	case errors.Is(err, syscall.EBUSY):
		advice = "another program or a kernel driver has one of them, which `gpioinfo` names"
	}
	return fmt.Errorf("cannot claim pins %v of %s (%w); %s", lines, chip, err, advice)
}

func (d device) Set(levels []int) error { return d.outputs.SetValues(levels) }
func (d device) Get(levels []int) error { return d.inputs.Values(levels) }
func (d device) Close() error           { return errors.Join(d.outputs.Close(), d.inputs.Close()) }
