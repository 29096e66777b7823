package main

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/long"
	"lodestone/internal/machine/config"
)

func TestABusyPortNeverStopsTheBoard(t *testing.T) {
	t.Parallel()
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	u := newUser(t)
	server, address := u.serveView("--view="+busy.Addr().String(), "--time-scale=0", "--demo")
	assert.NotContains(t, address, busy.Addr().String())
	taken, err := url.Parse(address)
	require.NoError(t, err)
	assert.Regexp(t, fmt.Sprintf(`%d cannot be used \(.+\), so the page is on port %s `, busy.Addr().(*net.TCPAddr).Port, taken.Port()), server.expect("Port "))
	assert.Regexp(t, address+`\nnote: +Port \d+ cannot be used`, u.must("status"))
	eventually(t, "the demo has moved", func() bool { return !strings.Contains(u.must("status"), startBoard) })
}

func TestThePagePlaysOnWithAnEngineThatNeverAnswers(t *testing.T) {
	long.Only(t)
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	text, _ := config.PresetText("lanes")
	u.write("machine.toml", fmt.Sprintf("%s[engine]\npath = %q\n", text, u.write("mute", "#!/bin/sh\nsleep 1000\n")))
	u.serveView("--view=off", "--time-scale=0", "--demo")
	eventually(t, "the demo has moved", func() bool { return !strings.Contains(u.must("status"), startBoard) })
}

func TestTheUnitPassesSystemdsOwnCheck(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	text, _ := config.PresetText("lanes")
	machine := u.write(`my "100%" $board.toml`, string(text))
	unit := u.must("systemd", "--machine", machine, "--view", ":8064")
	assert.Contains(t, unit, fmt.Sprintf(`ExecStart=%s serve "--machine=%s/my \"100%%%%\" $$board.toml" --view=:8064`+"\n", binaryPath, u.home))
	assert.Contains(t, unit, "\nEnvironment=LODESTONE_HOME="+u.home+"\n")
	assert.Contains(t, unit, "\nKillMode=mixed\n", "the plugin must outlive the signal")
	assert.NotContains(t, u.must("systemd", "--user"), "User=")
	assert.Contains(t, u.refused("systemd", "--view", "8064"), "neither host:port nor off")
	assert.Contains(t, u.refused("systemd", "--machine", "absent.toml"), "absent.toml")

	path := filepath.Join(u.dir, "lodestone.service")
	require.NoError(t, os.WriteFile(path, []byte(unit), 0o644))
	output, err := exec.Command(needTool(t, "systemd-analyze"), "verify", path).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NotContains(t, string(output), "lodestone")
}
