package engine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

// fake is an engine in memory that does one thing at a time, as a loading lc0 does.
type fake struct {
	greeting string // before uciok
	loadsOn  string // the command before whose first answer it is silent
	loadTime time.Duration
	thinking time.Duration
	answer   string // to go; by default a move that the built-in search would not play
	onStop   string

	mu     sync.Mutex
	starts int
	heard  []string
}

func (f *fake) launch(command) (*process, error) {
	f.starts++
	input, stdin := io.Pipe()
	stdout, output := io.Pipe()
	killed, exited := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(exited)
		defer output.Close()
		defer input.Close()
		loadsOn := f.loadsOn
		for lines := bufio.NewScanner(input); lines.Scan(); {
			f.mu.Lock()
			f.heard = append(f.heard, lines.Text())
			f.mu.Unlock()
			command, _ := uci.Split(lines.Text())
			delay := map[string]time.Duration{"go": f.thinking}[command]
			if command == loadsOn {
				delay, loadsOn = f.loadTime, ""
			}
			select {
			case <-time.After(delay):
			case <-killed:
				return
			}
			answers := map[string]string{"uci": f.greeting + "uciok", "isready": "readyok", "go": "bestmove a2a3", "stop": f.onStop}
			if f.answer != "" {
				answers["go"] = f.answer
			}
			fmt.Fprintln(output, answers[command])
		}
	}()
	return newProcess(stdin, stdout, io.NopCloser(strings.NewReader("")), func() { close(killed) }, func() error {
		<-exited
		return nil
	}), nil
}

// player asks an engine for moves, and keeps its complaints.
type player struct {
	*Engine
	t        *testing.T
	game     *rules.Game
	problems []error
}

func withFake(t *testing.T, f *fake, settings config.Engine, test func(*player)) {
	t.Helper()
	original := launch
	launch = f.launch
	defer func() { launch = original }()
	settings.Command, _ = os.Executable()
	synctest.Test(t, func(t *testing.T) {
		p := &player{Engine: Open(t.TempDir(), settings), t: t, game: rules.NewGame(rules.Start())}
		defer p.Close()
		test(p)
	})
}

// think takes arguments of go. On a virtual clock the built-in search ends only if they bound its depth.
func (p *player) think(arguments string) string {
	limits, err := uci.ParseLimits(arguments, p.game.Position())
	require.NoError(p.t, err)
	return p.Think(p.t.Context(), Job{Game: p.game, Limits: limits, Problem: func(err error) { p.problems = append(p.problems, err) }})[0].String()
}

func TestAnEngineMayLoadWhileTheClockAllows(t *testing.T) {
	for _, command := range []string{"uci", "isready", "go"} {
		for arguments, loadTime := range map[string]time.Duration{"wtime 600000 depth 1": 50 * time.Second, "nodes 1": 50 * time.Second} {
			f := &fake{loadsOn: command, loadTime: loadTime}
			withFake(t, f, config.Engine{}, func(p *player) {
				p.NewGame()
				assert.Equal(t, "a2a3", p.think(arguments), command)
				assert.Empty(t, p.problems, command)
				assert.NoError(t, p.Fallback())
				assert.Equal(t, 1, f.starts)
			})
		}
	}
}

func TestAnEngineThatLoadsOverSeveralShortMovesTakesOver(t *testing.T) {
	for _, command := range []string{"uci", "isready", "go"} {
		withFake(t, &fake{loadsOn: command, loadTime: 10 * time.Second}, config.Engine{}, func(p *player) {
			p.NewGame()
			for range 3 {
				began := time.Now()
				assert.NotEqual(t, "a2a3", p.think("movetime 1000 depth 1"))
				assert.Less(t, time.Since(began), time.Second)
				assert.Error(t, p.Fallback())
				time.Sleep(2 * time.Second)
			}
			time.Sleep(10 * time.Second)
			assert.Equal(t, "a2a3", p.think("movetime 1000 depth 1"), command)
			assert.NoError(t, p.Fallback())
		})
	}
}

func TestAHungEngineIsGivenUpAndTriedAgainInANewGame(t *testing.T) {
	f := &fake{thinking: time.Hour}
	withFake(t, f, config.Engine{}, func(p *player) {
		p.NewGame()
		for range 3 {
			p.think("depth 1")
		}
		assert.ErrorContains(t, p.Fallback(), "hangs; the built-in search plays the rest of this game")
		assert.Equal(t, 2, f.starts)
		synctest.Wait() // for the killed fakes to end
		f.thinking = 0
		p.NewGame()
		assert.Equal(t, "a2a3", p.think("depth 1"))
		assert.NoError(t, p.Fallback())
	})
}

func TestAnEngineThatReadsNothingWhileItThinksIsWaitedFor(t *testing.T) {
	f := &fake{thinking: time.Minute}
	withFake(t, f, config.Engine{}, func(p *player) {
		for _, arguments := range []string{"depth 8", "depth 8", "wtime 0 winc 120000"} {
			assert.Equal(t, "a2a3", p.think(arguments), arguments)
		}
		assert.Empty(t, p.problems)
		assert.Equal(t, 1, f.starts)

		ctx, cancel := context.WithTimeout(p.t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		assert.NotEmpty(t, p.Think(ctx, Job{Game: p.game, Limits: uci.Limits{Numbers: map[string]int64{"depth": 1}}}))
		assert.Equal(t, time.Second+stopTimeout, time.Since(began))
		assert.Equal(t, "a2a3", p.think("depth 8"), "the search that it never left costs it no move")
		assert.NoError(t, p.Fallback())
	})
}

func TestALevelSoonGivesUpAHungEngine(t *testing.T) {
	withFake(t, &fake{thinking: time.Hour}, config.Engine{}, func(p *player) {
		began := time.Now()
		mateInOne, err := rules.ParseGame("startpos moves f2f3 e7e5 g2g4", nil) // which the built-in search soon finds
		require.NoError(t, err)
		p.Think(p.t.Context(), Job{Game: mateInOne, Level: MaxLevel})
		assert.ErrorContains(t, p.Fallback(), "hangs")
		assert.Less(t, time.Since(began), time.Minute)
	})
}

func TestAnEngineWithNoOptionsLoadsOffTheClock(t *testing.T) {
	f := &fake{}
	withFake(t, f, config.Engine{}, func(p *player) {
		require.NoError(t, p.Ready(p.t.Context()))
		assert.Equal(t, []string{"uci", "isready"}, f.heard)
	})
}

func TestASpentClockStillGetsTheEnginesMove(t *testing.T) {
	withFake(t, &fake{loadsOn: "uci", loadTime: 3 * time.Second, thinking: 2 * time.Second}, config.Engine{}, func(p *player) {
		for _, arguments := range []string{"wtime -40 btime 900", "wtime 0 winc 5000", "wtime 0 winc 10", "wtime 0 btime 0 depth 8", "movetime 0"} {
			assert.Equal(t, "a2a3", p.think(arguments), arguments)
		}
		assert.Empty(t, p.problems)
	})
}

func TestTheMachineFilesOptionsAndLimitReachTheEngine(t *testing.T) {
	f := &fake{}
	limit, _ := uci.ParseFixedLimit("nodes 1")
	withFake(t, f, config.Engine{Limit: limit, Options: []uci.Setting{{Name: "Net", Value: "maia", HasValue: true}}}, func(p *player) {
		p.think("wtime 60000 searchmoves a2a3")
		assert.Equal(t, []string{"uci", "setoption name Net value maia", "isready", "position startpos", "go nodes 1 searchmoves a2a3"}, f.heard)
	})
}

func TestAnEngineMayCastleOntoItsRook(t *testing.T) {
	game, err := rules.ParseGame("fen r3k3/8/8/8/8/8/8/4K2R w Kq", nil)
	require.NoError(t, err)
	for _, castling := range []string{"e1h1", "O-O"} {
		withFake(t, &fake{answer: "bestmove " + castling + " ponder e8a8"}, config.Engine{}, func(p *player) {
			job := Job{Game: game, Limits: uci.Limits{Numbers: map[string]int64{"depth": 1}}}
			assert.Equal(t, "[e1g1 e8c8]", fmt.Sprint(p.Think(p.t.Context(), job)))
			assert.NoError(t, p.Fallback())
		})
	}
}

func TestALevelIsNotGivenTheWholeClock(t *testing.T) {
	f := &fake{}
	withFake(t, f, config.Engine{}, func(p *player) {
		p.Think(p.t.Context(), Job{Game: p.game, Level: MaxLevel, Limits: uci.Clocks(time.Hour, time.Hour, 0)})
		assert.Contains(t, f.heard, "go depth 24 movetime 950")
	})
}

func TestALevelWaitsForASilentEngineWhileTheClockAllows(t *testing.T) {
	withFake(t, &fake{thinking: 20 * time.Second}, config.Engine{}, func(p *player) {
		for range 2 {
			line := p.Think(p.t.Context(), Job{Game: p.game, Level: MaxLevel, Limits: uci.Clocks(10*time.Minute, time.Minute, 0)})
			assert.Equal(t, "[a2a3]", fmt.Sprint(line))
			assert.NoError(t, p.Fallback())
		}
	})
}

func TestALevelSaysWhenTheBuiltinSearchSharesTheMoves(t *testing.T) {
	withFake(t, &fake{}, config.Engine{}, func(p *player) {
		for _, level := range []int{3, MaxLevel} {
			p.Think(p.t.Context(), Job{Game: p.game, Level: level, Problem: func(err error) { p.problems = append(p.problems, err) }})
		}
		require.Len(t, p.problems, 1)
		assert.ErrorContains(t, p.problems[0], "plays for it in 5 moves of 7 at level 3")
	})
}

func TestAnEngineThatKnowsNoLimitOfNodesIsStopped(t *testing.T) {
	withFake(t, &fake{answer: "info depth 2 nodes 101 pv a2a3", onStop: "bestmove a2a3"}, config.Engine{}, func(p *player) {
		ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
		defer cancel()
		p.Think(ctx, Job{Game: p.game, Limits: uci.Limits{Numbers: map[string]int64{"nodes": 100}}})
		assert.NoError(t, ctx.Err())
		assert.NoError(t, p.Fallback())
	})
}

func TestAnEngineMayStartWithAByteOrderMark(t *testing.T) {
	withFake(t, &fake{answer: "\ufeffbestmove a2a3\r"}, config.Engine{}, func(p *player) {
		assert.Equal(t, "a2a3", p.think("depth 1"))
	})
}

func TestLastWordsKeepTheCauseAboveAStackTrace(t *testing.T) {
	var p process
	for _, line := range []string{"loading", "\x1b[1;31mpanic: no weights\x1b[0m", "", "at 1", "at 2", "at 3", "at 4"} {
		p.saidAside.add(line)
	}
	assert.Equal(t, ", after saying: panic: no weights / at 2 / at 3 / at 4", p.lastWords())
}

func TestAProblemIsPostedUntilItIsWithdrawn(t *testing.T) {
	home := t.TempDir()
	assert.Empty(t, Posted(home))
	withdraw := Post(home, "it has ended")
	assert.Equal(t, "it has ended", Posted(home))
	withdraw()
	assert.Empty(t, Posted(home))
}
