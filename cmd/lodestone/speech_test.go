package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func TestTheExampleShowsAMoveThoughTheVoiceFails(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", u.home, "../../examples/lights").CombinedOutput()
	require.NoError(t, err, "%s", output)
	preset, _ := config.PresetText("lanes")
	u.write("machine.toml", string(preset)+"[announce]\nvoice = ['false']\nprogram = ['./lights', 'lights.txt']\n")
	server, _ := u.serveView("--view=127.0.0.1:0", "--time-scale=0")
	player := u.start("play", "--white=page", "--black=page")
	player.send("e4")
	eventually(t, "the lights", func() bool {
		picture, _ := os.ReadFile(filepath.Join(u.dir, "lights.txt"))
		return strings.HasSuffix(string(picture), " . . . . * . . .\n . . . . . . . .\n . . . . * . . .\n . . . . . . . .\npawn e4\n")
	})
	eventually(t, "the report", func() bool { return strings.Contains(u.must("status"), "speech:  the voice has failed: exit status 1") })
	player.kill()
	u.must("stop")
	assert.Zero(t, server.finish())
	u.requireNothingLeft()
}

func TestThePageSpeaksOnceItIsSwitchedOn(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.beforeEachPage(`window.spoken = []; window.notes = 0;
		speechSynthesis.speak = (u) => { spoken.push(u.text); setTimeout(() => u.onend?.()) };
		const start = OscillatorNode.prototype.start;
		OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at) }`)
	_, _, address := b.servePage("lanes", "")
	b.newGame("page", "page")
	b.move("e2", "e4")
	b.await("#moves", "e4")
	assert.Empty(t, evaluate[[]string](b, "spoken"))

	b.click("#speaking")
	b.move("e7", "e5")
	b.until(`spoken.includes("pawn e5") && notes > 0`)
	b.click("#halt")
	b.await("#said", "The board is halted")
	b.shoot("speech")

	b.open(address) // the choice lasts, and only what must still be done is said again
	b.until("spoken.length")
	assert.Equal(t, []string{"The board is halted. To carry on, press Resume on the page."}, evaluate[[]string](b, "spoken"))
}
