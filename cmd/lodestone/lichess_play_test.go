package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/fakelichess"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
)

// onLichess points the user's machine file at an imitation, and only then gives them a token.
func (u *testUser) onLichess(options fakelichess.Options) *fakelichess.Server {
	u.t.Helper()
	server := fakelichess.New(options)
	u.editMachine("[service]\n", fmt.Sprintf("[lichess]\nurl = %q\n[service]\n", server.Listen(u.t)))
	c, err := config.Load(u.home, "")
	require.NoError(u.t, err)
	require.Contains(u.t, c.Lichess.URL, "127.0.0.1")
	u.write("lichess-token", fakelichess.Token)
	return server
}

func (u *testUser) requireTokenOnlyInItsFile() {
	u.t.Helper()
	require.NoError(u.t, filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "lichess-token" {
			text, _ := os.ReadFile(path)
			assert.NotContains(u.t, string(text), "lip_", path)
		}
		return err
	}))
}

func parseMoves(t *testing.T, text string) *rules.Game {
	t.Helper()
	g, err := rules.ParseGame("startpos moves "+text, nil)
	require.NoError(t, err)
	return g
}

func TestAGameOnLichessByHandOnTheRig(t *testing.T) {
	t.Parallel()
	needLinux(t)
	whole := parseMoves(t, "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7")
	b := newSensedTable(t, testrig.SensorOptions{})
	server := b.onLichess(fakelichess.Options{Opponent: fakelichess.Script(whole), Willing: true})
	b.editMachine("[service]\n", "[service]\nassume_start = true\n") // which the restart must not apply
	play := b.start("lichess", "seek", "--clock=30+5", "--side=white")
	play.expect("Lichess does not wait for the gantry")
	for i, move := range []string{"e4", "Bc4", "Qh5", "Qxf7"} {
		b.play(2*i, move)
		if i == 1 {
			b.awaitRest(4)
			assert.Contains(t, b.must("stop"), "Your game on Lichess goes on")
			assert.NotZero(t, play.finish())
			assert.Contains(t, b.refused("lichess", "resign"), "lodestone lichess join")
			assert.Contains(t, b.must("status"), "lichess: not connected")
			play = b.start("lichess", "join")
			play.expect("move b8c6")
			eventually(t, "it has rejoined", func() bool { return server.Streams(fakelichess.GameStream) == 1 })
		}
	}
	play.expect("result 1-0")
	assert.Zero(t, play.finish())
	assert.Len(t, slices.DeleteFunc(play.heard, func(line string) bool { return !strings.HasPrefix(line, "move ") }), whole.Ply())
	assert.Len(t, server.Requests(fakelichess.Moves), 4)
	assert.Empty(t, b.rig.State().Accidents)
	assert.Regexp(t, `(?s)Black "Opponent".*Result "1-0".*4\. Qxf7#.*%clk.* 1-0`, b.must("games", "--pgn"))
	b.requireNothingLeft()
	b.requireTokenOnlyInItsFile()
}

func TestNoEngineRunsAndTheServiceStaysDuringAGameOnLichess(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	chooseEngine := u.fakeEngine("echo bestmove e2e4")
	preset, _ := config.PresetText("lanes")
	u.write("machine.toml", fmt.Sprintf("%s\n[backend]\ntime_scale = 0\n[engine]\npath = %q\n[service]\nview = \"off\"\nidle_minutes = 0.005\n",
		preset, filepath.Join(u.home, "fake engine")))
	t.Cleanup(func() { signalAll(u.processes(""), os.Kill) })
	server := u.onLichess(fakelichess.Options{})
	local := u.start("play", "--white=engine", "--black=page")
	local.expect("move ")
	require.NotEmpty(t, u.processes("fake engine"))

	join := u.start("lichess", "join")
	join.expect("waiting for a game")
	g := server.StartGame(fakelichess.GameOptions{})
	join.expect("you play white against Opponent")
	u.awaitGone("fake engine")

	gui := u.start()
	gui.send(chooseEngine, "uci", "isready", "position startpos", "go movetime 50")
	assert.Equal(t, "bestmove 0000", gui.expect("bestmove"))
	assert.Contains(t, strings.Join(gui.heard, "\n"), "error: no engine runs")
	assert.Empty(t, u.processes("fake engine"))
	gui.send("move e2e4")
	assert.False(t, gui.settles())
	assert.Contains(t, strings.Join(gui.heard, "\n"), "error: a game on Lichess has the board")
	gui.finish()
	assert.Contains(t, u.refused("setup", "startpos"), "lodestone lichess leave")
	assert.Contains(t, u.refused("lichess", "logout"), "lodestone lichess leave")

	join.send("d4", "say hello")
	join.expect("chat Player: hello")
	server.Fail(fakelichess.GameStream, fakelichess.RateLimit)
	server.Cut(fakelichess.GameStream)
	join.expect("Lichess has had too many requests")
	join.kill()
	local.kill()
	time.Sleep(time.Second)
	assert.Regexp(t, `(?s)service: running.*lichess: Lichess has had too many requests`, u.must("status"))
	u.must("lichess", "resign")
	assert.NotEqual(t, "started", g.Status())
	u.must("lichess", "leave")
	u.awaitGone("")
	u.requireTokenOnlyInItsFile()
}

func TestWatchingLichessEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	preset, _ := config.PresetText("lanes")
	u.write("machine.toml", string(preset)+"\n[backend]\ntime_scale = 0\n[service]\nview = \"off\"\n")
	t.Cleanup(func() { signalAll(u.processes(""), os.Kill) })
	server := u.onLichess(fakelichess.Options{})
	g := server.StartGame(fakelichess.GameOptions{})
	server.Feature(g)
	watch := u.start("lichess", "watch")
	watch.expect("position ")
	require.NoError(t, g.PlayElsewhere("e2e4"))
	watch.expect("carried e2e4")
	assert.Contains(t, u.must("status"), "watching Player against Opponent")
	u.signal("lichess watch", "INT")
	assert.Zero(t, watch.finish())
	eventually(t, "the stream is closed", func() bool { return server.Streams("/") == 0 })
	u.requireNothingLeft()
}

func TestAGameOnLichessFromThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		server := fakelichess.New(fakelichess.Options{})
		u, _, address := b.servePage("lanes", fmt.Sprintf("[lichess]\nurl = %q\n", server.Listen(t)))
		b.click("#open-lichess")
		b.await("#lichess-allow[href]", "")
		b.shoot("lichess-sign-in")
		assert.Empty(t, server.Requests(""))
		link := evaluate[string](b, `((e) => (e.addEventListener("click", (c) => c.preventDefault()), e.click(), e.href))(document.querySelector("#lichess-allow"))`)
		b.until(`document.querySelector("#lichess-allow").href !== %q`, link) // for a second try
		b.do(chromedp.Navigate(link))
		b.await("h1", "Signed in to Lichess as Player")
		b.open(address)

		id := server.Challenge(fakelichess.GameOptions{Days: 3, Name: "<i>Ann</i>"})
		b.await("#lichess-waiting", "<i>Ann</i>")
		b.click("#open-lichess")
		b.await("#lichess-heading", "Player")
		b.shoot("lichess-dialog")
		b.click("#lichess-entries button:last-child")
		b.await("#far .name", "<i>Ann</i>")
		g := server.Game(id)
		reply := func(after, move string) {
			b.await("#moves", after)
			b.await("#caption", "Your opponent is thinking")
			require.NoError(t, g.Play(move))
		}
		b.move("e2", "e4")
		reply("e4", "e7e5")
		g.Say("<b>hello</b>")
		b.await("#lichess-chat", "<b>hello</b>")
		b.paste("#lichess-words", "good luck")
		evaluate[bool](b, `((form) => (form.requestSubmit(), form.requestSubmit(), true))(document.querySelector("#lichess-say"))`)
		b.await("#lichess-chat", "Player: good luck")
		b.click("#reset")
		b.await("#toast", "press Leave")
		g.OfferDraw()
		b.await("#lichess-accept-draw", "Accept the draw")
		b.shoot("lichess-game")
		b.click("#lichess-accept-draw")
		b.await("#question", "Accept the draw?")
		b.click(`#confirm [value=""]`, "#lichess-decline")
		b.awaitGone("#lichess-decline")

		server.ExpireTokens()
		b.move("f1", "c4")
		b.await("#lichess-notes", "has expired")
		server.AddToken("lip_another", "board:play")
		b.click("#lichess-review")
		b.submit("#lichess-token", "lip_another")
		b.awaitGone("#lichess-sign-in")
		b.click(`#lichess-dialog [value=""]`)
		b.await("#caption", "Your move")
		b.move("f1", "c4")
		reply("Bc4", "b8c6")
		b.move("d1", "h5")
		reply("Qh5", "g8f6")
		b.move("h5", "f7")
		b.await("#caption", "Checkmate: white wins")

		assert.Len(t, server.Requests("/chat"), 1)
		b.click("#open-lichess")
		evaluate[string](b, `document.querySelector('#lichess-form [name="level"]').value = "10"`) // hidden, and so no matter
		b.click("#lichess-start")
		b.await("#lichess-notes", "Looking for an opponent")
		eventually(t, "it seeks", func() bool { return server.Streams(fakelichess.Seeks) == 1 })
		server.MatchSeek()
		b.await("#lichess-notes", "come off your clock")
		b.until("scrollY === 0")
		b.shoot("lichess-first-move")
		b.click("#lichess-abort", `#confirm [value="yes"]`)
		b.await("#caption", "aborted")
		assert.NotContains(t, evaluate[string](b, "document.documentElement.outerHTML"), "lip_")
		u.requireTokenOnlyInItsFile()
		server.Feature(server.StartGame(fakelichess.GameOptions{Others: true}))
		b.click("#open-lichess")
		evaluate[string](b, `document.querySelector('#lichess-form [name="kind"]').value = "tv"`)
		b.click("#lichess-start")
		b.await("#caption", "Watching on Lichess")
		b.click("#lichess-leave")
		b.await("#caption", "Your move")
		b.click("#open-lichess", "#lichess-sign-out", `#confirm [value="yes"]`)
		b.await("#lichess-sign-in", "")
		assert.NoFileExists(t, filepath.Join(u.home, "lichess-token"))
	})
}
