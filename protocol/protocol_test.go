package protocol_test

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
	"lodestone/protocol"
)

// log is a list that one goroutine adds to and another takes.
type log struct {
	mu    sync.Mutex
	lines []string
}

func (l *log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, strings.TrimSuffix(string(line), "\n"))
	return len(line), nil
}

func (l *log) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}

// fakeBoard notes what it is asked to do.
type fakeBoard struct {
	calls    log
	engine   string
	busyFor  time.Duration
	waitFail error
}

func (b *fakeBoard) Choose(string, string) (string, error) { return b.engine, nil }
func (b *fakeBoard) SetHandMoves(on bool)                  { fmt.Fprint(&b.calls, "hand moves ", on) }
func (b *fakeBoard) NewGame()                              { fmt.Fprint(&b.calls, "new game") }
func (b *fakeBoard) Follow(game *rules.Game)               { fmt.Fprint(&b.calls, "follow ", game) }
func (b *fakeBoard) Think(rules.Position)                  { fmt.Fprint(&b.calls, "think") }
func (b *fakeBoard) Expect(_ rules.Position, m rules.Move) { fmt.Fprint(&b.calls, "expect ", m) }
func (b *fakeBoard) ReportEngine(problem string)           { fmt.Fprint(&b.calls, "engine: ", problem) }
func (b *fakeBoard) Noticed() <-chan struct{}              { return nil }
func (b *fakeBoard) Notices() []string                     { return nil }
func (b *fakeBoard) Close()                                { fmt.Fprint(&b.calls, "close") }

func (b *fakeBoard) Wait(ctx context.Context) error {
	select {
	case <-time.After(b.busyFor):
		return b.waitFail
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *fakeBoard) Layout(context.Context) (*physical.Machine, physical.Layout, error) {
	return nil, physical.Layout{}, io.ErrClosedPipe
}

func (b *fakeBoard) Plan(context.Context, physical.Placement, physical.Placement) (*physical.Machine, physical.Plan, error) {
	return nil, physical.Plan{}, io.ErrClosedPipe
}

// gui holds a conversation on a virtual clock, where a search ends only if it has a depth.
type gui struct {
	in    io.Writer
	heard log
}

func converse(t *testing.T, board protocol.Board, test func(*testing.T, *gui)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		theirs, ours := io.Pipe()
		g := &gui{in: ours}
		go protocol.Run(t.Context(), theirs, &g.heard, protocol.Options{Board: board, Home: t.TempDir()})
		test(t, g)
		_ = ours.Close()
		synctest.Wait()
	})
}

// send returns the replies that come with no time passing, less a search's progress.
func (g *gui) send(lines ...string) []string {
	for _, line := range lines {
		fmt.Fprintln(g.in, line)
		synctest.Wait()
	}
	return g.after(0)
}

func (g *gui) after(wait time.Duration) []string {
	time.Sleep(wait)
	synctest.Wait()
	return slices.DeleteFunc(g.heard.take(), func(line string) bool { return strings.Contains(line, " nodes ") })
}

func TestTheBoardIsToldOfASearchBeforeItsMove(t *testing.T) {
	b := &fakeBoard{engine: "builtin"}
	converse(t, b, func(t *testing.T, g *gui) {
		assert.Equal(t, []string{"bestmove e7e5"}, g.send("ucinewgame", "position startpos moves e2e4", "go depth 1 searchmoves e7e5"))
		assert.Equal(t, []string{"new game", "follow startpos moves e2e4", "think", "expect e7e5", "follow startpos moves e2e4 e7e5"}, b.calls.take())
	})
	assert.Equal(t, []string{"close"}, b.calls.take())
}

func TestAnAnalysisMovesNothing(t *testing.T) {
	b := &fakeBoard{engine: "builtin"}
	converse(t, b, func(t *testing.T, g *gui) {
		assert.Empty(t, g.send("go infinite depth 1 searchmoves e2e4"))
		assert.Equal(t, []string{"bestmove e2e4"}, g.send("stop"))
		assert.Empty(t, g.send("stop"))
		assert.Equal(t, []string{"bestmove e2e4"}, g.send("setoption name UCI_AnalyseMode value true", "go depth 1 searchmoves e2e4"))
		assert.Empty(t, b.calls.take())
	})
}

func TestIsReadyWaitsForTheBoardOnlySoLong(t *testing.T) {
	converse(t, &fakeBoard{engine: "builtin", busyFor: time.Minute, waitFail: io.ErrNoProgress}, func(t *testing.T, g *gui) {
		assert.Empty(t, g.send("position startpos moves e2e4", "isready"))
		assert.Empty(t, g.after(7999*time.Millisecond))
		assert.Equal(t, []string{"readyok"}, g.after(time.Millisecond))

		assert.Empty(t, g.send("isready", "ucinewgame"))
		assert.Equal(t, []string{"readyok"}, g.after(300*time.Millisecond))

		assert.Empty(t, g.send("wait", "colour d3"))
		assert.Equal(t, []string{"info string error: " + io.ErrNoProgress.Error(), "unsettled", "colour d3 white"}, g.after(time.Minute))
	})
}

func TestDroppedRightsAreToldOnce(t *testing.T) {
	const position = "position fen 4k3/8/8/8/8/8/8/4K2R w KQ - 0 1"
	b := &fakeBoard{engine: "builtin"}
	converse(t, b, func(t *testing.T, g *gui) {
		assert.Equal(t, []string{"info string the castling rights Q were dropped, as their king or rook has moved"},
			g.send(position, position+" moves e1h1"))
		assert.Contains(t, b.calls.take(), "follow fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1 moves e1g1")
	})
}

func TestTheBoardShowsWhyTheChosenEngineIsNotPlaying(t *testing.T) {
	const missing = "engine: the engine no-such-%s is not an installed program"
	b := &fakeBoard{engine: "no-such-default"}
	converse(t, b, func(t *testing.T, g *gui) {
		assert.Regexp(t, "error: .*no-such-default.*built-in", g.send("isready")[0])
		g.send("setoption name Engine value builtin", "setoption name Engine value no-such-choice", "setoption name Engine value builtin")
		assert.Equal(t, []string{
			fmt.Sprintf(missing, "default"), "engine: ", fmt.Sprintf(missing, "choice") + "; the built-in search plays instead", "engine: ",
		}, b.calls.take())
	})
}

func TestItEndsThoughNobodyReadsItsOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, out := io.Pipe()
		defer unread.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		b := &fakeBoard{engine: "builtin"}
		protocol.Run(ctx, strings.NewReader("help\n"), out, protocol.Options{Board: b})
		told, _ := ctx.Deadline()
		assert.Less(t, time.Since(told), time.Second)
		assert.Equal(t, []string{"close"}, b.calls.take())
	})
}

func TestALevelEndsTheSearchButNotAnAnalysis(t *testing.T) {
	converse(t, &fakeBoard{engine: "builtin"}, func(t *testing.T, g *gui) {
		assert.Contains(t, g.send("uci"), "option name Level type spin default 0 min 0 max 8")
		assert.Regexp(t, "error: the option Level takes 1 to 8", g.send("setoption name Level value 9")[0])
		const search = "go depth 5 searchmoves a2a3 h2h3"
		depths := func(lines ...string) string {
			for _, line := range append(lines, "position startpos", search) {
				fmt.Fprintln(g.in, line)
				synctest.Wait()
			}
			return strings.Join(g.heard.take(), "\n")
		}
		assert.Regexp(t, "(?s)depth 5 .*bestmove", depths())
		weak := depths("setoption name Level value 1")
		assert.Contains(t, weak, "bestmove")
		assert.NotContains(t, weak, "depth 5 ")
		assert.Contains(t, depths("setoption name UCI_AnalyseMode value true"), "depth 5 ")
	})
}

func TestAMoveMayBeTypedInCapitals(t *testing.T) {
	converse(t, &fakeBoard{engine: "builtin"}, func(t *testing.T, g *gui) {
		assert.Equal(t, []string{"move e2e4 pawn", "move g8f6 knight"}, g.send("move E4", "move NF6"))
	})
}
