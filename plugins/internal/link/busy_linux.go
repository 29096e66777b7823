package link

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CheckFree returns an error if another program has a serial port open. Linux would let both have it, and give each
// some of the replies. It sees the programs of this user, and those of any user that lock the port.
//
// It is no part of dialling, as nothing may stand in the way of switching a magnet off.
func CheckFree(port string) error {
	device, err := filepath.EvalSymlinks(port)
	var stat unix.Stat_t
	if err != nil || unix.Stat(device, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFCHR {
		return nil // dialling says what is wrong with it
	}
	for tries := 1; ; tries++ {
		pid := opener(device)
		if pid == "" {
			pid = locker(&stat)
		}
		if pid == "" {
			return nil
		}
		if tries == 3 {
			name, _ := os.ReadFile("/proc/" + pid + "/comm")
			return fmt.Errorf("%s is in use by %s (process %s); close the other program, or choose another port",
				port, strings.TrimSpace(string(name)), pid)
		}
		time.Sleep(100 * time.Millisecond) // it may be a plugin of ours that is just ending
	}
}

// opener returns another process that has a device open. The one that made a pseudo-terminal is its far end, and
// does not count.
func opener(device string) (pid string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		var has, made bool
		files, _ := os.ReadDir(process + "/fd")
		for _, file := range files {
			target, _ := os.Readlink(process + "/fd/" + file.Name())
			has, made = has || target == device, made || filepath.Base(target) == "ptmx"
		}
		pid, farEnd := filepath.Base(process), made && strings.HasPrefix(device, "/dev/pts/")
		if has && !farEnd && pid != strconv.Itoa(os.Getpid()) {
			return pid
		}
	}
	return ""
}

// locker returns a process that has locked a device, as Klipper and picocom do.
func locker(device *unix.Stat_t) (pid string) {
	id := fmt.Sprintf("%02x:%02x:%d", unix.Major(device.Dev), unix.Minor(device.Dev), device.Ino)
	locks, _ := os.ReadFile("/proc/locks")
	for line := range strings.Lines(string(locks)) {
		if fields := strings.Fields(line); len(fields) > 5 && fields[5] == id {
			return fields[4]
		}
	}
	return ""
}
