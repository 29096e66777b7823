package game_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/engine/adaptive"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// backRanks has Ra8 mate, and Ra3 allow Rb1 mate. The built-in search stops at a mate, so it judges both at once.
const backRanks = "6k1/1p3ppp/8/8/8/8/1r3PPP/R5K1 w - - 0 1"

func onCoachedTable(t *testing.T, test func(*table)) {
	t.Helper()
	t.Parallel()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withoutSensors, test)
}

func (b *table) advice() coach.Advice {
	b.status()
	return *coach.AdviceIn(b.games)
}

func (b *table) blunder() {
	b.t.Helper()
	b.rest()
	require.NoError(b.t, b.games.Enter(b.t.Context(), "Ra3"))
	time.Sleep(20 * time.Second)
}

func TestAHintShowsThePieceAndThenTheMove(t *testing.T) {
	onCoachedTable(t, func(b *table) {
		b.start(backRanks, players(player.Page, player.Engine))
		b.rest()
		heard := b.games.Subscribe()
		for _, want := range []string{"Hint: look at the white rook on a1.", "Hint: play Ra8#, from a1 to a8."} {
			_, err := coach.GiveHint(b.t.Context(), b.games)
			require.NoError(t, err)
			assert.Equal(t, coach.Advice{Hint: want, HintSquare: "a1"}, b.advice())
			assert.Contains(t, lines(b, heard), want)
		}
		b.enter("Ra8")
		assert.Zero(t, b.advice())
		_, err := coach.GiveHint(b.t.Context(), b.games)
		assert.ErrorIs(t, err, game.ErrOver)
	})
}

func TestTheGuardHoldsTheEngineAndItsClockUntilItIsAnswered(t *testing.T) {
	onCoachedTable(t, func(b *table) {
		require.NoError(t, coach.SetGuard(b.games, true))
		b.restart()
		b.start(backRanks, timed(players(player.Page, player.Engine), time.Minute, 0))
		b.blunder()
		assert.Equal(t, "1. Ra3 is a blunder: it allows a mate. Take it back, or keep it.", b.advice().Blunder)
		assert.Equal(t, 1, b.status().Ply)
		assert.Equal(t, time.Minute, b.status().Game.Clock.Left[physical.Black])
		require.NoError(t, b.games.TakeBack())
		assert.Empty(t, b.advice().Blunder)
		b.blunder()
		assert.Equal(t, game.BlackWins, b.status().Game.Result.Score, "a person may insist")

		for _, answer := range []func(){
			func() { require.NoError(t, coach.KeepMove(b.games)) },
			func() {
				require.NoError(t, coach.SetGuard(b.games, false))
				require.NoError(t, coach.SetGuard(b.games, true))
			},
			func() { time.Sleep(11 * time.Second) },
		} {
			b.start(backRanks, players(player.Page, player.Engine))
			b.blunder()
			require.Equal(t, 1, b.status().Ply)
			answer()
			assert.Equal(t, 2, b.status().Ply)
		}

		require.NoError(t, coach.SetGuard(b.games, false))
		b.start(backRanks, players(player.Page, player.Engine))
		b.blunder()
		assert.Equal(t, 2, b.status().Ply)
	})
}

func TestTheOpeningIsNamed(t *testing.T) {
	onCoachedTable(t, func(b *table) {
		heard := b.games.Subscribe()
		b.start("startpos", twoPeople)
		b.enter("e4 c5 Ba6")
		assert.Equal(t, "Sicilian Defense", b.advice().Opening)
		assert.Equal(t, 1, strings.Count(strings.Join(lines(b, heard), "\n"), "Opening: Sicilian Defense"))
		b.start("startpos", twoPeople)
		assert.Zero(t, b.advice())
	})
}

func TestTheAdaptiveLevelFollowsResultsUntilALevelIsChosen(t *testing.T) {
	onCoachedTable(t, func(b *table) {
		against := players(player.Page, player.Engine)
		strength := func() float64 { return b.rest().Policy.Strength }
		// giveUp leaves a game in which White is a queen up.
		giveUp := func(setup game.Setup) {
			require.NoError(t, b.games.Do(func(table *game.Table) error {
				return table.Begin(moves(t, "e2e4 e7e5 g1f3 d8h4 f3h4 a7a6"), setup, nil)
			}))
			b.rest()
			b.start("startpos", against)
		}
		require.NoError(t, coach.SetAdaptive(b.games))
		time.Sleep(time.Millisecond)
		giveUp(against)
		assert.Equal(t, 3.0, strength())
		assert.Equal(t, 3, b.status().Game.Level)
		require.NoError(t, b.games.TakeUp(1, nil))
		b.rest()
		b.start("startpos", against)
		assert.Equal(t, 3.0, strength(), "a game that is taken up and left again counts once")
		giveUp(twoPeople)
		assert.Equal(t, 3.0, strength())

		b.enter("e4")
		require.NoError(t, b.games.Resign(nil))
		b.restart()
		b.start("startpos", against)
		assert.Equal(t, 2.5, strength(), "the loss counts once")
		level, err := adaptive.Load(b.home)
		require.NoError(t, err)
		assert.Equal(t, 2, level.Games)

		against.Level = 3
		b.start("startpos", against)
		assert.Zero(t, strength())
	})
}

func TestTheLastGamesMistakesArePlayedAgainAndJoinThePuzzles(t *testing.T) {
	onCoachedTable(t, func(b *table) {
		assert.ErrorContains(t, coach.PlayLastMistakes(b.t.Context(), b.games), "no game")
		b.start(backRanks, players(player.Page, player.Engine))
		b.enter("Ra3")
		heard := b.games.Subscribe()
		require.NoError(t, coach.PlayLastMistakes(b.t.Context(), b.games))
		assert.Equal(t, backRanks, b.rest().FEN)
		_, err := coach.GiveHint(b.t.Context(), b.games)
		assert.ErrorIs(t, err, coach.ErrNoHelp)
		b.enter("Ra3 Ra8")
		assert.Regexp(t, "(?s)wrong a1a3.*solved move-1", strings.Join(lines(b, heard), "\n"))
		book, err := progress.Open(b.home)
		require.NoError(t, err)
		assert.Len(t, book.Solver("").Again, 1)
	})
}

func TestThereIsNoHelpInAnOnlineGame(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		require.NoError(t, coach.SetGuard(o.games, true))
		require.NoError(t, coach.SetAdaptive(o.games))
		start, err := rules.ParseFEN(backRanks)
		require.NoError(t, err)
		earlier := &pgn.Game{Start: start, Moves: []rules.Move{{From: 0, To: 56}}}
		finished, err := coach.StartReview(o.games, earlier)
		require.NoError(t, err)
		_, err = finished.Wait(o.t.Context())
		require.NoError(t, err)

		g := o.joinNew(rapid, lichess.Request{})
		heard := o.games.Subscribe()
		o.exchange(g, "f2f3 e7e5")
		_, err = coach.GiveHint(o.t.Context(), o.games)
		assert.ErrorIs(t, err, coach.ErrNoHelp)
		status := o.exchange(g, "g2g4")
		assert.Equal(t, 3, g.Moves().Ply(), "the blunder is sent")
		assert.Zero(t, status.Policy.Strength)
		assert.Nil(t, coach.AdviceIn(o.games))
		for _, e := range heard.Events() {
			assert.NotContains(t, []game.EventKind{coach.Hinted, coach.Blundered, coach.OpeningNamed, game.EngineFailed}, e.Kind)
		}

		_, err = coach.StartReview(o.games, earlier)
		assert.ErrorContains(t, err, "Lichess")
		_, err = coach.FindReview(o.games, finished.ID)
		assert.ErrorContains(t, err, "Lichess")
		assert.ErrorContains(t, coach.PlayLastMistakes(o.t.Context(), o.games), "Lichess")

		require.NoError(t, g.Play("d8h4"))
		o.until("it is over", func(s game.Status) bool { return s.Game.Result.Over() })
		lost, err := coach.KeptGame(o.games, 0)
		require.NoError(t, err)
		assert.True(t, coach.Whose{}.Includes(lost, physical.White))
		assert.False(t, coach.Whose{}.Includes(lost, physical.Black), "the opponent's mistakes are not the person's")
		after, err := coach.StartReview(o.games, earlier)
		require.NoError(t, err, "once the game has ended")
		_, err = coach.FindReview(o.games, after.ID)
		assert.NoError(t, err)
	})
}

func TestAPersonWithOnlyThePiecesIsShownAHintAndTakesABlunderBack(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", "", withSensors, func(b *table) {
		require.NoError(t, coach.SetGuard(b.games, true))
		setup := players(player.Hand, player.Engine)
		setup.Turned = true // so the game's a1 is the table's h8
		b.start(backRanks, setup)
		b.rest()
		drags := b.desk.State().Drags
		_, err := coach.GiveHint(b.t.Context(), b.games)
		require.NoError(t, err)
		b.until("it points", func(game.Status) bool { return b.desk.State().Dragging })
		under, _ := b.machine.SquareUnder(b.desk.State().Head)
		assert.Equal(t, "h8", under.String())
		time.Sleep(time.Minute)
		assert.Greater(t, b.desk.State().Drags, drags)

		b.carry("h8", "h6")
		time.Sleep(10 * time.Second)
		require.NotEmpty(t, b.advice().Blunder)
		b.carry("h6", "h8")
		time.Sleep(time.Minute)
		assert.Equal(t, backRanks, b.status().FEN)
		assert.Empty(t, b.desk.State().Accidents)
	})
}

func TestMistakesArePlayedAgainWithThePiecesAlone(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
		b.start(backRanks, players(player.Hand, player.Engine))
		b.rest()
		b.carry("a1", "a3")
		b.until("it is lost", func(s game.Status) bool { return s.Game.Result.Over() })
		b.start("startpos", game.Setup{})
		b.rest()
		said := b.listen()
		b.choose("b6")
		b.until("it is set up", func(s game.Status) bool { return s.FEN == backRanks && game.Shown(s.Board) })
		assert.Contains(t, said(), "Find a better move")
		b.carry("a1", "a8")
		b.until("it is solved", func(s game.Status) bool { return s.Game.Result.Over() })
		assert.Contains(t, b.status().Game.Result.Reason, "1 of 1")
		assert.Empty(t, b.desk.State().Accidents)
	})
}
