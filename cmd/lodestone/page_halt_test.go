package main

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/dev/testrig"
)

func TestHaltGetsThroughFromTheSeventhTab(t *testing.T) {
	t.Parallel()
	// A headless browser shows every tab, so the second case also hides each as the next opens.
	const noWorkers = `delete window.SharedWorker; Object.defineProperty(document, "hidden", { value: false, writable: true })`
	eachCase(t, map[string]string{"shared": "", "fallback": noWorkers}, func(t *testing.T, script string) {
		b := newBrowser(t)
		u := newUser(t)
		_, address := u.serveView("--view=127.0.0.1:0")
		for tab := range 7 {
			if tab > 0 {
				evaluate[bool](b, `document.hidden = true, document.dispatchEvent(new Event("visibilitychange"))`)
				b = b.newTab()
			}
			b.beforeEachPage(script)
			b.open(address)
		}
		b.click("#halt")
		b.await("#activity", "Halted")
		assert.Equal(t, board.Halted, u.status().State)
	})
}

func TestHaltDropsTheSlowRequestsOfEveryTab(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	_, address := u.serveView("--view=127.0.0.1:0")
	other := newBrowser(t)
	other.open(address)
	b := other.newTab()
	b.open(address)
	for _, tab := range []*browser{other, b} { // the stream of events stands for a reply that never ends
		evaluate[bool](tab, `import("/page/link/api.js").then(({ request }) => {
			for (let i = 0; i < 6; i++) request("/events", { cache: "no-store" });
			return true;
		})`)
	}
	b.click("#open-library")
	b.click("#halt")
	b.await("#activity", "Halted")
	assert.Equal(t, board.Halted, u.status().State)
	b.await("#toast", "Halt has cut short a request")
	b.await("#games-note", "could not be listed")
}

func TestHaltAndResumeAreAlwaysInReach(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		needLinux(t)
		u, server, _ := b.serveCrawling("tournament", "5")
		b.newGame("page", "page")
		b.move("e2", "e4")
		b.await("#magnet", "Magnet on")
		b.click("#by-hand")
		b.await("#confirm", "")
		require.True(t, b.inView("#halt"), "with a dialog open, and the page scrolled")
		b.click("#halt")
		b.await("#instruction", "put the white pawn on e4, then press Resume")
		b.click(`#confirm [value=""]`)
		assert.True(t, b.inView("#instruction") && b.inView("#resume"))
		b.await(".piece.doubt", "")
		b.shootOnAll("fault")

		// A Resume that the service reads only after a newer halt answers nothing.
		evaluate[bool](b, `((real) => (window.fetch = (...request) => new Promise((done) => (window.deliver = () => done((window.fetch = real)(...request)))), true))(fetch.bind(window))`)
		b.click("#resume")
		b.until("window.deliver")
		u.must("halt")
		evaluate[bool](b, "deliver(), true")
		b.await("#toast", "press Resume")
		assert.Equal(t, board.Halted, u.status().State)
		b.click("#resume")
		b.awaitGone("#fault")

		require.NoError(t, signalByName(server.cmd.Process.Pid, "STOP"))
		b.click("#halt")
		b.await("#offline", "Halt has not been confirmed")
		b.await("#magnet", "Magnet unknown")
		b.shoot("frozen")
		require.NoError(t, signalByName(server.cmd.Process.Pid, "CONT"))
		b.await("#activity", "Halted")
		b.awaitGone("#offline")
	})
}

func TestThePageDrivesAControllerAndWarnsOfItsMagnet(t *testing.T) {
	t.Parallel()
	u, b := newUser(t), newBrowser(t)
	b.use(phone)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	server, address := u.serveView("--view=127.0.0.1:0")
	b.open(address)
	b.newGame("page", "page")
	for _, move := range []string{"e2e4", "d7d5", "e4d5"} {
		b.move(move[:2], move[2:])
	}
	b.await("#moves", "exd5")
	b.await("#activity", "At rest")
	u.requireAgreement(rig)

	dead := false
	rig.OnLine(func(line string) testrig.Fault {
		if dead = dead || strings.HasPrefix(line, "G1"); dead {
			return testrig.Hangup
		}
		return testrig.None
	})
	b.move("d8", "d5")
	b.await("#activity", "Magnet may be on")
	b.until(`document.querySelector("#instruction").textContent.startsWith("The magnet may still be on")`)
	b.shootOnAll("magnet")
	server.kill()
	b.await("#offline", "does not answer")
	b.await("#activity", "Magnet may be on")
	b.await("#magnet", "Magnet unknown")
}

func TestThePageSaysWhatToDoAboutAJournalOrAToken(t *testing.T) {
	t.Parallel()
	u, b := newUser(t), newBrowser(t)
	b.use(smallPhone)
	u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	u.write("journal", "damaged\n")
	server, address := u.serveView("--view=:0")
	shown, err := url.Parse(address)
	require.NoError(t, err)
	local := "http://127.0.0.1:" + shown.Port() + "/"

	b.do(chromedp.Navigate(local + "?token=stale"))
	b.await(".refused", "The token is missing")
	assert.Equal(t, float64(smallPhone.width), evaluate[float64](b, "innerWidth"), "it is laid out for a phone")

	b.open(local + "?" + shown.RawQuery)
	b.await("#instruction", "I set the pieces up by hand")
	b.awaitGone("#resume")
	b.shoot("journal")
	b.click("#assume", `#confirm [value="yes"]`)
	b.await("#activity", "At rest")

	server.kill()
	require.NoError(t, os.Remove(filepath.Join(u.home, "view-token")))
	u.serveView("--view=:" + shown.Port())
	b.await("#activity", "Locked out")
	b.await("#offline", "has been changed")
}
