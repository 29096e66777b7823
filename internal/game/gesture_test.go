package game_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

func objects(s game.Status) bool { return s.Hand.Illegal != nil }

func TestTheSecondKingMayFollowOnceTheFirstIsCalledIllegal(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ white, black, result string }{{"e4", "d5", "1-0"}, {"e5", "d4", "0-1"}} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start("startpos", players(player.Hand, player.Hand))
			b.playByHand("Nf3", "Nf6")
			b.carry("e1", c.white)
			b.until("it objects", objects)
			b.carry("e8", c.black)
			b.helpReset()
			assert.Contains(t, b.kept(), "Nf6 "+c.result)
		})
	}
}

func TestKingsOnAHaltedBoardEndTheGameWhenItResumes(t *testing.T) {
	t.Parallel()
	for _, withdrawn := range []bool{false, true} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start("startpos", players(player.Hand, player.Hand))
			b.playByHand("d4", "Nf6")
			require.NoError(t, b.board.Halt())
			pawn := b.lift("d4")
			b.carry("e1", "e5")
			time.Sleep(handTime)
			b.carry("e8", "d4")
			time.Sleep(time.Minute)
			if withdrawn {
				b.carry("e5", "e1")
				b.carry("d4", "e8")
				time.Sleep(handTime)
				b.desk.Put(pawn, b.at("d4"))
			}
			b.desk.ParkByHand()
			require.NoError(t, b.games.Resume(t.Context(), 0))
			if withdrawn {
				assert.Zero(t, b.requireShows("d2d4 g8f6"))
				return
			}
			b.helpReset()
			assert.Contains(t, b.kept(), "Nf6 0-1")
		})
	}
}

func TestAnObjectionEndsWithItsGame(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("f3", "e5", "g4", "Qh4")
		b.carry("e1", "e4")
		b.until("it objects", objects)
		b.carry("e8", "d5")
		assert.Zero(t, b.until("it resets", func(s game.Status) bool { return s.Board.Motion != nil && s.Ply == 0 }).Hand)
	})
	onSensedTable(t, "lanes", func(b *table) {
		b.playByHand("e4")
		b.carry("g1", "g3")
		b.until("it objects", objects)
		b.start("startpos", twoPeople)
		assert.Zero(t, b.status().Hand)
	})
}

func TestAClientIsToldThatThePiecesReplacedItsGame(t *testing.T) {
	t.Parallel()
	for want, act := range map[string]func(*table){
		"the pieces were put in the start position": func(b *table) { b.playByHand("e4", "e5", "Nf3"); b.tidy() },
		"the kings were put in the centre":          func(b *table) { b.carry("e1", "e4"); time.Sleep(handTime); b.carry("e8", "d5") },
	} {
		onSensedTable(t, "lanes", func(b *table) {
			p := b.join()
			require.NoError(t, b.games.Start(moves(t, "").Position(), players(player.Hand, player.Hand), p.Session))
			b.rest()
			act(b)
			time.Sleep(time.Minute)
			events := p.Events()
			i := slices.IndexFunc(events, func(e game.Event) bool { return e.Kind == game.Replaced })
			require.NotEqual(t, -1, i)
			text, _ := words.Commands(b.machine).Event(events[i])
			assert.Contains(t, text, want)
		})
	}
}

// holdUp lifts some pieces for long enough to mean something, and puts them back.
func (b *table) holdUp(squares ...string) {
	var pieces []int
	for _, square := range squares {
		pieces = append(pieces, b.lift(square))
	}
	time.Sleep(time.Second)
	for i, square := range squares {
		b.desk.Put(pieces[i], b.at(square))
		time.Sleep(handTime)
	}
}

func (b *table) choose(square string) {
	b.carry("d1", square)
	b.until("the queen is on her way", func(s game.Status) bool { return s.Board.State == board.Moving })
	b.rest()
}

func TestTheQueensChoicesHoldAcrossGamesAndRestarts(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
		time.Sleep(time.Second)
		for _, square := range []string{"c4", "b3", "d5", "f6"} {
			b.choose(square)
			assert.Equal(t, physical.Piece('Q'), b.pieceNear(b.at("d1")))
			assert.Zero(t, b.status().Refused, "a choice is no illegal move")
		}
		b.restart()
		time.Sleep(time.Second)
		g := b.playByHand("e4").Game
		assert.Equal(t, 3, g.Level)
		assert.Equal(t, game.Both(player.Hand), g.Players)
		assert.Equal(t, 10*time.Minute, g.Clock.Base)

		b.playByHand("e5", "Nf3")
		b.tidy()
		b.helpReset()
		b.choose("a4")
		g = b.playByHand("d4").Game
		assert.Equal(t, [2]player.Kind{player.Hand, player.Engine}, g.Players, "a level is the engine's")
		assert.Equal(t, 5*time.Second, g.Clock.Increment)
	})
}

func TestPiecesThatAreLeftOffGiveOdds(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		act func(*table)
		fen string
	}{
		"White moves":  {func(b *table) { b.lift("d1"); time.Sleep(time.Minute); b.carry("e2", "e4") }, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq"},
		"at once":      {func(b *table) { b.lift("a8"); b.carry("g1", "f3") }, "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk"},
		"Black claims": {func(b *table) { b.lift("b1"); time.Sleep(time.Minute); b.holdUp("e8") }, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq"},
		"a long think": {func(b *table) { pawn := b.lift("e2"); time.Sleep(time.Minute); b.desk.Put(pawn, b.at("e4")) }, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq"},
	} {
		onSensedTable(t, "lanes", func(b *table) {
			test.act(b)
			time.Sleep(time.Minute)
			g := b.status().Game
			assert.Contains(t, g.Moves.At(0).Position().FEN(), test.fen, name)
			assert.NotZero(t, g.Moves.Ply(), name)
			assert.True(t, g.ToMove().IsPerson(), name)
			b.requireTruthIsBelieved()
		})
	}
}

func TestAPositionThatIsSetUpByHandIsAcceptedOnAPersonsWord(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		for square := range physical.Squares {
			if name := square.String(); name != "e1" && name != "e8" && name != "a1" {
				b.desk.Lift(b.machine.Centre(square))
			}
		}
		b.carry("a1", "a4")
		b.start("4k3/8/8/8/R7/8/8/4K3 w", players(player.Hand, player.Engine))
		status := b.until("it asks", func(s game.Status) bool { return s.Board.Fault.SetUp })
		assert.Empty(t, status.Board.Asks)
		time.Sleep(time.Second)
		b.holdUp("e1", "e8")
		b.rest()
		assert.Zero(t, b.desk.State().Drags)
		assert.Equal(t, 2, b.playByHand("Ra7").Ply)
		b.requireTruthIsBelieved()
	})
}

func TestOnlyTheButtonEndsAHalt(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.desk.PressButton()
		require.NoError(t, b.board.Halt())
		b.holdUp("e1", "e8")
		time.Sleep(time.Minute)
		require.Equal(t, board.Halted, b.status().Board.State)
		b.desk.PressButton()
		b.rest()
	})
}

func TestTheKingsEndAnEndingInAnyOrder(t *testing.T) {
	t.Parallel()
	const far, central = "8/p7/2k5/8/8/4K3/P7/8 w", "8/p7/2k5/8/4K3/8/P7/8 w"
	for name, test := range map[string]struct {
		fen   string
		black player.Kind
		pause time.Duration
		moves [][2]string
	}{
		"one stands there":             {central, player.Engine, 0, [][2]string{{"c6", "d5"}}},
		"Black first":                  {far, player.Engine, 4 * time.Second, [][2]string{{"c6", "d5"}, {"e3", "e4"}}},
		"a step that is read":          {far, player.Hand, 3 * time.Second, [][2]string{{"e3", "e4"}, {"c6", "d5"}}},
		"as the reply is on its way":   {far, player.Page, 1200 * time.Millisecond, [][2]string{{"e3", "e4"}, {"c6", "d5"}}},
		"once the reply has been made": {far, player.Page, 6 * time.Second, [][2]string{{"e3", "e4"}, {"c6", "d5"}}},
	} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start(test.fen, players(player.Hand, test.black))
			b.rest()
			if b.playByHand("a3"); test.black == player.Engine {
				require.NoError(t, b.games.TakeBack())
			} else {
				b.enter("a6")
			}
			ply := b.rest().Ply
			for i, move := range test.moves {
				b.carry(move[0], move[1])
				if time.Sleep(min(test.pause, 1100*time.Millisecond)); i == 0 && test.black == player.Page {
					require.NoError(t, b.games.Enter(t.Context(), "a5"))
				}
				time.Sleep(max(0, test.pause-1100*time.Millisecond))
			}
			b.until(name, func(s game.Status) bool { return s.Game.Moves.Position().Placement().IsStart() })
			if ply > 0 {
				assert.Contains(t, b.kept(), "1. a3 a6 1-0", name)
				assert.Equal(t, game.WhiteWins, b.status().LastResult.Score, name)
			}
			time.Sleep(10 * time.Minute)
			assert.Equal(t, physical.Piece('K'), b.pieceNear(b.at("e1")), name)
			assert.Empty(t, b.desk.State().Accidents, name)
		})
	}
}

func TestEachKindOfIllegalMoveIsGivenItsReason(t *testing.T) {
	t.Parallel()
	for why, act := range map[string]func(*table){
		"e1g1 is illegal: you may not castle once": func(b *table) { b.carry("e1", "g1"); b.carry("h1", "f1") },
		"d2b3 is illegal: your king would be":      func(b *table) { b.carry("d2", "b3") },
		"h1a5 is illegal":                          func(b *table) { b.lift("a5"); b.carry("h1", "a5") },
	} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start("4k3/8/8/b7/8/8/3N4/4K2R w -", players(player.Hand, player.Hand))
			b.rest()
			act(b)
			time.Sleep(4 * time.Second)
			assert.Contains(t, words.Hand(b.status().Hand), why)
			time.Sleep(time.Minute)
			assert.Contains(t, words.Refused(*b.status().Refused), why, "and that stays")
			if b.status().Hand.Illegal == nil {
				assert.Equal(t, b.at("e1"), b.desk.State().Head, "it has pointed at the king")
			}
		})
	}
}

func TestHoldingUpTheOpponentsKingAsksForAHint(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.playByHand("e4")
		drags := b.desk.State().Drags
		b.holdUp("e1")
		time.Sleep(time.Minute)
		require.Equal(t, drags, b.desk.State().Drags, "one's own may be held in thought")
		b.holdUp(b.kingOf(physical.Black))
		b.until("it points", func(game.Status) bool { return b.desk.State().Drags > drags })
		hinted := b.desk.State().Head
		piece := b.desk.Lift(hinted)
		time.Sleep(2 * time.Second)
		assert.Zero(t, b.status().Board.Fault, "a child may take the piece as it wiggles")
		b.desk.Put(piece, hinted)
	})
}
