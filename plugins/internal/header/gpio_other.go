//go:build !linux

package header

// GPIO returns the name of the GPIO chip to use. Only Linux has any.
func GPIO(name string) (string, error) { return chooseGPIO(name, nil) }
