//go:build unix

package header

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheHeadersGPIOChipIsFoundByItsLabel(t *testing.T) {
	oldPi5 := []gpioChip{{"gpiochip0", "gpio-brcmstb@107d508500"}, {"gpiochip4", "pinctrl-rp1"}, {"gpiochip5", "mcp23017"}}
	for _, c := range []struct {
		chips       []gpioChip
		given, want string
	}{
		{oldPi5, "", "gpiochip4"},
		{oldPi5, "gpiochip5", "gpiochip5"},
		{oldPi5, "/dev/gpiochip0", "not wired to the header"},
		{oldPi5[:1], "", "not wired to the header"},
		{[]gpioChip{{"gpiochip0", "raspberrypi-exp-gpio"}, {"gpiochip1", "pinctrl-bcm2711"}}, "", "gpiochip1"},
		{[]gpioChip{{"gpiochip0", "1c20800.pinctrl"}}, "", "gpiochip0"},
	} {
		assert.Contains(t, fmt.Sprint(chooseGPIO(c.given, c.chips)), c.want)
	}
}

func TestTheHeadersPWMChipIsFoundByItsDevice(t *testing.T) {
	oldPi5 := map[string]string{"pwmchip0": "107d517a80.pwm", "pwmchip2": "1f00098000.pwm", "pwmchip6": "1f0009c000.pwm"}
	for _, c := range []struct {
		devices map[string]string
		chip    string
		channel int
		want    string
	}{
		{oldPi5, "", -1, "pwmchip2 2"},
		{oldPi5, "", 0, "pwmchip2 0"},
		{oldPi5, "pwmchip2", -1, "pwmchip2 0"},
		{oldPi5, "pwmchip0", 0, "not wired to the header"},
		{map[string]string{"pwmchip0": "1f0009c000.pwm"}, "", -1, "dtoverlay=pwm"},
		{map[string]string{"pwmchip0": "pwm_gpio@4", "pwmchip1": "fe20c000.pwm"}, "", -1, "pwmchip1 0"},
		{map[string]string{"pwmchip0": "1c21400.pwm"}, "", -1, "pwmchip0 0"},
	} {
		class := t.TempDir()
		for chip, device := range c.devices {
			require.NoError(t, os.Mkdir(filepath.Join(class, chip), 0o700))
			require.NoError(t, os.Symlink("../../../"+device, filepath.Join(class, chip, "device")))
		}
		assert.Contains(t, fmt.Sprintln(PWM(class, c.chip, c.channel)), c.want)
	}
}
