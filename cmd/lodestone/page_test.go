package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/config"
)

// browser is headless Chromium on the live view.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needTool(t, "chromium")), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(hangLimit), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 2*hangLimit)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return &browser{t, ctx}
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, actions...))
}

func (b *browser) click(selectors ...string) {
	b.t.Helper()
	for _, selector := range selectors {
		b.do(chromedp.Click(chromedp.CSS(selector)))
	}
}

func (b *browser) move(from, to string) {
	b.t.Helper()
	b.await("#caption", "Your move")
	b.click(`[data-square="`+from+`"]`, `[data-square="`+to+`"]`)
}

// await outlasts a reload of the page.
func (b *browser) await(selector, text string) {
	b.t.Helper()
	eventually(b.t, fmt.Sprintf("%s shows %q", selector, text), func() bool {
		script := fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q) ?? false", selector, text)
		shown, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		return err == nil && shown
	})
}

// shoot saves the page at desktop and phone width in $LODESTONE_EXPORT, if that is set.
func (b *browser) shoot(name string) {
	b.t.Helper()
	for device, size := range map[string][2]int64{"desktop": {1280, 720}, "phone": {390, 844}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		fits, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.documentElement.scrollWidth <= innerWidth"))
		require.NoError(b.t, err)
		assert.True(b.t, fits, "%s is too wide for a %s", name, device)
		if dir := os.Getenv("LODESTONE_EXPORT"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+device+".png"), picture, 0o600))
		}
	}
	b.do(chromedp.EmulateViewport(1280, 720))
}

func (u *testUser) serveView(args ...string) (server *conversation, address string) {
	u.t.Helper()
	server = u.start(append([]string{"serve"}, args...)...)
	return server, strings.TrimPrefix(server.expect("Live view: "), "Live view: ")
}

func TestAVisitorPlaysHaltsAndResumes(t *testing.T) {
	t.Parallel()
	u, b := newUser(t), newBrowser(t)
	server, address := u.serveView("--view=127.0.0.1:0", "--time-scale=0")
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(address))
	b.move("e2", "e4")
	b.await("#moves .black", "")
	b.click("#takeback")
	eventually(t, "both moves are taken back", func() bool { return strings.Contains(u.must("status"), startBoard) })

	b.do(chromedp.SendKeys(chromedp.CSS("#fen"), "4k3/8/8/8/8/8/8/4K3 <b>\r"))
	b.await("#toast", "<b>")
	b.do(chromedp.Reload(), chromedp.SendKeys(chromedp.CSS("#fen"), "7k/P7/6K1/8/8/8/8/8 w - - 0 1\r"))
	b.await(`[data-square="a7"].movable`, "")
	b.move("a7", "a8")
	b.click(`#promotion [value="r"]`)
	b.await("#caption", "Checkmate: white wins")
	assert.Contains(t, u.must("status"), "board R6k/8/6K1/8/8/8/8/8 ")

	// The page finds a restarted service by itself, even with another machine.
	server.kill()
	b.await("#activity", "Reconnecting")
	u.serveView("--view="+strings.Trim(strings.TrimPrefix(address, "http:"), "/"), "--machine=tournament", "--time-scale=0.4")
	b.await(".machine", "tournament")
	gui := u.start()
	gui.send("position startpos moves b1c3")
	b.await("#caption", "Following a GUI")
	b.await("#magnet", "Magnet on")
	b.click("#halt")
	b.await("#instruction", "put the white knight on c3, then press Resume")
	b.await(".piece.doubt", "")
	b.shoot("fault")
	b.click("#resume")
	b.await("#activity", "At rest")
	gui.settle()
	assert.Contains(t, gui.board(), "2N5")

	b.click("#by-hand", `#confirm [value="yes"]`)
	eventually(t, "the pieces are assumed", func() bool { return gui.board() == startBoard })
}

func TestEveryPresetFitsDesktopAndPhone(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	for _, preset := range config.Presets {
		u := newUser(t)
		_, address := u.serveView("--view=127.0.0.1:0", "--machine="+preset, "--time-scale=5")
		b.do(chromedp.Navigate(address))
		gui := u.start()
		gui.settle("position startpos moves e2e4 d7d5 e4d5 d8d5 b1c3 d5a5 d2d4 g8f6 g1f3 c8g4 h2h3 g4f3 d1f3 c7c6")
		b.await("#moves", "Qxf3")
		b.shoot(preset)
	}
}

func TestABusyPortNeverStopsTheBoard(t *testing.T) {
	t.Parallel()
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	u := newUser(t)
	_, address := u.serveView("--view="+busy.Addr().String(), "--time-scale=0", "--demo")
	assert.NotContains(t, address, busy.Addr().String())
	assert.Contains(t, u.must("status"), address)
	eventually(t, "the demo has moved", func() bool { return !strings.Contains(u.must("status"), startBoard) })
}

func TestThePagePlaysOnWithAnEngineThatNeverAnswers(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	text, _ := config.PresetText("lanes")
	u.write("machine.toml", fmt.Sprintf("%s[engine]\npath = %q\n", text, u.write("mute", "#!/bin/sh\nsleep 1000\n")))
	u.serveView("--view=off", "--time-scale=0", "--demo")
	eventually(t, "the demo has moved", func() bool { return !strings.Contains(u.must("status"), startBoard) })
}
