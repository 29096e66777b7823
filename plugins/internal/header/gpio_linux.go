package header

import (
	"errors"
	"fmt"

	"github.com/warthog618/go-gpiocdev"
)

// GPIO returns the name of the GPIO chip to use. With no name given it is the header's.
func GPIO(name string) (string, error) {
	var chips []gpioChip
	for _, device := range gpiocdev.Chips() {
		chip, err := gpiocdev.NewChip(device)
		switch {
		case err == nil:
			chips = append(chips, gpioChip{device, chip.Label})
			_ = chip.Close()
		case name == "" && !errors.Is(err, gpiocdev.ErrNotCharacterDevice): // which is only a link to another
			return "", fmt.Errorf("cannot tell which chip is the header's (%w): join the group that owns it, often gpio, or give chip", err)
		}
	}
	return chooseGPIO(name, chips)
}
