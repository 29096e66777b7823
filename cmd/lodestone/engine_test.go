package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/machine/config"
)

// fakeEngine returns the line that chooses an engine which runs a shell command for each go, and logs what it hears.
func (u *testUser) fakeEngine(onGo string) string {
	needLinux(u.t)
	return "setoption name Engine value " + u.write("fake engine", `#!/bin/sh
while read -r line; do
	echo "$line" >> heard
	case $line in
	uci) printf '%s\n' 'a banner' 'option name Ponder type check default true' 'option name Style type string default x' \
		'option name Backend type combo default blas var blas var cuda' uciok ;;
	isready) echo readyok ;;
	go*) `+onGo+` ;;
	esac
done
`)
}

func TestAFailingEngineStillGivesALegalMove(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string][2]string{
		"dies":          {"exit 1", "has ended"},
		"hangs":         {"sleep 1000", "did not answer in time"},
		"never answers": {"true", "did not answer in time"},
		"cheats":        {"echo bestmove e2e5", `illegal move "e2e5"`},
		"resigns":       {"echo bestmove '(none)'", "illegal move"},
	}, func(t *testing.T, c [2]string) {
		u := newUser(t)
		gui := u.start()
		gui.send(u.fakeEngine(c[0]), "isready")
		gui.expect("readyok")
		for range 4 {
			gui.send("position startpos", "go movetime 400")
			_, err := rules.Start().ParseMove(strings.TrimPrefix(gui.expect("bestmove"), "bestmove "))
			require.NoError(t, err)
		}
		assert.Contains(t, strings.Join(gui.heard, "\n"), c[1])
		assert.Zero(t, gui.finish())
		u.awaitGone("")
	})
}

func TestOptionsAndInfoAreRelayed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.settle(u.fakeEngine("echo noise; echo info depth 3 score cp 7 pv d2d4; echo bestmove d2d4 ponder d7d5"), "uci",
		"setoption name Style value very  bold", "setoption name Ponder value false", "position startpos", "go depth 3")
	assert.Subset(t, gui.heard, []string{"option name Style type string default x", "info depth 3 score cp 7 pv d2d4", "bestmove d2d4"})
	assert.NotRegexp(t, "noise|banner|Ponder", strings.Join(gui.heard, "\n"))
	heard, err := os.ReadFile(filepath.Join(u.home, "heard"))
	require.NoError(t, err)
	assert.Equal(t, "uci\nsetoption name Style value very  bold\nisready\nposition startpos\ngo depth 3\n", string(heard))
}

func TestNeitherEngineNorPluginOutlivesAKilledHost(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.settle(u.fakeEngine("echo info string thinking; trap '' TERM; sleep 1000"), "position startpos moves e2e4")
	gui.send("go infinite")
	gui.expect("info string thinking")
	require.Len(t, u.processes("plugin serve"), 1)
	gui.kill()
	u.awaitGone("")
}

func TestLodestoneDeclinesToBeItsOwnEngine(t *testing.T) {
	t.Parallel()
	gui := newUser(t).start()
	gui.settle("setoption name Engine value "+binaryPath, "go depth 1")
	assert.Regexp(t, "error: the engine lodestone(.exe)? has ended", strings.Join(gui.heard, "\n"))
}

func TestStockfishIsFoundAndPlays(t *testing.T) {
	t.Parallel()
	needTool(t, "stockfish")
	gui := newUser(t).start()
	gui.settle("uci", "setoption name Skill Level value 20", "isready", "position startpos moves f2f3 e7e5 g2g4", "go depth 6")
	assert.True(t, slices.ContainsFunc(gui.heard, func(line string) bool { return strings.HasPrefix(line, "option name Skill Level") }))
	assert.Contains(t, gui.heard, "bestmove d8h4")
	assert.Contains(t, gui.board(), "6Pq")
}

func TestPolyglotPlaysThroughIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	xboard := u.converse(u.command(needTool(t, "polyglot"), "-noini", "-ec", binaryPath))
	xboard.send("xboard", "protover 2")
	xboard.expect("feature done=1")
	xboard.send("new", "force", "usermove f2f3", "usermove e7e5", "usermove g2g4", "st 1", "go")
	assert.Contains(t, xboard.expect("move "), "h4")
	xboard.send("quit")
	xboard.finish()
	u.awaitGone("")
}

func TestAGoThatWasHeldBackKeepsItsWholeTime(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.send(u.fakeEngine(`case $line in *depth*) sleep 3 ;; *) sleep 0.1 ;; esac; echo bestmove d2d4`),
		"position startpos", "go depth 1", "wait", "go movetime 2500")
	gui.expect("settled")
	assert.Equal(t, "bestmove d2d4", gui.expect("bestmove"))
	assert.NotContains(t, strings.Join(gui.heard, "\n"), "error")
}

func TestAnOptionNamedLikeOursIsOfferedUnderAnotherName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.settle(u.fakeEngine("echo bestmove d2d4"), "uci", "setoption name Backend value cuda",
		"setoption name Engine Backend value cuda", "setoption name Pawn Value value 90", "go depth 1")
	assert.Subset(t, gui.heard, []string{
		"option name Engine Backend type combo default blas var blas var cuda",
		"info string error: the option Backend is Lodestone's own; for the engine's, set Engine Backend",
	})
	heard, err := os.ReadFile(filepath.Join(u.home, "heard"))
	require.NoError(t, err)
	assert.Contains(t, string(heard), "setoption name Backend value cuda\nsetoption name Pawn Value value 90\n")
}

func TestTheEnginesBackendStopsNoBoardBeforeItsOptionsWereListed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.send("uci", u.fakeEngine("echo bestmove d2d4"), "setoption name Backend value cuda", "move e4", "wait")
	gui.expect("info string error: the option Backend is Lodestone's own")
	gui.finish()
	assert.Contains(t, gui.heard, "settled")
}

func TestTheChessGoesOnWithoutTheMachineFilesBackend(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	lanes, _ := config.PresetText("lanes")
	u.write("machine.toml", string(lanes)+"[backend]\nname = 'missing'\n[engine]\npath = 'builtin'\n")
	assert.Regexp(t, `(?s)bestmove [a-h].*there is no backend "missing"[^\n]*\nunsettled`, u.run("go depth 1\nwait\n").stdout)
}

func TestTheMachineFileSetsUpItsEngine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fakeEngine(`echo "info string $# $2"; echo bestmove d2d4`)
	lanes, _ := config.PresetText("lanes")
	u.write("machine.toml", string(lanes)+`[engine]
path = './fake engine --net "a b"'
limit = "nodes 1"
options = { Style = "bold", Stile = 1 }`)
	gui := u.start()
	gui.settle("uci", "go wtime 60000")
	assert.Subset(t, gui.heard, []string{"option name Style type string default bold", "info string 2 a b", "bestmove d2d4"})
	heard, err := os.ReadFile(filepath.Join(u.home, "heard"))
	require.NoError(t, err)
	assert.Regexp(t, "(?s)Style value bold\n.*go nodes 1\n", string(heard))
	assert.Zero(t, gui.finish())
	u.must("stop")
	assert.Regexp(t, `(?s)has no option "Stile".*opens with d4`, u.must("doctor"))

	u.fakeEngine("echo no such network >&2; exit 1")
	assert.Contains(t, u.run("", "doctor").stdout, "has ended (exit status 1), after saying: no such network")
}

func TestStatusSaysWhenTheBuiltinSearchStandsIn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.start("serve", "--view=127.0.0.1:0", "--time-scale=0").expect("Live view: ")
	gui := u.start()
	gui.settle(u.fakeEngine("echo no such network; exit 1"), "position startpos", "go depth 1")
	assert.Contains(t, u.must("status"), "no such network")
	u.must("stop")
}

func TestAnOptionThatTheEnginePlaysWithoutIsNamed(t *testing.T) {
	t.Parallel()
	const notSent = "Backend takes one of blas, cuda, not metal, so that is not sent"
	u := newUser(t)
	u.fakeEngine("echo bestmove e2e4")
	lanes, _ := config.PresetText("lanes")
	u.write("machine.toml", string(lanes)+"[backend]\ntime_scale = 0\n[engine]\npath = './fake engine'\noptions = { Backend = 'metal' }")
	gui := u.start()
	gui.settle("uci", "go depth 1")
	assert.Contains(t, u.must("status"), notSent)
	assert.Zero(t, gui.finish())
	require.NotContains(t, u.must("status"), notSent)

	gui = u.start()
	gui.settle("uci", "setoption name Engine Backend value cuda", "go depth 1")
	assert.NotContains(t, u.must("status"), notSent, "the GUI has put it right")
	assert.Zero(t, gui.finish())

	assert.Contains(t, u.start("play", "--white=engine", "--black=page").expect("the engine"), notSent)
	u.must("stop")
}

func TestTheVersionNamesTheCommit(t *testing.T) {
	settings := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	for module, want := range map[string]string{
		"(devel)":      "dev-0123456789ab+dirty",
		"v1.2.0+dirty": "v1.2.0-0123456789ab+dirty",
		"v0.0.0-20260101000000-0123456789ab+dirty": "v0.0.0-20260101000000-0123456789ab+dirty",
	} {
		assert.Equal(t, want, versionOf(&debug.BuildInfo{Main: debug.Module{Version: module}, Settings: settings}))
	}
}

func TestStatusShowsAGUIsFailedEngineWithoutAService(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start()
	gui.send(u.fakeEngine("echo no weights >&2; exit 1"), "go depth 1")
	gui.expect("bestmove")
	gui.send("isready")
	gui.expect("readyok")
	assert.Regexp(t, "engine: .*no weights", u.must("status"))
	assert.Zero(t, gui.finish())
	assert.NotContains(t, u.must("status"), "no weights")
}

func TestAFilesNameCannotWriteToTheTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	said := u.refused("replay", "--moves", u.write("a\u202eb.pgn", "A title\n\n1. e5"))
	assert.Contains(t, said, "ab.pgn")
	assert.NotContains(t, said, "\u202e")
}
