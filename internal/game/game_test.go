package game_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

func players(white, black player.Kind) game.Setup {
	return game.Setup{Players: [2]player.Kind{white, black}}
}

var twoPeople = players(player.Page, player.Page)

func timed(setup game.Setup, base, increment time.Duration) game.Setup {
	setup.Clock = game.TimeControl{Base: base, Increment: increment}
	return setup
}

func TestEachEndingIsNamedKeptAndStaysUp(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ fen, moves, said, score string }{
		{"startpos", foolsMate, "Checkmate: black wins", "0-1"},
		{"7k/8/6K1/8/8/8/8/5Q2 w", "Qf7", "Stalemate", "1/2-1/2"},
		{"7k/8/8/8/8/8/1r6/K7 w", "Kxb2", "Drawn by insufficient material", "1/2-1/2"},
		{"7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rc1", "Drawn by the fifty-move rule", "1/2-1/2"},
		{"startpos", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Drawn by threefold repetition", "1/2-1/2"},
	} {
		onKeptTable(t, func(b *table) {
			b.start(c.fen, twoPeople)
			b.enter(c.moves)
			b.restart()
			assert.Equal(t, c.said, words.Result(b.status().Game.Result))
			require.ErrorIs(t, b.games.Enter(b.t.Context(), "a3"), game.ErrOver)
			assert.Contains(t, b.kept(), `[Result "`+c.score+`"]`)
			assert.Equal(t, c.fen != "startpos", strings.Contains(b.kept(), "[FEN "))
		})
	}
}

func TestNobodyPaysForTheGantrysTime(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("r3k3/8/8/8/8/8/8/R3K3 w", timed(twoPeople, 10*time.Second, 2*time.Second))
		require.ErrorIs(t, b.games.Enter(b.t.Context(), "Rxa8"), game.ErrSettingUp)
		b.rest()
		time.Sleep(3 * time.Second)
		left := b.enter("Ra7").Game.Clock.Left
		assert.InDelta(t, 9, left[0].Seconds(), 0.05)
		assert.InDelta(t, 10, left[1].Seconds(), 0.05)

		require.NoError(t, b.board.Halt())
		time.Sleep(time.Hour)
		require.NoError(t, b.games.Resume(b.t.Context(), 0))
		time.Sleep(9 * time.Second)
		assert.False(t, b.status().Game.Result.Over())
		time.Sleep(2 * time.Second)
		assert.Equal(t, game.Result{Score: "1-0", Reason: game.FlagFall}, b.status().Game.Result)
	})
}

func TestAFlagAgainstABareKingIsADraw(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("4k3/8/8/8/8/8/8/R3K3 w", timed(twoPeople, time.Second, 0))
		time.Sleep(time.Hour)
		assert.Equal(t, game.Draw, b.status().Game.Result.Score)
	})
}

func TestANightSwitchedOffChangesNothing(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		setup := timed(twoPeople, time.Minute, time.Second)
		setup.Level = 5
		b.start("r3k2r/PP1p4/8/4P3/8/8/8/QQ2K2R w Kkq - 3 20", setup)
		b.enter("bxa8=Q+ Ke7 Kf1 d5")
		time.Sleep(7 * time.Second)
		before := b.status()
		require.NotEmpty(t, before.Board.StandIns)
		b.restart()
		time.Sleep(time.Hour)
		after := b.status()
		assert.Equal(t, before.Game.Moves.String(), after.Game.Moves.String())
		assert.InDeltaSlice(t, before.Game.Clock.Left[:], after.Game.Clock.Left[:], float64(time.Millisecond))
		assert.Equal(t, before.Board.StandIns, after.Board.StandIns)
		assert.Equal(t, 5, after.Game.Level)
		assert.True(t, b.enter("exd6").Game.Clock.Running, "en passant is still there, and a move starts the clock")
	})
}

func TestAssumeKeepsTheFieldsItIsGiven(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		const fen = "r3k3/8/8/8/3Pp3/8/8/4K2R b Kq d3 0 31"
		position, err := rules.ParseFEN(fen)
		require.NoError(t, err)
		require.NoError(t, b.games.Assume(b.t.Context(), position))
		b.restart()
		assert.Equal(t, fen, b.status().FEN)
	})
}

func TestAMoveThatWasSavedButNotJournalledIsFinished(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4")
		b.board.Finish()
		path := filepath.Join(b.home, "game.json")
		b.games.Close()
		require.NoError(t, os.WriteFile(path, []byte(`{"version": 1, "moves": "startpos moves e2e4 e7e5", "players": ["page", "page"], "level": 3}`), 0o600))
		b.open()
		assert.Equal(t, board.Unfinished, b.status().Board.Fault.Kind)
		require.NoError(t, b.games.Resume(b.t.Context(), 0))
		b.requireShows("e2e4 e7e5")
	})
}

func TestASavedGameThatCannotBeReadIsSaidAndKept(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		path := filepath.Join(b.home, "game.json")
		b.close()
		require.NoError(t, os.WriteFile(path, []byte(`{"version": 3}`), 0o600))
		b.open()
		assert.Contains(t, b.status().Unsaved, "it is version 3")
		assert.FileExists(t, path+".old")
	})
}

func TestTheFirstMoveTakesASideAndTheEngineTheOther(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		assert.Equal(t, 2, b.enter("e4").Ply)
		require.NoError(t, b.games.TakeBack())
		assert.Zero(t, b.rest().Ply)

		require.NoError(t, local.Swap(b.games))
		b.rest()
		require.NoError(t, b.games.TakeBack())
		status := b.rest()
		assert.Equal(t, [2]player.Kind{player.Engine, player.Page}, status.Game.Players, "the person stays Black")
		assert.Equal(t, 1, status.Ply)

		require.NoError(t, b.games.Resign(nil))
		assert.Contains(t, b.kept(), `[Result "1-0"]`)
		require.NoError(t, local.Swap(b.games))
		assert.Equal(t, status.Game.Players, b.rest().Game.Players, "a finished game keeps its players")
	})
}

func TestAMoveThatIsEnteredForAHandIsNotDragged(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", players(player.Hand, player.Page))
		b.desk.Place(b.desk.Lift(b.at("e2")), b.at("e4"))
		b.enter("e4 e5")
		assert.Equal(t, 1, b.requireShows("e2e4 e7e5"))
	})
}

func TestWatchPlaysOnInALongEnding(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("r6k/8/8/8/8/8/8/1R4K1 w - - 60 70", twoPeople)
		number := b.rest().Game.Number
		require.NoError(t, local.Watch(b.games))
		b.until("it is over", func(s game.Status) bool { return s.Game.Result.Over() })
		time.Sleep(time.Hour)
		assert.Equal(t, number, b.status().Game.Number)
	})
}

func TestTheDemoShowsItsResultBeforeItResets(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		require.NoError(t, local.StartDemo(b.games))
		for !b.status().Game.Result.Over() {
			time.Sleep(3 * time.Second)
		}
		first := b.rest().Game.Number
		time.Sleep(4 * time.Second)
		assert.Equal(t, first, b.status().Game.Number)
		time.Sleep(5 * time.Second)
		assert.Greater(t, b.status().Game.Number, first)
	})
}

func TestAReplayPausesStepsSurvivesAHaltAndIsPlayedOn(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		require.NoError(t, replay.Start(b.games, replay.Replay{Script: moves(t, book), Pause: time.Second}, 0))
		b.until("two plies are shown", func(s game.Status) bool { return s.Ply == 2 && s.Board.State == board.AtRest })
		require.NoError(t, replay.Step(b.games, -1))
		b.requireShows("e2e4")
		require.NoError(t, replay.Step(b.games, 1))
		b.restart()
		require.NoError(t, b.games.Resume(b.t.Context(), 0))
		b.requireShows("e2e4 e7e5")

		require.NoError(t, replay.Pause(b.games, false))
		require.NoError(t, b.board.Halt())
		require.NoError(t, b.games.Resume(b.t.Context(), 0))
		b.requireShows(book)
		assert.Empty(t, b.kept(), "a replay is no new game")

		require.NoError(t, local.PlayOn(b.games, twoPeople))
		b.enter("Nf6")
		assert.Contains(t, b.kept(), "4. Ba4 Nf6 { Player takes over } *")
	})
}

func TestAMoveOrATakebackPlaysOnFromAReplayThatIsNotRunning(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		script := replay.Replay{Script: moves(t, "e2e4 e7e5"), Pause: time.Second}
		require.NoError(t, replay.Start(b.games, script, 0))
		require.ErrorIs(t, b.games.Enter(t.Context(), "d4"), replay.ErrRunning)
		require.ErrorIs(t, b.games.TakeBack(), replay.ErrRunning)
		b.requireShows("e2e4 e7e5")
		require.Error(t, b.games.Enter(t.Context(), "Ke3"))
		assert.NotNil(t, replay.Of(new(b.status().Game)).Script, "a refused move changes nothing")
		b.enter("Nf3")
		b.until("the engine has replied", func(s game.Status) bool { return s.Ply == 4 })

		require.NoError(t, replay.Start(b.games, script, 0))
		b.requireShows("e2e4 e7e5")
		require.NoError(t, b.games.TakeBack())
		b.requireShows("e2e4")
		assert.Equal(t, player.Page, b.status().Game.Players[physical.Black])
	})
}

func TestAPieceIsFetchedBeforeAnotherIsSentToItsSlot(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", game.Setup{Players: [2]player.Kind{player.Hand, player.Hand}})
		tasks := b.enter("bxa8=Q").Board.PutAway
		require.Len(t, tasks, 3)
		assert.Equal(t, b.at("a8"), tasks[0].To)
	})
}

func TestTimeControls(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]game.TimeControl{
		"": {}, "10+5": {Base: 10 * time.Minute, Increment: 5 * time.Second}, "0.5": {Base: 30 * time.Second},
		"3 | 2": {Base: 3 * time.Minute, Increment: 2 * time.Second},
	} {
		got, err := game.ParseTimeControl(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"0+5", "-1", "10+", "ten", "1e3", "9999+0"} {
		_, err := game.ParseTimeControl(text)
		assert.Error(t, err, text)
	}
}

func TestASavedGameThatIsOlderThanTheJournalGivesWay(t *testing.T) {
	t.Parallel()
	for more, fen := range map[string]string{"e5 Nf3": "b KQkq - 1 2", "e5 Nf3 Nc6": "w KQkq - 0 1"} {
		onKeptTable(t, func(b *table) {
			b.start("startpos", twoPeople)
			b.enter("e4")
			b.kept()
			for _, inTheWay := range []string{"game.json.new", "games/000001.pgn.new"} {
				require.NoError(t, os.MkdirAll(b.path(inTheWay, "full"), 0o700))
			}
			before := b.enter(more)
			assert.Contains(t, before.Unsaved, "cannot be saved")
			require.NoError(t, os.Chtimes(b.path("game.json"), time.Time{}, time.Now().AddDate(100, 0, 0)))
			b.restart()
			assert.Equal(t, before.Game.Moves.Position().Placement().String()+" "+fen, b.status().FEN)
			assert.Equal(t, board.AtRest, b.status().Board.State)
		})
	}
}

func TestAChangeThatWasSavedButNotJournalledIsFinishedWhateverTheClockSays(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4 e5 Nf3")
		journal := b.copyIn(b.journal, "spare")
		b.reset()
		b.close()
		require.NoError(t, os.WriteFile(b.journal, []byte(journal), 0o600))
		b.open()
		assert.Equal(t, board.Unfinished, b.status().Board.Fault.Kind)
		assert.Zero(t, b.status().Ply)
	})
}

func TestAGameThatWasTidiedAwayDoesNotComeBack(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.enter("e4")
		for _, tidy := range []bool{true, false} {
			b.config.Service.AssumeStart = tidy
			b.restart()
			require.NoError(t, b.board.Halt())
			require.NoError(t, b.games.Resume(b.t.Context(), 0))
			b.requireShows("")
		}
	})
}

func TestATakebackLeavesAFinishedGameInTheArchive(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", twoPeople)
		b.enter(foolsMate)
		require.NoError(t, b.games.TakeBack())
		assert.Contains(t, b.kept(), "Qh4# 0-1")
	})
}

func TestADemoDoesNotPlayOnAfterARestart(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		require.NoError(t, local.StartDemo(b.games))
		b.until("it has moved", func(s game.Status) bool { return s.Ply > 0 })
		b.restart()
		assert.Zero(t, b.status().Game.Players)
	})
}
