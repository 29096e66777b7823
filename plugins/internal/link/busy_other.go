//go:build !linux

package link

// CheckFree cannot tell here. Windows refuses to open a port twice anyway.
func CheckFree(string) error { return nil }
