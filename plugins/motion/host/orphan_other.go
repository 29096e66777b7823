//go:build !linux

package host

// signalOnHostDeath does nothing here: the end of its input is all that tells a plugin.
func signalOnHostDeath(int) (disarm func()) { return func() {} }
