package host

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// loopbackTCP is whether go-plugin listens on a TCP port, and not on a socket in a private directory.
const loopbackTCP = true

// ownGroup keeps Ctrl-C in the host's console from the plugin, and opens no window under a GUI.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func killGroup(leader *os.Process) { _ = leader.Kill() }

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}
