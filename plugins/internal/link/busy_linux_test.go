package link

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAPortThatAnotherProgramHasIsNamed(t *testing.T) {
	farEnd, port, err := pty.Open()
	require.NoError(t, err)
	defer farEnd.Close()
	defer port.Close()
	byID := filepath.Join(t.TempDir(), "usb-Arduino")
	require.NoError(t, os.Symlink(port.Name(), byID))
	hold := func(files ...*os.File) (release func()) {
		cmd := exec.CommandContext(t.Context(), "sleep", "600")
		cmd.ExtraFiles = files
		require.NoError(t, cmd.Start())
		return func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	}

	defer hold(farEnd, port)()
	require.NoError(t, CheckFree(byID), "a bridge such as socat keeps both ends open")
	release := hold(port)
	require.ErrorContains(t, CheckFree(byID), "is in use by sleep")
	release()
	require.NoError(t, CheckFree(byID))
	require.NoError(t, unix.Flock(int(port.Fd()), unix.LOCK_EX))
	if locks, _ := os.ReadFile("/proc/locks"); len(locks) > 0 { // which a sandbox may not keep
		require.ErrorContains(t, CheckFree(byID), "is in use by")
	}
}
