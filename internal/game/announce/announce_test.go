package announce

// These tests listen to the real game and board.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

func TestAGameIsToldFromItsStartToItsMate(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		assert.Equal(r.t, []string{"game: New game.", "level: Level 3.", "turn: White to move."}, lines(r.begin("", game.Setup{Level: 3})))
		for _, move := range []string{"f2f3", "e7e5", "g2g4"} {
			r.carry(move[:2], move[2:])
			said := r.hears(5*time.Second, "move: pawn "+move[2:])
			assert.Equal(r.t, []string{move[:2], move[2:]}, said[0].Squares)
		}
		r.carry("d8", "h4")
		said := r.hears(5*time.Second, "move: queen h4, check", "check: check", "result: Checkmate: black wins.", "note: To play again, put both kings in the centre.")
		assert.Equal(r.t, []string{"e1"}, said[1].Squares)
		r.lift("a2")
		r.lift("b7")
		r.hears(time.Hour) // nobody is scolded for tidying up
	})
}

func TestAnIllegalMoveIsExplained(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.begin("rnbqk1nr/pppp1ppp/8/4p3/1b2P3/2NP4/PPP2PPP/R1BQKBNR w KQkq - 0 4", game.Setup{})
		r.carry("g1", "g3")
		said := r.hears(time.Minute, "illegal: Illegal move: the white knight on g1 has no legal move to g3. The board puts it back.")
		assert.Equal(r.t, []string{"g1", "g3"}, said[0].Squares)
		r.carry("c3", "d5")
		r.hears(time.Minute, "illegal: Illegal move: your king would be in check. The board puts it back.")
	})
}

func TestFallenPiecesAreAskedForAFewAtATime(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.begin("", game.Setup{})
		r.carry("e2", "e4")
		r.listen(5 * time.Second)
		fallen := map[string]int{}
		for _, square := range []string{"a7", "b7", "c7", "b8", "c8"} {
			fallen[square] = r.desk.Lift(r.at(square))
		}
		said := r.hears(15*time.Second, "ask: Please put back five black pieces. First, black pawns on a7, b7 and c7.")
		assert.Equal(r.t, []string{"a7", "b7", "c7", "b8", "c8"}, said[0].Squares)
		assert.Equal(r.t, "n", said[0].Wants["b8"])
		for _, square := range []string{"a7", "b7", "c7"} {
			r.put(fallen[square], square)
			r.hears(time.Second) // while a hand is at work
		}
		r.hears(5*time.Second, "ask: Please put a black knight on b8, and a black bishop on c8.")
		r.put(fallen["b8"], "b8")
		r.put(fallen["c8"], "c8")
		r.hears(time.Hour, "done: Thank you.", "turn: Black to move.")
	})
}

func TestTurnedPiecesAreNamedAsInTheGameAndLitAsOnTheBoard(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.begin("", game.Setup{Turned: true})
		r.carry("d7", "d5")
		assert.Equal(r.t, []string{"d7", "d5"}, r.hears(5*time.Second, "move: pawn e4")[0].Squares)
		r.lift("a8")
		said := r.hears(15*time.Second, "ask: Please put a white rook on h1.")
		assert.Equal(r.t, map[string]string{"a8": "R"}, said[0].Wants)
	})
}

func TestAPieceThatSlipsIsAskedFor(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.begin("", game.Setup{Players: game.Both(player.Page)})
		pawn := r.desk.PieceAt(r.at("e2"))
		r.desk.Drop(r.machine.SquareMM / 2)
		require.NoError(r.t, r.games.Enter(r.t.Context(), "e4"))
		r.hears(15*time.Second, "move: pawn e4", "ask: A piece has slipped. Please put the white pawn that was moving from e2 on e4.")
		r.put(pawn, "e3")
		time.Sleep(handTime)
		r.carry("e3", "e4")
		r.hears(time.Hour, "done: Thank you.", "turn: Black to move.")
	})
}

func TestPiecesAreHandedBackForANewGame(t *testing.T) {
	inRoom(t, "bin", func(r *room) {
		taken := map[string]int{}
		for _, square := range []string{"a7", "b7", "c7", "d7", "e7"} {
			taken[square] = r.desk.PieceAt(r.at(square))
		}
		r.begin("rnbqkbnr/5ppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", game.Setup{})
		require.NoError(r.t, r.games.Start(rules.Start(), game.Setup{Players: [2]player.Kind{player.Hand, player.Engine}}, nil))
		said := r.hears(15*time.Second, "game: New game. You play white, at level 1.", "ask: Please put back five black pieces, as at the start of a game. Or begin as it stands, to give odds.")
		for _, square := range said[1].Squares {
			r.put(taken[square], square)
			time.Sleep(time.Second)
		}
		r.hears(time.Minute, "done: Thank you.", "turn: White to move.")
	})
}

func TestAHandAtWorkBringsAnInstructionBackButDoesNotNag(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		require.NoError(r.t, r.games.Board().Halt())
		r.listen(3 * time.Hour)
		for range 5 {
			r.carry("a2", "a2")
			time.Sleep(3 * time.Second)
		}
		r.hears(0, "ask: The board is halted. To carry on, press the button, or Resume on the page.")
	})
}

func TestAHaltSaysHowItEnds(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		require.NoError(r.t, r.games.Board().Halt())
		r.hears(10*time.Second, "ask: The board is halted. To carry on, press the button, or Resume on the page.")
		require.NoError(r.t, r.games.Board().Resume(r.t.Context(), 0))
		r.hears(time.Hour, "done: Thank you.", "turn: White to move.")
	})
}

func TestShortTimeAndAFallenFlagAreTold(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		require.NoError(r.t, r.games.Start(rules.Start(), game.Setup{Players: game.Both(player.Hand), Clock: game.TimeControl{Base: 2 * time.Minute}}, nil))
		time.Sleep(5 * time.Second)
		r.carry("e2", "e4")
		time.Sleep(5 * time.Second)
		r.carry("e7", "e5")
		r.listen(5 * time.Second)
		r.hears(3*time.Minute, "time: White has one minute left.", "time: White has 10 seconds left.", "result: Out of time: black wins.",
			"note: To play again, put both kings in the centre.")
	})
}

func TestAModeIsSpokenWithoutBeingNamed(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		publish := func(kind game.EventKind, speech game.Speech) {
			r.games.Update(func(t *game.Table) { t.Publish(game.Event{Kind: kind, News: speech}) })
		}
		publish("hint", game.Speech{Text: "Try Nf3.", Squares: []physical.Square{6}})
		assert.Equal(r.t, []string{"g1"}, r.hears(time.Minute, "hint: Try knight f3.")[0].Squares)
		publish("drill", game.Speech{Text: "Make a move.", Stands: func(s game.Status) bool { return s.Ply == 0 }})
		r.hears(30*time.Second, "ask: Make a move.", "ask: Make a move.")
		require.NoError(r.t, r.games.Start(rules.Start(), game.Setup{Players: game.Both(player.Page)}, nil))
		r.listen(time.Second)
		require.NoError(r.t, r.games.Enter(r.t.Context(), "e4"))
		assert.NotContains(r.t, lines(r.listen(time.Hour)), "ask: Make a move.")
	})
}

func TestOddsAreOfferedAndNamed(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		queen := r.lift("d1")
		r.hears(15*time.Second, "ask: Please put a white queen on d1. Or begin as it stands, to give odds.")
		r.carry("e2", "e4")
		assert.Contains(r.t, lines(r.listen(time.Minute)), "game: New game, at odds of a white queen. You play white, at level 1.")
		r.put(queen, "d1")
		r.hears(time.Minute, "rejoined: The game goes on with what you have put back.")
	})
}

func TestAStrayKingIsWarnedOf(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.begin("8/p7/8/3k4/8/4K3/P7/8 w - - 0 1", game.Setup{})
		r.carry("e3", "e4")
		r.hears(2*time.Second, "note: That ends the game. To play on, put the king back on e3.")
	})
}

func TestManyPlacesAreClearedAFewAtATime(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		for _, file := range "abcde" {
			r.carry(string(file)+"2", string(file)+"5")
		}
		r.hears(15*time.Second, "ask: Please clear five places, starting with a5, b5 and c5, and put back five white pieces, as at the start of a game.")
	})
}

func TestASlowerGantryIsToldOf(t *testing.T) {
	s := game.Status{Game: game.Game{Moves: rules.NewGame(rules.Start())}}
	assert.Equal(t, slowed, boardNews(places{Status: s}, board.Event{Kind: board.Slowed})[0].Text)
	s.Board.Fault = board.Fault{Number: 1, Kind: board.Mismatch, SlowedToMMS: 80}
	assert.Contains(t, places{Status: s}.fault(), slowed)
}
