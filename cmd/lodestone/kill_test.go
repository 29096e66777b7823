package main

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// table is a person at a board, who knows only what Lodestone says and what they can see.
type table struct {
	*testUser
	rig     *testrig.Rig
	machine *physical.Machine
	gui     *conversation
}

func newTable(t *testing.T, preset string, options testrig.Options) *table {
	t.Helper()
	needLinux(t)
	u := newUser(t)
	c, err := config.Load("", preset)
	require.NoError(t, err)
	options.Speed = 200
	b := &table{testUser: u, rig: u.withRig(preset, options, ports["tcp"], ""), machine: c.Machine, gui: u.start()}
	b.gui.settle("position startpos")
	return b
}

// kill sends a position, and kills a victim at a line of the motion or after a delay, whichever comes first.
func (b *table) kill(victim string, game *rules.Game, line int, delay time.Duration) {
	engine := b.gui.cmd.Process.Pid
	pids := []int{engine}
	if victim != "engine" {
		pids = b.processes(victim)
	}
	require.Len(b.t, pids, 1, victim)
	killed := make(chan struct{})
	kill := sync.OnceFunc(func() {
		if victim == "serve --detached" { // an engine that had yet to read the position would start another service
			assert.NoError(b.t, signalByName(engine, "STOP"))
		}
		signalAll(pids, os.Kill)
		close(killed)
	})
	b.rig.OnLine(func(string) testrig.Fault {
		if line--; line == -1 {
			kill()
		}
		return testrig.None
	})
	b.gui.send(positionLine(game))
	defer time.AfterFunc(delay, kill).Stop()
	<-killed
	eventually(b.t, "the victim is gone", func() bool { return !slices.Contains(b.processes(""), pids[0]) })
	switch victim {
	case "engine":
		b.gui.kill()
		b.gui = b.start()
	case "serve --detached":
		b.awaitGone("plugin serve")
		require.False(b.t, b.rig.State().MagnetOn, "with no host left")
		require.NoError(b.t, signalByName(engine, "CONT"))
	}
}

// recover follows instructions until the board shows a game.
func (b *table) recover(game *rules.Game) {
	for tries := 0; !b.gui.settles(positionLine(game)); tries++ {
		require.Less(b.t, tries, 3, strings.Join(b.gui.heard, "\n"))
		require.False(b.t, b.rig.State().MagnetOn)
		b.follow(b.must("status"))
	}
	b.requireAgreement(b.rig)
	shown, _ := b.machine.Survey(physical.Layout{Pieces: b.rig.State().Pieces})
	for _, standIn := range b.status().StandIns {
		shown[standIn.Square] = standIn.For
	}
	require.Equal(b.t, game.Position().Placement().String(), shown.String())
}

var putPattern = regexp.MustCompile("put the (\\w+ \\w+) on (.+), then run `lodestone resume`")

func (b *table) follow(said string) {
	if strings.Contains(said, "move it to (0, 0) by hand") {
		b.rig.ParkByHand()
	}
	if match := putPattern.FindStringSubmatch(said); match != nil {
		places := slices.Clone(b.machine.Slots)
		for square := range physical.Squares {
			places = append(places, b.machine.Centre(square))
		}
		place := slices.IndexFunc(places, func(p physical.Point) bool { return b.machine.Describe(p) == match[2] })
		piece := b.status().Fault.Doubt.Index // which a person tells by where the drag began
		require.Equal(b.t, match[1], b.rig.State().Pieces[piece].Piece.Name())
		b.rig.Place(piece, places[place])
	}
	if strings.Contains(said, "`lodestone resume`") {
		b.must("resume")
	}
}

var kills = flag.Int("kills", 0, "how many processes TestRandomKills kills")

func TestRandomKills(t *testing.T) {
	t.Parallel()
	type shard struct {
		preset  string
		options testrig.Options
		seed    uint64
	}
	shards := map[string]shard{
		"grbl":                  {"tournament", testrig.Options{Homing: true}, 1},
		"grbl without homing":   {"lanes", testrig.Options{ResetOnOpen: true}, 2},
		"marlin":                {"compact", testrig.Options{Firmware: testrig.Marlin, Homing: true}, 3},
		"marlin without homing": {"tournament", testrig.Options{Firmware: testrig.Marlin}, 4},
	}
	eachCase(t, shards, func(t *testing.T, s shard) {
		b, random := newTable(t, s.preset, s.options), rand.New(rand.NewPCG(s.seed, 9))
		game, ply := rules.RandomGame(random, 50), 0
		for range cmp.Or(*kills, long.Count(t, 24, 40)) / len(shards) {
			lines := 20
			if ply += 1 + random.IntN(3); ply > game.Ply() {
				game, ply, lines = rules.RandomGame(random, 50), 0, 300
			}
			delay := []time.Duration{time.Second, time.Duration(random.IntN(20_000)) * time.Microsecond}[random.IntN(2)]
			b.kill([]string{"serve --detached", "plugin serve", "engine"}[random.IntN(3)], game.At(ply), random.IntN(lines), delay)
			b.recover(game.At(ply))
			if len(b.processes("plugin serve")) == 0 { // it was killed at rest, which shows at the next move
				ply = max(0, ply-1) + 2*(1-min(1, ply))
				b.recover(game.At(ply))
			}
		}
		b.gui.finish()
		b.requireNothingLeft()
	})
}

func TestAHostKilledAtEveryLineOfACapture(t *testing.T) {
	long.Only(t)
	t.Parallel()
	eachCase(t, map[string]string{"grbl": testrig.GRBL, "marlin": testrig.Marlin}, func(t *testing.T, firmware string) {
		b := newTable(t, "lanes", testrig.Options{Firmware: firmware, Homing: true})
		capture, err := rules.ParseGame("startpos moves e2e4 d7d5 e4d5", nil)
		require.NoError(t, err)
		b.recover(capture.At(2))
		before := len(b.rig.State().Lines)
		b.recover(capture)
		for line := range len(b.rig.State().Lines) - before {
			b.recover(capture.At(2))
			b.kill("serve --detached", capture, line, hangLimit)
			b.recover(capture)
		}
	})
}
