package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/machine/config"
	"lodestone/internal/service"
)

// farEnd plays the service by hand.
type farEnd struct {
	net.Conn
	requests chan service.Request
	notices  chan string
}

func scripted(t *testing.T) (*Client, farEnd) {
	near, conn := net.Pipe()
	far := farEnd{conn, make(chan service.Request, 16), make(chan string, 16)}
	go func() {
		for in := json.NewDecoder(conn); ; {
			var r service.Request
			if in.Decode(&r) != nil {
				return
			}
			far.requests <- r
		}
	}()
	t.Cleanup(func() { _ = conn.Close() })
	return newClient(near, func(n service.Notice) { far.notices <- n.Text }), far
}

func (f farEnd) reply(r service.Reply) { _ = json.NewEncoder(f).Encode(r) }

func TestEachCallGetsItsOwnAnswerAfterItsNotices(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, far := scripted(t)
		for _, fen := range []string{"first", "second"} {
			go func() {
				read, err := action.ReadFEN.Ask(t.Context(), c, action.FENBody{FEN: fen})
				assert.NoError(t, err)
				far.notices <- fen + " got " + read.FEN
			}()
			synctest.Wait()
		}
		first, second := <-far.requests, <-far.requests
		far.reply(service.Reply{ID: second.ID, Body: second.Body, Notices: []service.Notice{{Text: "news"}}})
		synctest.Wait()
		far.reply(service.Reply{ID: first.ID, Body: first.Body})
		assert.Equal(t, []string{"news", "second got second", "first got first"}, []string{<-far.notices, <-far.notices, <-far.notices})
	})
}

func TestACallThatIsGivenUpIsCancelledAndALostServiceEndsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, far := scripted(t)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, action.AwaitRest.Do(ctx, c), context.DeadlineExceeded)
		asked := <-far.requests
		assert.Equal(t, service.Request{ID: asked.ID, Op: service.Cancel}, <-far.requests)

		time.AfterFunc(time.Hour, func() { _ = far.Close() })
		assert.ErrorIs(t, action.AwaitRest.Do(t.Context(), c), ErrGone)
		assert.ErrorIs(t, action.AwaitRest.Do(t.Context(), c), ErrGone)
	})
}

func TestAHaltWaitsForASlowStopButNotForASilentService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, alive := range []bool{true, false} {
			near, far := net.Pipe()
			go func() {
				for in := json.NewDecoder(far); ; {
					var r service.Request
					if in.Decode(&r) != nil {
						return
					}
					if answer := func() { (farEnd{Conn: far}).reply(service.Reply{ID: r.ID, Needs: "a resume"}) }; alive {
						time.AfterFunc(map[bool]time.Duration{true: time.Minute}[r.Op == service.Halt], answer)
					}
				}
			}()
			began := time.Now()
			needs, err := haltOver(t.Context(), near)
			if alive {
				assert.NoError(t, err)
				assert.Equal(t, "a resume", needs)
			} else {
				assert.ErrorIs(t, err, errSilent)
				assert.Equal(t, signOfLifeTimeout, time.Since(began))
			}
		}
	})
}

func TestAFollowerSendsOnlyTheNewMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, far := scripted(t)
		f := NewFollower(Options{Home: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
		defer f.Close()
		f.enqueue(func() { f.client = c })
		for _, step := range [][2]string{
			{"e2e4", `{"Game":"startpos moves e2e4"}`}, {"e2e4 e7e5 g1f3", `{"Moves":["e7e5","g1f3"]}`},
			{"e2e4 e7e5 g1f3", `{}`}, {"e2e4 c7c5", `{"Game":"startpos moves e2e4 c7c5"}`},
		} {
			moves, err := rules.ParseGame("startpos moves "+step[0], nil)
			require.NoError(t, err)
			f.Follow(moves)
			assert.JSONEq(t, step[1], string((<-far.requests).Body))
		}
	})
}

func newHome(t *testing.T) Options {
	t.Helper()
	home := t.TempDir()
	lanes, _ := config.PresetText("lanes")
	require.NoError(t, os.WriteFile(filepath.Join(home, "machine.toml"), fmt.Appendf(lanes[:len(lanes):len(lanes)], "\n[engine]\npath = 'builtin'\n"), 0o600))
	return Options{Home: home, Log: slog.New(slog.DiscardHandler)}
}

func TestAnErrorKeepsItsTypeAcrossTheConnection(t *testing.T) {
	t.Parallel()
	c, err := Inspect(t.Context(), newHome(t))
	require.NoError(t, err)
	defer c.Close()
	assert.ErrorIs(t, action.Confirm.Do(t.Context(), c), game.ErrNoSensors)
	assert.NotErrorIs(t, action.Confirm.Do(t.Context(), c), game.ErrOver)
	assert.ErrorIs(t, c.Call(t.Context(), action.Move.Name, 7, nil), action.ErrBadBody)
	assert.ErrorContains(t, c.Call(t.Context(), "dance", nil, nil), `no request "dance"`)

	require.NoError(t, action.Halt.Do(t.Context(), c))
	err = action.Reset.Do(t.Context(), c)
	fault, ok := errors.AsType[board.Fault](err)
	assert.True(t, ok && fault.Halted, err)
	assert.True(t, strings.HasSuffix(err.Error(), "run `lodestone resume`"), err)
}

func TestAHaltThatNobodyHearsIsFoundByTheNextClient(t *testing.T) {
	t.Parallel()
	options := newHome(t)
	_, err := Join(t.Context(), options)
	require.ErrorIs(t, err, service.ErrNotRunning)
	needs, err := Halt(t.Context(), options)
	require.NoError(t, err)
	assert.Contains(t, needs, "halted")
	c, err := Inspect(t.Context(), options)
	require.NoError(t, err)
	defer c.Close()
	status, err := c.Status(t.Context())
	require.NoError(t, err)
	assert.True(t, status.Board.Fault.Halted)
}
