package host

import (
	"golang.org/x/sys/unix"
)

// signalOnHostDeath has the kernel send SIGTERM and SIGCONT to a process group when this process dies, which ends
// even a plugin that is suspended or never reads its input.
//
// Each signal has a pipe of its own, and closing either end of that sends it. Pdeathsig would give only one signal,
// to only one process, and also when the thread that started the plugin ends.
func signalOnHostDeath(group int) (disarm func()) {
	var ends []int
	for _, signal := range []unix.Signal{unix.SIGTERM, unix.SIGCONT} {
		var pipe [2]int
		if unix.Pipe2(pipe[:], unix.O_CLOEXEC) != nil {
			break // the end of its input still tells the plugin
		}
		for _, end := range pipe {
			_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -group)
			_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(signal))
			_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
			ends = append(ends, end)
		}
	}
	return func() {
		for _, end := range ends {
			_ = unix.Close(end)
		}
	}
}
