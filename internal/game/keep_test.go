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
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/atomicfile"
)

const release1 = "testdata/release1" // written by the first release

func (b *table) path(names ...string) string { return filepath.Join(b.home, filepath.Join(names...)) }

func (b *table) copyIn(from string, to ...string) string {
	text, err := os.ReadFile(from)
	require.NoError(b.t, err)
	require.NoError(b.t, os.MkdirAll(filepath.Dir(b.path(to...)), 0o700))
	require.NoError(b.t, os.WriteFile(b.path(to...), text, 0o600))
	return string(text)
}

func (b *table) reset() {
	b.t.Helper()
	require.NoError(b.t, b.games.Arrange(rules.Start(), nil))
	b.rest()
}

// keptText is all that is kept, on one line.
func (b *table) keptText() string { return strings.Join(strings.Fields(b.kept()), " ") }

func TestABackupIsNotOverwrittenByTheGameInHand(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("c4 c5") // by then the saved game knows its number
		b.close()
		backup := b.copyIn(release1+"/games/000001.pgn", "games", "000001.pgn")
		b.open()
		b.enter("g3")
		assert.True(t, strings.HasPrefix(b.kept(), backup))
		assert.Equal(t, 1, strings.Count(b.kept(), "1. c4"))
		assert.Contains(t, b.kept(), "1. c4 c5 2. g3 *")
	})
}

func TestARestartLeavesAnAnnotatedGameAlone(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter(foolsMate)
		annotated := strings.Replace(b.kept(), "g4", "g4 {Oh dear}", 1)
		require.NoError(t, os.WriteFile(b.path("games", "000001.pgn"), []byte(annotated), 0o600))
		b.restart()
		b.reset()
		assert.Equal(t, annotated, b.kept())
	})
}

func TestAnOldOrDamagedSavedGameTakesNothingFromTheKeptOne(t *testing.T) {
	t.Parallel()
	for name, restore := range map[string]func(b *table){
		"an old saved game": func(b *table) { b.copyIn(b.path("backup", "game.json"), "game.json") },
		"a damaged one":     func(b *table) { require.NoError(t, os.WriteFile(b.path("game.json"), make([]byte, 400), 0o600)) },
		"an old journal too": func(b *table) {
			b.copyIn(b.path("backup", "game.json"), "game.json")
			require.NoError(t, os.Rename(b.path("backup", "journal"), b.journal))
		},
	} {
		onKeptTable(t, func(b *table) {
			setup := twoPeople
			setup.Names[1] = "Bo"
			b.start("startpos", setup)
			b.enter("e4 e5")
			b.copyIn(b.path("game.json"), "backup", "game.json")
			b.copyIn(b.journal, "backup", "journal")
			b.enter("Nf3 Nc6 Bb5 a6")
			b.close()
			restore(b)
			b.open()
			assert.Equal(t, "Bo", b.enter("h3").Game.Names[1], name)
			if name == "an old journal too" {
				assert.Regexp(t, `Bb5 a6 \*.*1\. e4 e5 2\. h3 \*$`, b.keptText())
			} else {
				assert.Regexp(t, `^[^*]*\*"[^*]*Bb5 a6 4\. h3 \*$`, b.keptText(), "%s: it goes on in its one file", name)
			}
		})
	}
}

func TestWhatPeopleWriteInTheArchiveIsLeftAlone(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		write := func(name, text string) string {
			require.NoError(t, os.WriteFile(b.path("games", name), []byte(text), 0o600))
			return text
		}
		b.start("startpos", twoPeople)
		b.enter("f3 e5")
		theirs := write("000001.pgn", strings.Replace(b.kept(), "e5", "e5 {Good}", 1))
		b.enter("g4 Qh4")
		theirs += write("000002.pgn", strings.Replace(strings.TrimPrefix(b.kept(), theirs), "Casual game", "Club night", 1))
		require.NoError(t, b.games.SetLevel(3))
		assert.Equal(t, theirs, b.kept())
		assert.Contains(t, theirs, "Qh4# 0-1")

		b.start("startpos", twoPeople)
		b.enter("c4")
		b.kept()
		theirs += write("000003.pgn", "[Date \"2020.01.01\"]\n[Time \"10:00:00\"]\n[WhiteElo \"1500\"]\n\n1. a3 *\n\n")
		require.NoError(t, b.games.TakeUp(3, nil))
		b.enter("a6")
		assert.True(t, strings.HasPrefix(b.kept(), theirs))
		assert.Regexp(t, `1\. c4 \*.*1\. a3 a6 \*$`, b.keptText(), "the game that was overwritten is kept again")
	})
}

func TestTagsThatPeopleEditOutlastATakeUp(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4")
		b.reset()
		theirs := strings.Replace(b.kept(), "Casual game", "Club night", 1)
		require.NoError(t, os.WriteFile(b.path("games", "000001.pgn"), []byte(theirs), 0o600))
		require.NoError(t, b.games.TakeUp(1, nil))
		b.enter("e5")
		assert.True(t, strings.HasPrefix(b.kept(), theirs))
		assert.Contains(t, b.kept(), "1. e4 e5 *")
	})
}

func TestAMoveOnAFullDiskIsKeptOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	for name, then := range map[string]func(*table){
		"a new game": (*table).reset,
		"a resume": func(b *table) {
			require.NoError(t, b.games.Resume(b.t.Context(), 0))
			assert.Empty(t, b.status().Unsaved)
		},
	} {
		onKeptTable(t, func(b *table) {
			b.start("startpos", twoPeople)
			b.enter("e4")
			require.NoError(t, os.MkdirAll(b.path("games", "000001.pgn.new", "full"), 0o700))
			require.Contains(t, b.enter("e5").Unsaved, "cannot be saved")
			require.NoError(t, os.RemoveAll(b.path("games", "000001.pgn.new")))
			then(b)
			b.status()
			text, err := os.ReadFile(b.path("games", "000001.pgn"))
			require.NoError(t, err)
			assert.Contains(t, string(text), "1. e4 e5 *", name)
		})
	}
}

func TestWhatAKillLeavesIsClearedAndTheGameIsWhole(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4")
		b.close()
		for _, name := range []string{"000001.pgn", "000002.pgn", "000002.pgn.new"} {
			require.NoError(t, os.WriteFile(b.path("games", name), nil, 0o600))
		}
		b.open()
		assert.Contains(t, b.kept(), "1. e4 *")
		files, _ := filepath.Glob(b.path("games", "*"))
		assert.Equal(t, []string{b.path("games", "000001.pgn")}, files)
	})
}

func TestAGameThatIsTakenBackToItsStartIsNotKept(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4")
		require.NoError(t, b.games.TakeBack())
		b.reset()
		assert.Empty(t, b.kept())
	})
}

func TestAKeptGameCreditsWhoeverPlayedEachMove(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		setup := players(player.Page, player.Engine)
		setup.Names[0] = "Zoë"
		b.start("startpos", setup)
		b.enter("e4")
		b.restart()
		require.NoError(t, local.Swap(b.games))
		assert.Equal(t, [2]string{"", "Zoë"}, b.rest().Game.Names)
		assert.Contains(t, b.kept(), `[White "Zoë / Lodestone level 1"]`)
		assert.Contains(t, b.kept(), `[Black "Lodestone level 1"]`, "she has not moved for Black yet")

		require.NoError(t, b.games.TakeBack())
		require.NoError(t, b.games.SetLevel(2))
		b.enter("h5")
		assert.Contains(t, b.kept(), `[White "Zoë / Lodestone level 2"]`)
		assert.Contains(t, b.kept(), `[Black "Zoë"]`)
		assert.Contains(t, b.keptText(), "{ Lodestone level 2 takes over }")
	})
}

func TestAKeptGameCarriesItsClocks(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", timed(twoPeople, 10*time.Minute, 1500*time.Millisecond))
		b.rest()
		time.Sleep(19950 * time.Millisecond)
		b.enter("c4 c5")
		assert.Contains(t, b.kept(), `[TimeControl "600+1.5"]`)
		assert.Regexp(t, `1\. c4 \{ \[%clk 0:09:41\.5\] \} 1\.\.\. c5 \{ \[%clk 0:10:01\.[45]\] \} \*`, b.keptText())
	})
}

func TestAnUnfinishedGameIsTakenUpAsItWasLeft(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		setup := timed(players(player.Engine, player.Page), 5*time.Minute, 2*time.Second)
		setup.Level, setup.Names[1] = 2, `Bo "Rook" Li`
		b.start("startpos", setup)
		b.enter("h6")
		time.Sleep(time.Minute)
		before, kept := b.status(), b.keptText()
		assert.True(t, before.InProgress())
		b.start("startpos", game.Setup{Level: 5})
		b.enter("a3")
		require.NoError(t, b.games.Resign(nil))
		assert.False(t, b.status().InProgress())
		b.restart()

		require.ErrorContains(t, b.games.TakeUp(2, nil), "is over")
		require.ErrorContains(t, b.games.TakeUp(3, nil), "no kept game 3")
		require.NoError(t, b.games.TakeUp(1, nil))
		time.Sleep(time.Hour)
		after := b.rest().Game
		assert.Equal(t, []any{before.Game.Moves.String(), setup.Players, setup.Names, 2, setup.Clock},
			[]any{after.Moves.String(), after.Players, after.Names, after.Level, after.Clock.TimeControl})
		assert.InDeltaSlice(t, before.Game.Clock.Left[:], after.Clock.Left[:], float64(time.Millisecond))

		b.enter(after.Moves.Position().Moves()[0].String())
		_, played, _ := strings.Cut(strings.TrimSuffix(kept, " *"), `"] 1. `)
		assert.Equal(t, 1, strings.Count(b.keptText(), played), "it goes on in its own file, with its clocks")
	})
}

func TestAGameWhoseLevelAdaptsIsTakenUpSo(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", game.Setup{Adaptive: true})
		b.enter("e4")
		b.reset()
		require.NoError(t, b.games.TakeUp(1, nil))
		assert.True(t, b.rest().Game.Adaptive)
	})
}

func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	for name, check := range map[string]func(*table, game.Game){
		"engine": func(b *table, g game.Game) {
			assert.Equal(t, []any{[2]player.Kind{player.Page, player.Engine}, 3, 5 * time.Second}, []any{g.Players, g.Level, g.Clock.Increment})
			b.enter("a3")
			require.NoError(t, b.games.TakeBack())
			assert.Equal(t, g.Clock.Left, b.status().Game.Clock.Left)
			numbers, _ := b.games.Archive().Numbers()
			assert.Equal(t, []int{1, 2}, numbers, "it goes on in its own file")
		},
		"replay": func(_ *table, g game.Game) { assert.Equal(t, 3, replay.Of(&g).Plies) },
		"gui":    func(_ *table, g game.Game) { assert.Equal(t, "gui", g.Mode) },
		"lichess": func(_ *table, g game.Game) {
			assert.True(t, remote.Playing(&g))
			assert.Equal(t, []any{"fake0001", "Opponent"}, []any{remote.Of(&g).ID, g.Names[1]})
		},
	} {
		onKeptTable(t, func(b *table) {
			old, err := game.ReadSaved(filepath.Join(release1, name+".json"), local.Mode{})
			require.NoError(t, err)
			require.NoError(t, b.games.Assume(t.Context(), old.Moves.Position()))
			b.close()
			b.copyIn(filepath.Join(release1, name+".json"), "game.json")
			kept := b.copyIn(release1+"/games/000001.pgn", "games", "000001.pgn") + b.copyIn(release1+"/games/000002.pgn", "games", "000002.pgn")
			b.open()
			status := b.status()
			assert.Empty(t, status.Unsaved)
			assert.Equal(t, old.Moves.String(), status.Game.Moves.String())
			assert.True(t, strings.HasPrefix(b.kept(), kept), name)
			check(b, status.Game)
		})
	}
}

func TestAKeptGameOfTheFirstReleaseIsTakenUp(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.copyIn(release1+"/games/000002.pgn", "games", "000002.pgn")
		require.NoError(t, b.games.TakeUp(2, nil))
		assert.NotContains(t, b.kept(), "%clk", "it has no times, and gets none for the moves that it had")
		g := b.enter("a3").Game
		assert.Equal(t, []any{[2]player.Kind{player.Page, player.Engine}, 3, 4, 10 * time.Minute}, []any{g.Players, g.Level, g.Moves.Ply(), g.Clock.Base})
		assert.Equal(t, 1, strings.Count(b.kept(), "1. e4"))
	})
}

func TestAMoveWhoseTimeIsNotKnownIsNeverGivenOne(t *testing.T) {
	t.Parallel()
	const untimed = "[Site \"Lodestone\"]\n[TimeControl \"600+0\"]\n\n1. e4 e5 *\n"
	for name, then := range map[string]func(b *table) error{
		"a takeback": func(b *table) error {
			b.enter("a3")
			return b.games.TakeBack()
		},
		"a resignation": func(b *table) error {
			require.NoError(t, b.games.Resume(t.Context(), board.NoFault))
			return b.games.Resign(nil)
		},
		"playing on": func(b *table) error {
			return local.PlayOn(b.games, game.Setup{Players: twoPeople.Players, Clock: game.TimeControl{Base: time.Minute}})
		},
	} {
		onTable(t, "lanes", "", func(b *table) {
			require.NoError(t, atomicfile.Write(b.path("games", "000001.pgn"), []byte(untimed)))
			require.NoError(t, b.games.TakeUp(1, nil))
			b.rest()
			require.NoError(t, then(b), name)
			assert.NotContains(t, b.kept(), "%clk", name)
		})
	}
}
