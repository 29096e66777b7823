package puzzles_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/player"
)

const (
	sensors = "[sensors]\nname = \"lines\"\nport = \"tcp://127.0.0.1:1\"\n" // the desk's take their place

	backRank       = "back,2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,a7a5 e2e8 c8e8 e1e8,1000,mate\n"
	promotion      = "promote,6k1/1P3p2/8/8/8/8/5PPP/6K1 b - - 0 1,f7f5 b7b8q,1100,promotion\n"
	tooManyKnights = "k7/8/8/8/8/NN6/PPPPPPPP/N3K3 w - - bm h3;"
	// Black solves it, and Rb1 mates as well as Ra1.
	twoMates = "two,rr4k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1,g1h1 a8a1,1900,mate\n"
)

func TestARunByHandWithAWrongMoveAPromotionAndARestart(t *testing.T) {
	onTable(t, sensors, func(b *table) {
		b.rest()
		list := parse(b.t, backRank+promotion+twoMates)
		require.NoError(b.t, puzzles.StartList(b.games, list, [2]string{"Ada", "Bo"}, nil))
		assert.Equal(b.t, []string{"puzzle back 2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1", "move a7a5"}, b.heard())
		b.byHand("e2", "e7")
		assert.Equal(b.t, []string{"wrong e2e7"}, b.heard())
		b.requireShows("2r3k1/5ppp/8/p7/8/8/4RPPP/4R1K1")
		b.byHand("e2", "e8")
		assert.Equal(b.t, []string{"move e2e8", "move c8e8"}, b.heard())

		b.byHand("e1", "e8") // and the black rook goes in a pocket, where the next puzzle does not miss it
		assert.Equal(b.t, []string{"move e1e8", "solved back", "puzzle promote 6k1/1P3p2/8/8/8/8/5PPP/6K1 b - - 0 1", "move f7f5"}, b.heard())
		b.requireShows("6k1/1P6/8/5p2/8/8/5PPP/6K1")
		b.byHand("b7", "b8")
		assert.Equal(b.t, []string{"move b7b8q", "solved promote", "puzzle two rr4k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1"}, b.heard())

		require.Len(b.t, b.rest().Board.Asks, 1, "only the rook is asked for")
		b.help(list[2].Start.Placement())
		assert.Equal(b.t, []string{"move g1h1"}, b.heard())

		b.restart()
		b.requireShows("rr4k1/5ppp/8/8/8/8/5PPP/7K")
		b.byHand("b8", "b1")
		assert.Equal(b.t, []string{"move b8b1", "solved two"}, b.heard()[:2])

		ada, bo := b.solver("Ada"), b.solver("Bo")
		assert.Equal(b.t, []int{2, 1, 2}, []int{ada.Tried, ada.Solved, len(ada.Again)})
		assert.Equal(b.t, []int{1, 1, 1}, []int{bo.Tried, bo.Solved, len(bo.Again)}, "Black's puzzle is his")
		assert.Contains(b.t, string(b.rest().Game.Result.Reason), "2 of 3")
		assert.NoDirExists(b.t, filepath.Join(b.home, "games"))
	})
}

func TestTheSolverKeepsTheirSeat(t *testing.T) {
	onTable(t, "", func(b *table) {
		set := b.add("mine.csv", backRank+twoMates)
		b.start(puzzles.Wish{Set: set, Rating: 2000})
		assert.Equal(b.t, []string{"puzzle two 6k1/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1", "move g8h8"}, b.heard())
		b.enter("Rb8")
		assert.Contains(b.t, b.heard()[2], "no more such puzzles")

		require.NoError(b.t, b.games.Start(rules.Start(), game.Setup{Players: [2]player.Kind{player.Page, player.Hand}}, nil))
		b.start(puzzles.Wish{Set: set, Rating: 900})
		assert.Equal(b.t, "puzzle back 4r1k1/4rppp/8/8/8/8/P4PPP/2R3K1 w - - 0 1", b.heard()[0])
	})
}

func TestTheBoardShowsTheSolutionAndThePuzzleComesBack(t *testing.T) {
	onTable(t, "", func(b *table) {
		b.start(puzzles.Wish{Set: b.add("mine.csv", backRank), Count: 1})
		b.heard()
		require.NoError(b.t, puzzles.ShowSolution(b.games))
		require.ErrorIs(b.t, b.games.Enter(b.t.Context(), "Re8"), game.ErrTheirTurn)
		assert.Equal(b.t, []string{"move e2e8", "move c8e8", "move e1e8", "shown back"}, b.heard()[:4])
		b.requireShows("4R1k1/5ppp/8/p7/8/8/5PPP/6K1")
		assert.Less(b.t, b.solver("").Points(), 1000)

		b.start(puzzles.Wish{})
		for range 5 {
			require.NotContains(b.t, b.rest().Game.State.(puzzles.Card).Message, "missed this one")
			require.NoError(b.t, puzzles.ShowSolution(b.games))
		}
		assert.Contains(b.t, b.rest().Game.State.(puzzles.Card).Message, "missed this one")
		b.requireShows("2r3k1/5ppp/8/p7/8/8/4RPPP/4R1K1")
	})
}

func TestAdoptedPuzzlesComeBetweenOthers(t *testing.T) {
	onTable(t, "", func(b *table) {
		own := parse(b.t, "6k1/5ppp/8/8/8/8/8/RR4K1 w - - bm Ra7 Rb7; id \"own\";")
		book, err := progress.Open(b.home)
		require.NoError(b.t, err)
		book.Solver("Bo").Adopt(parse(b.t, tooManyKnights)[0], 0) // it is due first, and cannot be set up
		require.NoError(b.t, book.Save())
		require.NoError(b.t, puzzles.StartList(b.games, own, [2]string{"Bo"}, nil))
		require.NoError(b.t, puzzles.Skip(b.games))
		assert.Contains(b.t, b.heard()[2], "0 of 0", "a skip counts nothing")

		b.start(puzzles.Wish{Solver: " bo"})
		b.enter("Rb7")
		heard := b.heard()
		assert.Equal(b.t, "solved own", heard[2])
		assert.Regexp(b.t, `^puzzle L\d+ `, heard[3])
		assert.Equal(b.t, 1000, b.solver("Bo").Points(), "it has no rating")
	})
}

func TestWhatIsRefusedChangesNothing(t *testing.T) {
	onTable(t, "", func(b *table) {
		set := b.add("mine.csv", backRank)
		b.start(puzzles.Wish{Set: set})
		b.heard()
		for cause, wish := range map[string]puzzles.Wish{
			"mine.csv: 1000 to 1000": {Set: set, Rating: 1201},
			"The themes are mate":    {Set: set, Theme: "fork"},
			"no set":                 {Set: "../" + set},
			"white or black":         {Side: "red"},
			"plain text":             {Solver: "a\x1b[2J"},
			"cannot be -1":           {Count: -1},
			"board's pieces":         {Set: b.add("many.epd", tooManyKnights)},
		} {
			assert.ErrorContains(b.t, puzzles.Start(b.games, wish, nil), cause)
		}
		for _, err := range []error{b.games.TakeBack(), b.games.AgreeDraw(), local.Swap(b.games), local.Watch(b.games)} {
			assert.ErrorContains(b.t, err, "this is a puzzle")
		}
		require.NoError(b.t, b.games.Board().Halt())
		assert.Error(b.t, puzzles.Skip(b.games))
		assert.Error(b.t, puzzles.ShowSolution(b.games))
		assert.Empty(b.t, b.heard())
		assert.Zero(b.t, b.solver("").Tried)
	})
}

func TestDamagedProgressIsReportedAndNeverWrittenOver(t *testing.T) {
	onTable(t, "", func(b *table) {
		b.start(puzzles.Wish{Set: b.add("mine.csv", promotion)})
		path := filepath.Join(b.home, "puzzle-progress.json")
		require.NoError(b.t, os.WriteFile(path, []byte("{"), 0o600))
		b.enter("b8=Q")
		assert.Contains(b.t, strings.Join(b.heard(), "\n"), "your progress cannot be saved")
		text, err := os.ReadFile(path)
		require.NoError(b.t, err)
		assert.Equal(b.t, "{", string(text))
	})
}
