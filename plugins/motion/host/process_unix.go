//go:build unix

package host

import (
	"errors"
	"os"
	"syscall"
)

// loopbackTCP is whether go-plugin listens on a TCP port, and not on a socket in a private directory.
const loopbackTCP = false

// ownGroup keeps the plugin out of the host's process group, so that whoever kills that leaves it the time to switch
// the magnet off.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	_ = leader.Kill() // in case it has left the group
}

func running(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
