package main

// The frame of the page's tests: headless Chromium, used as a person would, with a mouse or with a finger.

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/long"
	"lodestone/internal/machine/config"
)

type screen struct {
	name          string
	width, height int64
	touch         bool
}

var (
	desktop    = screen{"desktop", 1280, 720, false}
	phone      = screen{"phone", 390, 844, true}
	smallPhone = screen{"small", 320, 568, true}
	sidePhone  = screen{"side", 844, 390, true}
)

// browser is one tab.
type browser struct {
	t      *testing.T
	ctx    context.Context
	screen screen

	lastPress   [2]float64
	lastPressAt time.Time
}

// newBrowser starts Chromium at a desktop's size. Any uncaught exception fails the test.
func newBrowser(t *testing.T) *browser {
	t.Helper()
	long.Only(t)
	// Chromium is killed, and so leaves its socket behind. t.TempDir is too long a path for one.
	litter, err := os.MkdirTemp("", "chromium")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(litter) })
	program := needTool(t, "chromium-headless-shell", "chromium") // the shell takes half the time
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(hangLimit), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Env("TMPDIR="+litter))
	ctx, cancel := context.WithTimeout(context.Background(), 3*hangLimit)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	return (&browser{t: t, ctx: ctx, screen: desktop}).newTab()
}

func (b *browser) newTab() *browser {
	b.t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx)
	b.t.Cleanup(cancel)
	tab := &browser{t: b.t, ctx: ctx}
	tab.use(b.screen)
	tab.beforeEachPage(`window.errors = []; addEventListener("error", (e) => errors.push(e.message)); addEventListener("unhandledrejection", (e) => errors.push(String(e.reason)))`)
	// A toast stays until the next request, or a busy computer could miss it.
	tab.beforeEachPage(`((real) => (window.setTimeout = (f, ...rest) => (f.name === "clearToast" ? 0 : real(f, ...rest))))(setTimeout)`)
	return tab
}

func (b *browser) beforeEachPage(script string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	require.NoError(b.t, err)
}

// onEachScreen runs a test on a phone and on a desktop.
func onEachScreen(t *testing.T, test func(*testing.T, *browser)) {
	t.Parallel()
	eachCase(t, map[string]screen{"phone": phone, "desktop": desktop}, func(t *testing.T, s screen) {
		b := newBrowser(t)
		b.use(s)
		test(t, b)
	})
}

func (b *browser) use(s screen) {
	b.t.Helper()
	var options []chromedp.EmulateViewportOption
	if b.screen = s; s.touch {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	b.do(chromedp.EmulateViewport(s.width, s.height, options...))
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, actions...))
}

func evaluate[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

// open returns once the page shows a state.
func (b *browser) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.await("#near[data-side]", "")
}

// until waits for an expression to be true. It outlasts a reload of the page.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	script := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(hangLimit); ; time.Sleep(20 * time.Millisecond) {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+script+") || errors.length > 0")); err == nil && holds {
			require.Empty(b.t, evaluate[[]string](b, "window.errors ?? []"))
			return
		}
		if time.Now().After(deadline) {
			require.FailNow(b.t, "gave up waiting for "+script, evaluate[string](b, `[...document.querySelectorAll("#top, #toast, aside, dialog[open]")].map((e) => e.innerText).join().replace(/\n+/g, " | ")`))
		}
	}
}

// await waits until an element is shown, with a text in it.
func (b *browser) await(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

func (b *browser) awaitGone(selector string) {
	b.t.Helper()
	b.until("![...document.querySelectorAll(%q)].some((e) => e.checkVisibility())", selector)
}

type box struct{ X, Y, Width, Height float64 }

func (b *browser) box(selector string) box {
	b.t.Helper()
	return evaluate[box](b, "document.querySelector(%q).getBoundingClientRect().toJSON()", selector)
}

func (r box) centre() (x, y float64) { return r.X + r.Width/2, r.Y + r.Height/2 }

// reachable is an expression for whether a press in the middle of the element e would reach it.
const reachable = `((r) => e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))(e.getBoundingClientRect())`

// reach waits until an element can be pressed, scrolls to it if need be, and returns its middle.
func (b *browser) reach(selector string) (x, y float64) {
	b.t.Helper()
	b.until(`((e) => e && !e.disabled && (%s || void e.scrollIntoView({block: "center"})))(document.querySelector(%q))`, reachable, selector)
	return b.box(selector).centre()
}

func (b *browser) inView(selector string) bool {
	b.t.Helper()
	return evaluate[bool](b, `((e) => %s && e.getBoundingClientRect().right <= innerWidth)(document.querySelector(%q))`, reachable, selector)
}

func (b *browser) click(selectors ...string) {
	b.t.Helper()
	for _, selector := range selectors {
		if evaluate[bool](b, `Boolean(document.querySelector(%q)?.closest("#table"))`, selector) { // the board takes no clicks
			x, y := b.reach(selector)
			b.press([2]float64{x, y})
			continue
		}
		for tries := 1; ; tries++ {
			instead := b.tryClick(selector)
			if instead == "" {
				break
			}
			b.t.Logf("a press on %s clicked %s", selector, instead)
			require.Less(b.t, tries, 10)
		}
	}
}

// tryClick presses an element, and returns what was clicked instead, if anything else was. A new state can shift the
// page between aiming and pressing, so a click that misses is kept from the page.
func (b *browser) tryClick(selector string) (instead string) {
	b.t.Helper()
	x, y := b.reach(selector)
	evaluate[bool](b, `window.aiming = new AbortController();
		window.hit = new Promise((resolve) => addEventListener("click", (event) => {
			if (event.target.closest(%q)) return resolve("");
			event.preventDefault();
			event.stopPropagation();
			resolve(event.target.cloneNode().outerHTML);
		}, {capture: true, once: true, signal: aiming.signal})); true`, selector)
	b.press([2]float64{x, y})
	return evaluate[string](b, `Promise.race([hit, new Promise((resolve) => setTimeout(resolve, 5000, "nothing"))]).finally(() => aiming.abort())`)
}

// press goes down at the first point, and comes up at the last.
func (b *browser) press(points ...[2]float64) {
	b.t.Helper()
	last := points[len(points)-1]
	if !b.screen.touch {
		kind := input.DispatchMouseEventTypeMousePressed
		for _, p := range points {
			b.do(chromedp.MouseEvent(kind, p[0], p[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
			kind = input.DispatchMouseEventTypeMouseMoved
		}
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, last[0], last[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
		return
	}
	if math.Hypot(points[0][0]-b.lastPress[0], points[0][1]-b.lastPress[1]) < 30 {
		time.Sleep(time.Until(b.lastPressAt.Add(550 * time.Millisecond))) // or it would be the second of a double tap
	}
	defer func() { b.lastPress, b.lastPressAt = points[0], time.Now() }()
	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)})
		require.NoError(b.t, err)
	}
	kind, fingerPX := input.DispatchTouchEventTypeTouchStart, 14.0
	for _, p := range points {
		touch(kind, &input.TouchPoint{X: p[0], Y: p[1], RadiusX: &fingerPX, RadiusY: &fingerPX})
		kind = input.DispatchTouchEventTypeTouchMove
	}
	touch(input.DispatchTouchEventTypeTouchEnd)
}

// doubleClick presses twice. The presses carry their own times, so that a busy computer cannot part them.
func (b *browser) doubleClick(selector string) {
	b.t.Helper()
	x, y := b.reach(selector)
	began := time.Now()
	for count := int64(1); count <= 2; count++ {
		at := input.TimeSinceEpoch(float64(began.UnixMilli()+count) / 1000)
		for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{
				Type: kind, X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: count, Timestamp: at,
			})
			require.NoError(b.t, err)
		}
		time.Sleep(100 * time.Millisecond) // in which the first is answered
	}
}

func square(name string) string { return `[data-square="` + name + `"]` }

func (b *browser) move(from, to string) {
	b.t.Helper()
	b.await(square(from)+".movable", "")
	b.click(square(from), square(to))
}

func (b *browser) drag(from, to string) {
	b.t.Helper()
	x, y := b.reach(square(from))
	toX, toY := b.box(square(to)).centre()
	b.press([2]float64{x, y}, [2]float64{(x + toX) / 2, (y + toY) / 2}, [2]float64{toX, toY})
}

// paste replaces what a field holds.
func (b *browser) paste(selector, text string) {
	b.t.Helper()
	b.reach(selector)
	evaluate[bool](b, "((e) => (e.focus(), e.select(), document.execCommand('insertText', false, %q)))(document.querySelector(%q))", text, selector)
}

func (b *browser) submit(selector, text string) {
	b.t.Helper()
	b.paste(selector, text)
	b.do(chromedp.KeyEvent("\r"))
}

// newGame fills the dialog in. Fields are pairs of a name and a text.
func (b *browser) newGame(white, black string, fields ...string) {
	b.t.Helper()
	b.click("#new-game", `[name="white"][value="`+white+`"]`, `[name="black"][value="`+black+`"]`)
	for i := 0; i < len(fields); i += 2 {
		b.paste(`#game-form [name="`+fields[i]+`"]`, fields[i+1])
	}
	b.click("#start")
	b.awaitGone("#dialogs")
}

// shoot requires that the page fits the screen, and saves it in $LODESTONE_EXPORT if that is set.
func (b *browser) shoot(name string) {
	b.t.Helper()
	b.until("document.documentElement.scrollWidth <= %d", b.screen.width)
	require.True(b.t, b.inView("#halt"), "Halt is out of reach in %s on the %s screen", name, b.screen.name)
	if dir := os.Getenv("LODESTONE_EXPORT"); dir != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+b.screen.name+".png"), picture, 0o600))
	}
}

// shootOnAll is shoot on every screen.
func (b *browser) shootOnAll(name string) {
	b.t.Helper()
	defer b.use(b.screen)
	for _, s := range []screen{desktop, phone, smallPhone, sidePhone} {
		b.use(s)
		b.shoot(name)
	}
}

func (u *testUser) serveView(args ...string) (server *conversation, address string) {
	u.t.Helper()
	server = u.start(append([]string{"serve"}, args...)...)
	address = strings.TrimPrefix(server.expect("Live view: "), "Live view: ")
	return server, address
}

// servePage serves a preset with the built-in engine and more text for its machine file, and opens the page.
func (b *browser) servePage(preset, extra string) (u *testUser, server *conversation, address string) {
	b.t.Helper()
	text, _ := config.PresetText(preset)
	return b.serveMachine(string(text)+"\n"+extra, "0")
}

// serveCrawling is servePage for a gantry that takes minutes over a drag, so that no test races it. The planner splits
// a drag that would take over about 25 s at the given speed.
func (b *browser) serveCrawling(preset, dragSpeedMMS string) (u *testUser, server *conversation, address string) {
	b.t.Helper()
	text, _ := config.PresetText(preset)
	return b.serveMachine(regexp.MustCompile(`drag_speed_mm_s = \S+`).ReplaceAllString(string(text), "drag_speed_mm_s = "+dragSpeedMMS), "0.15")
}

func (b *browser) serveMachine(text, timeScale string) (u *testUser, server *conversation, address string) {
	b.t.Helper()
	u = newUser(b.t)
	u.write("machine.toml", text+"\n[engine]\npath = \"builtin\"\n")
	server, address = u.serveView("--view=127.0.0.1:0", "--time-scale="+timeScale)
	b.open(address)
	return u, server, address
}

// viewFlag is the flag that serves a page at the same address again.
func viewFlag(address string) string {
	return "--view=" + strings.Trim(strings.TrimPrefix(address, "http:"), "/")
}
