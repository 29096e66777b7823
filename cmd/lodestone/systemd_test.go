package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/testrig"
)

// This test does what systemd does when the service crashes: it kills all that is left, and then runs ExecStopPost.
func TestTheUnitSwitchesTheMagnetOffAfterACrash(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true, Speed: 0.5}, ports["tcp"], "")
	path := filepath.Join(u.home, "machine.toml")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	u.write("coil", "#!/bin/sh\necho $1 > $0.state\n")
	u.write("machine.toml", regexp.MustCompile(`(?m)^on = .*\noff = .*$`).ReplaceAllString(
		strings.Replace(string(text), "grab_ms =", "grab_ms = 9000 #", 1), `program = { on = ["./coil", "on"], off = ["./coil", "off"] }`))
	coil := func() string {
		state, _ := os.ReadFile(filepath.Join(u.home, "coil.state"))
		return strings.TrimSpace(string(state))
	}
	line := regexp.MustCompile(`(?m)^ExecStopPost=\S+ (.*)$`).FindStringSubmatch(u.must("systemd", "--machine", path))
	require.NotNil(t, line)
	stopPost := strings.Fields(line[1])

	assert.Empty(t, u.must(stopPost...))
	assert.Zero(t, rig.State().Opens, "after a clean end the controller is left alone")

	u.start().send("move a2a3")
	eventually(t, "the magnet is on", func() bool { return coil() == "on" })
	assert.Empty(t, u.must(stopPost...), "the board is another service's")
	u.signal("plugin serve", "STOP")
	signalAll(u.processes("serve --detached"), os.Kill)
	signalAll(u.processes(""), os.Kill)
	u.awaitGone("")
	u.write("coil.state", "on") // in case the plugin woke before it was killed

	assert.Contains(t, u.must(stopPost...), "switched off")
	assert.Equal(t, "off", coil())
	assert.NoFileExists(t, filepath.Join(u.home, "magnet-on"))
	assert.NoFileExists(t, filepath.Join(u.home, "halted"))
}
