// Package header finds the chips behind a Raspberry Pi's pin header. Their numbers change with the model and the
// kernel, and a wrong chip takes every write and reads it back, so they are found by what they call themselves.
package header

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gpioLabels are those of the header's chip on a Pi 5, a Pi 4 and the earlier ones.
var gpioLabels = []string{"pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"}

// internalGPIOLabels begin the labels of chips whose lines work the Pi's own parts, such as its power supply.
var internalGPIOLabels = []string{"gpio-brcmstb", "raspberrypi-exp-gpio"}

type gpioChip struct{ name, label string }

// chooseGPIO returns the chip that is named, or else the header's. A computer that is no Pi gets its first.
func chooseGPIO(name string, chips []gpioChip) (string, error) {
	if i := slices.IndexFunc(chips, func(c gpioChip) bool { return slices.Contains(gpioLabels, c.label) }); i >= 0 && name == "" {
		return chips[i].name, nil
	}
	name = cmp.Or(name, "gpiochip0")
	for _, chip := range chips {
		internal := slices.ContainsFunc(internalGPIOLabels, func(start string) bool { return strings.HasPrefix(chip.label, start) })
		if internal && chip.name == filepath.Base(name) {
			return "", fmt.Errorf("%s is %s, which is not wired to the header: leave chip out, and the header is found", name, chip.label)
		}
	}
	return name, nil
}

// PWMClass is where Linux lists its PWM chips.
const PWMClass = "/sys/class/pwm"

// pwmDevices are told by the end of their address. Each lists the GPIO that its channels come out on.
var pwmDevices = map[string][]int{
	"1f00098000.pwm": {12, 13, 18, 19}, // Pi 5
	"20c000.pwm":     {18, 19},         // the earlier ones, where an overlay can move them to 12 and 13
	"1f0009c000.pwm": nil,              // a Pi 5's fan
	"107d517a80.pwm": nil,              // inside a Pi 5's processor
}

// PWM returns the directory and channel of a PWM output. With no chip it is the header's, or the first on a computer
// that is no Pi. A negative channel is then GPIO18's, which dtoverlay=pwm turns on, and otherwise 0.
func PWM(class, chip string, channel int) (string, int, error) {
	if chip == "" {
		dirs, _ := filepath.Glob(filepath.Join(class, "pwmchip*"))
		for _, dir := range dirs {
			if pins, _ := pwmPins(dir); pins != nil && channel < 0 {
				return dir, slices.Index(pins, 18), nil
			} else if pins != nil {
				return dir, channel, nil
			}
		}
		chip = "pwmchip0"
	}
	if !filepath.IsAbs(chip) {
		chip = filepath.Join(class, chip)
	}
	if pins, known := pwmPins(chip); known && pins == nil {
		return "", 0, fmt.Errorf("%s is not wired to the header: put dtoverlay=pwm in config.txt, and leave chip out", chip)
	}
	return chip, max(channel, 0), nil
}

func pwmPins(dir string) (pins []int, known bool) {
	device, _ := os.Readlink(filepath.Join(dir, "device"))
	for address, pins := range pwmDevices {
		if strings.HasSuffix(device, address) {
			return pins, true
		}
	}
	return nil, false
}
