package game_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/auth"
	"lodestone/internal/game/lichess/online"
	guimode "lodestone/internal/game/modes/gui"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func onPageTable(t *testing.T, options fake.Options, test func(*onlineTable)) {
	t.Helper()
	onOnlineTable(t, "", withoutSensors, options, test)
}

func TestLichessIsLeftAloneUntilItIsAskedFor(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		assert.ErrorContains(t, o.bridge.Do(o.t.Context(), lichess.Request{Kind: lichess.Seek, Clock: "3+0"}), "too fast")
		time.Sleep(time.Minute)
		assert.Empty(t, o.server.Requests(""))

		o.joinNew(rapid, lichess.Request{}).Resign()
		time.Sleep(online.RematchTime + time.Minute)
		assert.Zero(t, o.server.Streams("/"), "and afterwards")

		asked := len(o.server.Requests(""))
		require.NoError(t, os.Remove(filepath.Join(o.home, "lichess-token")))
		for _, kind := range []lichess.Kind{lichess.Join, lichess.TV} {
			assert.ErrorIs(t, o.bridge.Do(o.t.Context(), lichess.Request{Kind: kind}), api.ErrNoToken)
		}
		assert.Len(t, o.server.Requests(""), asked)
	})
}

func TestThePiecesAreSetUpBeforeASeekWhichKeepsTheBoard(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		o.start("startpos", players(player.Page, player.Page))
		o.enter("e4 d5 exd5")
		seek := lichess.Request{Kind: lichess.Seek, Clock: "15+10"}
		require.NoError(t, o.bridge.Start(seek))
		status := o.until("the seek is made", func(game.Status) bool { return o.server.Streams(fake.Seeks) == 1 })
		assert.Equal(t, board.AtRest, status.Board.State)
		assert.Equal(t, rules.Start().FEN(), status.FEN)
		assert.ErrorIs(t, o.games.Enter(o.t.Context(), "e4"), remote.ErrSeeking)
		assert.ErrorIs(t, o.games.Start(rules.Start(), game.Setup{}, nil), remote.ErrSeeking)
		assert.ErrorIs(t, o.bridge.Start(seek), remote.ErrSeeking)

		o.act("leave")
		assert.Zero(t, remote.Of(new(o.status().Game)))
		assert.Zero(t, o.server.Streams(fake.Seeks))

		require.NoError(t, o.bridge.Start(seek))
		time.Sleep(time.Second)
		g := o.server.MatchSeek()
		assert.Equal(t, g.ID, remote.Of(new(o.status().Game)).ID)
	})
}

func TestEveryWayOfGettingAGame(t *testing.T) {
	t.Parallel()
	const fen = "4k3/8/8/8/8/8/4P3/4K2R w K - 0 1"
	onPageTable(t, fake.Options{Willing: true}, func(o *onlineTable) {
		for _, r := range []lichess.Request{
			{Kind: lichess.Challenge, Friend: "@ann", Clock: "5+3", Side: api.BlackSide},
			{Kind: lichess.Challenge, Level: 3, From: fen, Side: api.WhiteSide},
			{Kind: lichess.Accept}, {Kind: lichess.Join},
		} {
			switch r.Kind {
			case lichess.Accept:
				time.AfterFunc(10*time.Minute, func() { o.server.Challenge(rapid) })
			case lichess.Join:
				time.AfterFunc(time.Minute, func() { o.server.StartGame(rapid) })
			}
			o.get(r)
			status := o.status()
			assert.Equal(t, board.AtRest, status.Board.State, r.Kind)
			assert.Equal(t, r.From == fen, status.FEN == fen)
			assert.Equal(t, r.Side == api.BlackSide, status.Game.Players[physical.White] == player.Remote)
			o.act("abort")
			assert.Equal(t, "The game was aborted", words.Result(o.status().Game.Result))
		}
		o.server.Challenge(rapid)
		time.Sleep(time.Second)
		o.act("decline")
		assert.Len(t, o.server.Requests("/decline"), 1)
	})
}

func TestOnlyTheServerEndsAGameAndItIsKept(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(fake.GameOptions{Time: 10 * time.Minute, Rated: true}, lichess.Request{})
		status := o.exchange(g, strings.Repeat("g1f3 g8f6 f3g1 f6g8 ", 3))
		require.False(t, status.Game.Result.Over(), "not even at a repetition")
		assert.Less(t, status.Game.Clock.Left[physical.White], 10*time.Minute-5*time.Second, "the gantry's time counts")

		o.server.Silence(fake.GameStream)
		for range 8 {
			o.server.Fail(fake.GameStream, fake.RateLimit)
		}
		time.Sleep(11 * time.Minute)
		status = o.status()
		assert.Zero(t, status.Game.Clock.Left[physical.White])
		assert.False(t, status.Game.Result.Over(), "nor when our own count runs out")
		assert.Contains(t, o.toldText(), "Lichess has had too many requests")

		time.Sleep(time.Hour)
		assert.Equal(t, game.Result{Score: game.BlackWins, Reason: game.FlagFall}, o.status().Game.Result)
		for _, tag := range []string{`[White "Player"]`, `[Black "Opponent"]`, `[Result "0-1"]`, `[Site "` + o.site.URL + "/" + g.ID, "Rated game", "600+0"} {
			assert.Contains(t, o.kept(), tag)
		}
	})
}

func TestOffersAndEndings(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		for result, end := range map[string]func(*fake.Game){
			"Drawn by agreement":        func(g *fake.Game) { g.OfferDraw(); require.NoError(t, o.games.AgreeDraw()) },
			"White resigns: black wins": func(*fake.Game) { require.NoError(t, o.games.Resign(nil)) },
			"Checkmate: black wins":     func(g *fake.Game) { o.exchange(g, "g2g4 d8h4") },
			"White wins by abandonment": func(g *fake.Game) { g.SetGone(true); time.Sleep(fake.ClaimTime); o.act("claim") },
		} {
			g := o.joinNew(fake.GameOptions{}, lichess.Request{})
			o.exchange(g, "f2f3 e7e5")
			end(g)
			assert.Equal(t, result, words.Result(o.status().Game.Result))
			assert.ErrorIs(t, o.games.TakeBack(), game.ErrOver)
		}

		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.exchange(g, "e2e4 d7d5 e4d5 d8d5")
		o.told()
		g.OfferDraw()
		g.Say("hello\nresult 1-0")
		assert.Equal(t, []string{"your opponent offers a draw", "chat Opponent: hello result 1-0"}, o.told())
		o.act("decline")
		require.NoError(t, o.games.TakeBack())
		assert.Equal(t, 4, o.status().Ply, "it is only asked for")
		g.OfferTakeback()
		assert.Equal(t, 2, o.settle(g).Ply)
		require.NoError(t, g.PlayElsewhere("b1c3"))
		assert.Equal(t, 3, o.settle(g).Ply)
	})
}

func TestAHaltedGantryHoldsUpNoMove(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{Opponent: fake.FirstMove}, func(o *onlineTable) {
		require.NoError(t, o.board.Halt())
		g, began := o.joinNew(rapid, lichess.Request{}), time.Now()
		for ply := 0; ply < 12; ply += 2 {
			status := o.status()
			require.Equal(t, ply, status.Ply)
			require.NoError(t, o.games.Enter(o.t.Context(), status.Game.Moves.Position().Moves()[3].String()))
		}
		assert.Zero(t, time.Since(began))
		assert.Zero(t, o.desk.State().Drags)
		require.NoError(t, o.games.Resume(o.t.Context(), o.status().Board.Fault.Number))
		assert.Equal(t, 12, o.settle(g).Ply)
	})
}

func TestABoardThatHasLostAPieceReturnsToTheGameFromTheStartPosition(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		require.NoError(t, o.games.Enter(o.t.Context(), "e4"))
		o.until("it drags", func(game.Status) bool { return o.desk.State().Dragging })
		require.NoError(t, o.board.Halt())
		require.NotNil(t, o.status().Board.Fault.Doubt)
		for i, piece := range o.machine.StartLayout().Pieces {
			o.desk.Place(i, piece.At)
		}
		require.NoError(t, o.games.Assume(o.t.Context(), rules.Start()))
		require.NoError(t, o.games.Resume(o.t.Context(), o.status().Board.Fault.Number))
		assert.Equal(t, 1, o.settle(g).Ply)
	})
}

func TestNothingElseChangesAGameOnLichess(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		earlier := o.join()
		earlier.playOut("d2d4")
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.exchange(g, "e2e4 e7e5")
		for what, err := range map[string]error{
			"start": o.games.Start(rules.Start(), game.Setup{}, nil), "swap": local.Swap(o.games), "watch": local.Watch(o.games),
			"play on": local.PlayOn(o.games, players(player.Engine, player.Page)), "demo": local.StartDemo(o.games), "step": replay.Step(o.games, 1),
			"replay": replay.Start(o.games, replay.Replay{Script: moves(t, "a2a3")}, 0), "assume": o.games.Assume(o.t.Context(), rules.Start()),
			"tv": o.bridge.Do(o.t.Context(), lichess.Request{Kind: lichess.TV}), "sign out": o.bridge.SignOut(o.t.Context()),
		} {
			assert.ErrorIs(t, err, remote.ErrOnline, what)
		}
		assert.Error(t, o.games.Resign(new(physical.Black)))
		require.NoError(t, o.games.Assume(o.t.Context(), g.Moves().Position()))

		for _, client := range []gui{earlier, o.join()} {
			for _, text := range []string{"e2e4 e7e5 g1f3", "e2e4 e7e5", "e2e4", "d2d4 d7d5"} {
				client.heard()
				client.Follow(moves(t, text))
				client.Think(physical.White)
				time.Sleep(2 * time.Minute)
				assert.Contains(t, client.heard(), "error: a", text)
				assert.ErrorIs(t, client.Wait(o.t.Context()), guimode.ErrBenched)
			}
		}
		assert.Equal(t, 2, o.settle(g).Ply)
		assert.Len(t, o.server.Requests(fake.Moves), 1)

		other := engine.Open(o.home, config.Engine{Command: engine.Builtin})
		job := engine.Job{Game: g.Moves(), Level: 1}
		assert.Empty(t, other.Think(o.t.Context(), job))
		o.act("leave")
		assert.NotEmpty(t, other.Think(o.t.Context(), job))
		assert.Equal(t, "started", g.Status())

		o.get(lichess.Request{Kind: lichess.Join, ID: o.site.URL + "/" + g.ID + "/white"})
		o.exchange(g, "g1f3")
		assert.Equal(t, 1, strings.Count(o.kept(), g.ID), "it is kept once")
	})
}

func TestAStopThatIsMeantForASeekSparesItsGame(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withoutSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{})
		o.act("stop")
		assert.Equal(t, 2, o.exchange(g, "e4 e7e5").Ply)
	})
}

func TestNoGestureChangesAGameOnLichess(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.moveByHand("a3")
		require.NoError(t, g.Play("h7h6"))
		o.settle(g)
		for what, carries := range map[string][][2]string{"a takeback, and the start": {{"h6", "h7"}, {"a3", "a2"}}, "the kings": {{"e1", "e4"}, {"e8", "d5"}}} {
			o.told()
			pieces := []int{o.lift(carries[0][0]), o.lift(carries[1][0])}
			o.desk.Put(pieces[0], o.at(carries[0][1]))
			o.desk.Put(pieces[1], o.at(carries[1][1]))
			time.Sleep(time.Minute)
			assert.Zero(t, o.status().Game.Result, what)
			assert.Contains(t, o.toldText(), "look at", what)
			pieces = []int{o.lift(carries[0][1]), o.lift(carries[1][1])}
			o.desk.Put(pieces[0], o.at(carries[0][0]))
			o.desk.Put(pieces[1], o.at(carries[1][0]))
			time.Sleep(time.Minute)
			assert.Equal(t, 2, o.settle(g).Ply, what)
			assert.Zero(t, o.status().Hand, what)
		}
		o.moveByHand("b3")
		o.carry("b3", "b2")
		time.Sleep(time.Minute)
		assert.Equal(t, 3, o.settle(g).Ply)
		assert.Len(t, o.server.Requests(fake.Moves), 2)
	})
}

func TestAMoveThatAnExpiredTokenLosesIsPutBack(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.server.ExpireTokens()
		for _, move := range []string{"e4", "d4"} {
			o.moveByHand(move)
			assert.Zero(t, o.settle(g).Ply)
			assert.Regexp(t, `4 was not played: .*expired`, o.toldText())
		}
		assert.ErrorContains(t, o.games.Enter(o.t.Context(), "e4"), "expired")

		o.server.AddToken("another", api.ScopePlay)
		require.NoError(t, os.WriteFile(filepath.Join(o.home, "lichess-token"), []byte("another"), 0o600))
		time.Sleep(2 * time.Second)
		assert.Contains(t, o.told(), "connected to Lichess")
		o.moveByHand("c4")
		assert.Equal(t, 1, o.settle(g).Ply)
	})
}

func TestATokenThatWasRefusedInErrorWorksOnceItIsGivenAgain(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withoutSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.server.ExpireTokens()
		require.NoError(t, o.games.Enter(o.t.Context(), "e4"))
		time.Sleep(time.Minute)
		assert.Len(t, o.server.Requests(fake.GameStream), 1, "a refused token is not tried again unasked")
		assert.Contains(t, o.toldText(), "your move e2e4 was not played")

		o.server.AddToken(fake.Token, api.ScopePlay)
		_, err := auth.NewKeeper(o.home, o.site).SignIn(o.t.Context(), fake.Token) // as a command does
		require.NoError(t, err)
		time.Sleep(2 * time.Second)
		assert.Equal(t, 1, o.exchange(g, "d4").Ply)
	})
}

func TestARestartRejoinsTheGame(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault     fake.Fault
		meanwhile func(*fake.Game) error
		want      string
		requests  int
	}{
		"the move never left":    {fake.HangRequest, func(*fake.Game) error { return nil }, "e2e4", 2},
		"it arrived unheard":     {fake.HangAnswer, func(g *fake.Game) error { return g.Play("e7e5") }, "e2e4 e7e5", 1},
		"another was made since": {fake.HangRequest, func(g *fake.Game) error { return g.PlayElsewhere("d2d4") }, "d2d4", 1},
		"the game has ended":     {fake.HangRequest, func(g *fake.Game) error { g.End("aborted", ""); return nil }, "", 1},
	} {
		t.Run(name, func(t *testing.T) {
			onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), withSensors, fake.Options{}, func(o *onlineTable) {
				g := o.joinNew(fake.GameOptions{}, lichess.Request{})
				o.server.Silence(fake.GameStream)
				o.server.Fail(fake.Moves, c.fault)
				o.moveByHand("e4")
				require.True(t, remote.Of(new(o.status().Game)).Unsent)
				o.restartAfter(func() { require.NoError(t, c.meanwhile(g)) })
				time.Sleep(time.Second)
				assert.Equal(t, moves(t, c.want).String(), o.settle(g).Game.Moves.String())
				assert.Len(t, o.server.Requests(fake.Moves), c.requests)
				assert.Equal(t, !strings.HasPrefix(c.want, "e2e4"), strings.Contains(remote.Of(new(o.status().Game)).Dropped, "e2e4 was not played"))
			})
		})
	}
}

func TestJoinPassesOverASavedGameThatHasEndedUnheard(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), withoutSensors, fake.Options{}, func(o *onlineTable) {
		first := o.joinNew(rapid, lichess.Request{})
		o.exchange(first, "e4 e7e5")
		var second *fake.Game
		o.restartAfter(func() {
			first.Resign()
			second = o.server.StartGame(rapid)
		})
		o.get(lichess.Request{Kind: lichess.Join})
		assert.Equal(t, second.ID, remote.Of(new(o.status().Game)).ID)
	})
}

func TestARestartEndsASeekAndContactsNobody(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), withoutSensors, fake.Options{}, func(o *onlineTable) {
		ctx, cancel := context.WithTimeout(o.t.Context(), time.Minute)
		defer cancel()
		saved := filepath.Join(o.home, "game.json")
		var seeking []byte
		time.AfterFunc(time.Second, func() { seeking, _ = os.ReadFile(saved) })
		require.Error(t, o.bridge.Do(ctx, lichess.Request{Kind: lichess.Seek, Clock: "10"}))
		asked := len(o.server.Requests(""))
		o.restartAfter(func() { require.NoError(t, os.WriteFile(saved, seeking, 0o600)) })
		assert.Equal(t, 2, o.enter("e4").Ply)
		assert.Len(t, o.server.Requests(""), asked)
	})
}

func TestAWatchedGameSkipsAheadOfTheGantry(t *testing.T) {
	t.Parallel()
	const opening = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8f6 d2d3 e8g8 c1g5 h7h6"
	for _, kind := range []lichess.Kind{lichess.TV, lichess.Game, lichess.Broadcast} {
		t.Run(fmt.Sprint(kind), func(t *testing.T) {
			onPageTable(t, fake.Options{}, func(o *onlineTable) {
				g := o.server.StartGame(fake.GameOptions{})
				o.server.Feature(g)
				o.get(lichess.Request{Kind: kind, ID: map[lichess.Kind]string{lichess.Game: g.ID, lichess.Broadcast: "round123"}[kind]})
				time.Sleep(time.Second)
				assert.ErrorIs(t, o.games.Enter(o.t.Context(), "e4"), remote.ErrWatching)
				for _, step := range moves(t, opening).Since(0) {
					_ = g.Play(step.Last().String()) // whichever side's it is
					_ = g.PlayElsewhere(step.Last().String())
					time.Sleep(100 * time.Millisecond)
				}
				g.Resign()
				o.requireShows(opening)
				assert.Less(t, strings.Count(o.toldText(), "drags"), 4)
				assert.Equal(t, kind != lichess.TV, o.status().Game.Result.Score == game.WhiteWins)
				assert.Empty(t, o.kept())

				o.start("startpos", game.Setup{})
				o.status()
				assert.Zero(t, o.server.Streams("/"))
			})
		})
	}
}
