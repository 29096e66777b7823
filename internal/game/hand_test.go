package game_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func withSensors(c *config.Config) {
	c.Backend.Name = "grbl"
	c.Sensors = config.Sensors{Name: "lines", Settle: 150 * time.Millisecond, ReachMM: 0.35 * c.Machine.SquareMM}
	c.Machine.SensorMM = c.Sensors.ReachMM
}

func onSensedTable(t *testing.T, preset string, test func(*table)) {
	t.Helper()
	onChangedTable(t, preset, "", withSensors, func(b *table) {
		time.Sleep(time.Second)
		test(b)
	})
}

const handTime = 300 * time.Millisecond

func (b *table) lift(square string) int {
	b.t.Helper()
	defer time.Sleep(handTime)
	piece := b.desk.Lift(b.at(square))
	require.NotEqual(b.t, -1, piece, "no piece on %s", square)
	return piece
}

func (b *table) carry(from, to string) { b.desk.Put(b.lift(from), b.at(to)) }

// makeMove makes a move by hand, and returns as its last piece lands. It makes no promotion.
func (b *table) makeMove(g game.Game, move rules.Move) {
	position := g.Moves.Position()
	before, after := position.Placement(), position.After(move).Placement()
	lifted := map[physical.Piece]int{}
	for square := range physical.Squares {
		if before[square] != after[square] && before[square] != physical.NoPiece {
			lifted[before[square]] = b.lift(g.Square(square).String())
		}
	}
	for square := range physical.Squares {
		if before[square] != after[square] && after[square] != physical.NoPiece {
			b.desk.Put(lifted[after[square]], b.machine.Centre(g.Square(square)))
		}
	}
}

// playByHand makes moves, each once the last has been answered.
func (b *table) playByHand(moves ...string) game.Status {
	b.t.Helper()
	for _, text := range moves {
		before := b.rest()
		move, err := before.Game.Moves.Position().ParseMove(text)
		require.NoError(b.t, err)
		b.makeMove(before.Game, move)
		b.until(text+" is read", func(s game.Status) bool { return s.Ply > before.Ply })
	}
	return b.rest()
}

// helpReset brings back what the gantry asks for, and requires the start position of the table itself.
func (b *table) helpReset() {
	b.t.Helper()
	status := b.until("the reset has ended", func(s game.Status) bool { return s.Ply == 0 && s.Board.State != board.Moving })
	for _, h := range status.Board.Fault.Handovers {
		b.desk.Put(slices.Index(b.desk.State().Pieces, physical.Placed{Piece: h.Piece, At: physical.OffTable}), h.To)
		time.Sleep(handTime)
	}
	status = b.rest()
	require.Empty(b.t, b.desk.State().Accidents)
	for square, piece := range physical.StartPlacement() {
		at := b.machine.Centre(status.Game.Square(physical.Square(square)))
		stands := slices.ContainsFunc(b.desk.State().Pieces, func(p physical.Placed) bool {
			return p.Piece == piece && p.At.Distance(at) <= b.machine.HandErrorMM+physical.CentredMM
		})
		require.True(b.t, stands || piece == physical.NoPiece, "no %s on %v", piece.Name(), physical.Square(square))
	}
}

func (b *table) kingOf(colour physical.Colour) string {
	placement := b.status().Game.Moves.Position().Placement()
	return physical.Square(slices.Index(placement[:], physical.NewPiece(colour, physical.King))).String()
}

func TestAnEveningWithNoScreen(t *testing.T) {
	t.Parallel()
	for seed, preset := range []string{"lanes", "tournament", "bin"} {
		onSensedTable(t, preset, func(b *table) {
			b.games.SetEngine(randomEngine(seed))
			for status := b.rest(); status.Ply < 30 && !status.Game.Result.Over(); {
				move, _ := randomEngine(seed).Choose(b.t.Context(), player.Turn{Game: status.Game.Moves})
				if status.Ply == 10 {
					b.desk.Drop(0)
				}
				status = b.playByHand(move.String())
			}
			assert.Equal(t, [2]player.Kind{player.Hand, player.Engine}, b.status().Game.Players)

			white, black := b.lift(b.kingOf(physical.White)), b.lift(b.kingOf(physical.Black))
			b.desk.Lift(b.at("e4"))
			b.desk.Lift(b.at("d5"))
			time.Sleep(handTime)
			b.desk.Put(white, b.at("e4"))
			b.desk.Put(black, b.at("d5"))
			b.helpReset()
			assert.NotContains(t, b.kept(), `[Result "*"]`)
			assert.Equal(t, 2, b.playByHand("d4").Ply, "and the next game begins")
		})
	}
}

func TestKingsThatCrossAreToldApartByTheOrderOfTheirMoves(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("d4", "e5")
		b.lift("d4")
		b.lift("e5")
		b.carry("e1", "e5")
		time.Sleep(handTime)
		b.carry("e8", "d4")
		b.helpReset()
		assert.Contains(t, b.kept(), "1. d4 e5 0-1")
	})
}

func TestHoldingUpTheBlackKingPlaysBlack(t *testing.T) {
	t.Parallel()
	for _, lifted := range [][]string{{"e8"}, {"e8", "d8"}} {
		onSensedTable(t, "lanes", func(b *table) {
			b.carry("e8", "e8")
			time.Sleep(5 * time.Second)
			assert.Zero(t, b.status().Game.Players, "it was only adjusted")

			var pieces []int
			for _, square := range lifted {
				pieces = append(pieces, b.lift(square))
			}
			time.Sleep(time.Second)
			for i, square := range lifted {
				b.desk.Put(pieces[i], b.at(square))
			}
			status := b.until("the engine has begun", func(s game.Status) bool { return s.Ply == 1 })
			assert.Equal(t, len(lifted) == 2, status.Game.Turned)
			assert.Equal(t, 3, b.playByHand("Nc6").Ply)
			assert.Empty(t, b.desk.State().Accidents)
		})
	}
}

func TestAnIllegalMoveIsNamedAndPutBack(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.carry("g1", "g3")
		illegal := b.until("it objects", func(s game.Status) bool { return s.Hand.Illegal != nil }).Hand.Illegal
		assert.Equal(t, "g1g3", illegal.Move.String())
		assert.Contains(t, illegal.Why, "no legal move to g3")
		b.helpReset()
		assert.Nil(t, b.status().Hand.Illegal)
	})
}

func TestATakebackByHand(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("e4", "d5", "exd5")
		victim := slices.Index(b.desk.State().Pieces, physical.Placed{Piece: 'p', At: physical.OffTable})
		b.carry("d5", "e4")
		b.desk.Put(victim, b.at("d5"))
		assert.Zero(t, b.requireShows("e2e4 d7d5"))
		assert.Equal(t, 2, b.status().Ply)
	})
}

func TestACaptureThatWasNotSeenIsNeverGuessed(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("e4", "d5", "a3", "f5")
		pawn := b.lift("e4")
		b.desk.Lift(b.at("f5"))
		b.desk.Put(pawn, b.at("f5"))
		time.Sleep(8 * time.Second)
		assert.Subset(t, b.status().Hand.Candidates, []rules.Move{{From: 28, To: 35}, {From: 28, To: 37}})
		assert.Zero(t, b.enter("exf5").Board.Felt.Wrong)
		assert.Zero(t, b.desk.State().Drags)
	})
}

func TestAMoveIsFinalOnlyOnceItIsConfirmed(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Sensors.Confirm = true }, func(b *table) {
		time.Sleep(time.Second)
		b.carry("e2", "e3")
		time.Sleep(time.Hour)
		assert.True(t, b.status().Hand.Confirm)
		b.carry("e3", "e4")
		time.Sleep(handTime)
		require.NoError(t, b.games.Confirm())
		assert.Equal(t, "e2e4", b.rest().Game.Moves.At(1).Last().String())
	})
}

func TestPiecesThatAreTidiedAreNoticed(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.playByHand("e4", "Nf3", "a3")
		b.tidy()
		drags := b.desk.State().Drags
		b.helpReset()
		assert.Equal(t, drags, b.desk.State().Drags)
		assert.Contains(t, b.kept(), "3. a3", "the game is kept")
	})
}

func TestAGUIsGoIsAnsweredByHandHoweverLongThatTakes(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		p, g := b.join(), moves(t, "e2e4")
		p.Follow(g)
		answer := p.askHand(g)
		time.Sleep(24 * time.Hour)
		assert.Equal(t, 1, b.desk.State().Drags)
		b.carry("c7", "c5")
		assert.Equal(t, "c7c5", (<-answer).String())
		p.Follow(moves(t, "e2e4 c7c5"))
		assert.Equal(t, 1, b.requireShows("e2e4 c7c5"))
	})
}

func TestAVictimThatIsPutBackFirstAfterAFallIsNoCapture(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("e4", "d5")
		white, black := b.desk.Lift(b.at("e4")), b.lift("d5")
		time.Sleep(time.Second)
		b.desk.Put(black, b.at("d5"))
		time.Sleep(2 * time.Second)
		assert.Equal(t, 2, b.status().Ply)
		b.desk.Put(white, b.at("e4"))
		b.requireShows("e2e4 d7d5")
	})
}

func TestACaptureFromAMaskedSquareIsEnteredAndNotDragged(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Sensors.Masked = []physical.Square{28} }, func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4 d5")
		require.NoError(t, local.PlayOn(b.games, players(player.Hand, player.Hand)))
		b.rest()
		b.lift("d5")
		b.carry("e4", "d5")
		time.Sleep(time.Second)
		b.enter("exd5")
		assert.Equal(t, 2, b.requireShows("e2e4 d7d5 e4d5"))
	})
}

func TestAMoveThatIsMadeWhileTheHeadHomesIsRead(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.carry("e2", "e4")
		assert.Zero(t, b.requireShows("e2e4"))
	})
}

func TestNothingIsPutBackOnceTheGameIsOver(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("f3", "e5", "g4", "Qh4")
		assert.Equal(t, 1, b.desk.State().Drags, "it points at the mated king")
		assert.Equal(t, b.at("e1"), b.desk.State().Head)
		b.carry("f3", "f2")
		time.Sleep(time.Minute)
		assert.Equal(t, 1, b.desk.State().Drags)
	})
}

// randomEngine plays the same moves every time, and never promotes.
type randomEngine uint64

func (seed randomEngine) Choose(_ context.Context, turn player.Turn) (rules.Move, bool) {
	legal := slices.DeleteFunc(turn.Game.Position().Moves(), func(m rules.Move) bool { return m.Promotion != physical.Unknown })
	if len(legal) == 0 {
		return rules.Move{}, false
	}
	return legal[rand.New(rand.NewPCG(uint64(seed), uint64(turn.Game.Ply()))).IntN(len(legal))], true
}

func TestAStatusNeverHasAMoveThatWasBegunInAnotherGame(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Sensors.Confirm = true }, func(b *table) {
		time.Sleep(time.Second)
		b.carry("e2", "e4")
		b.until("it is to be confirmed", func(s game.Status) bool { return s.Hand.Confirm })
		b.start("8/8/8/8/4k3/8/8/4K2R w - - 0 1", players(player.Hand, player.Hand))
		status, _, _ := b.games.Status() // before the game's own goroutine has had its turn
		assert.Zero(t, status.Hand)
	})
}
