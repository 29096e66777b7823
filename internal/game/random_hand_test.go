package game_test

// A seeded person plays whole games on the desk, through the recogniser, the belief and the planner: they use the slots,
// promote, take back, switch off, and do what they are asked.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var handSeeds = flag.Int("hand-seeds", 6, "the number of random games to play by hand")

// person plays White by hand, against moves that are entered for Black.
type person struct {
	*table
	random    *rand.Rand
	game      *rules.Game
	questions int
}

func TestRandomHandsNeverMeetTheGantrysPiece(t *testing.T) {
	for seed := range *handSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			adjust := func(c *config.Config) { withSensors(c); c.Sensors.Slots = []int{0, 0, 0, 16, 32}[seed%5] }
			onChangedTable(t, []string{"lanes", "tournament", "compact"}[seed%3], filepath.Join(t.TempDir(), "journal"), adjust, func(b *table) {
				if seed%7 == 6 {
					b.desk.KnowPieces()
				}
				time.Sleep(time.Second)
				b.start([]string{"startpos", "r2qkbnr/pP1ppppp/2p5/8/8/5P2/P1PPP1pP/RNBQKB1R w"}[seed/3%2], players(player.Hand, player.Page))
				p := &person{table: b, random: rand.New(rand.NewPCG(uint64(seed), 0)), game: b.rest().Game.Moves}
				p.playGame()
				b.start("startpos", players(player.Hand, player.Page))
				p.game, p.questions = rules.NewGame(rules.Start()), 0
				p.check()
				require.LessOrEqual(t, p.questions, 1, "the reset asks once")
				for _, home := range b.machine.StartLayout().Pieces[:32] {
					require.Equal(t, home.Piece, p.pieceNear(home.At), b.machine.Describe(home.At))
				}
			})
		})
	}
}

func (p *person) playGame() {
	for range 14 {
		switch roll := p.random.IntN(12); {
		case roll < 3 && p.mayTakeBack():
			p.undo()
			p.undo()
			p.check()
		case roll == 3:
			p.restart()
			p.check()
		case !p.play(p.moveByHand) || !p.play(p.enterMove):
			return
		}
	}
}

func (p *person) pause() { time.Sleep(time.Duration(200+p.random.IntN(300)) * time.Millisecond) }

// play makes a move of one piece, most often a capture or a promotion, and reports whether there was one.
func (p *person) play(move func(rules.Move)) bool {
	position := p.game.Position()
	var plain, eventful []rules.Move
	for _, m := range position.Moves() {
		if len(position.Placement().Differences(position.After(m).Placement())) > 2 || m.Promotion != physical.Unknown && m.Promotion != physical.Queen {
			continue
		}
		if plain = append(plain, m); position.Captured(m) != physical.NoPiece || m.Promotion != physical.Unknown {
			eventful = append(eventful, m)
		}
	}
	if eventful != nil && p.random.IntN(4) > 0 {
		plain = eventful
	}
	if plain == nil || p.game.Outcome().Over() {
		return false
	}
	m := plain[p.random.IntN(len(plain))]
	move(m)
	p.game, _ = p.game.Play(m)
	p.check()
	return true
}

func (p *person) enterMove(m rules.Move) {
	require.NoError(p.t, p.games.Enter(p.t.Context(), m.String()))
}

func (p *person) moveByHand(m rules.Move) {
	victim := -1
	if p.game.Position().Captured(m) != physical.NoPiece {
		victim = p.lift(m.To.String())
	}
	p.carry(m.From.String(), m.To.String())
	p.putAway(victim)
	if m.Promotion == physical.Unknown || p.random.IntN(3) == 0 {
		return
	}
	if queen := p.fetch('Q'); queen >= 0 {
		pawn := p.lift(m.To.String())
		p.desk.Put(queen, p.machine.Centre(m.To))
		p.putAway(pawn)
	}
}

func (p *person) putAway(piece int) {
	free := slices.DeleteFunc(slices.Clone(p.machine.Slots), func(at physical.Point) bool { return p.desk.PieceAt(at) >= 0 })
	if piece >= 0 && p.random.IntN(3) > 0 {
		p.pause()
		p.desk.Put(piece, free[p.random.IntN(len(free))])
	}
}

// mayTakeBack leaves out a reply that lands where White's move began: undoing that can look like a move.
func (p *person) mayTakeBack() bool {
	ply := p.game.Ply()
	return ply > 1 && p.game.Last().To != p.game.At(ply-1).Last().From
}

func (p *person) undo() {
	m := p.game.Last()
	p.game = p.game.At(p.game.Ply() - 1)
	before, piece := p.game.Position().Placement(), p.lift(m.To.String())
	if m.Promotion != physical.Unknown && p.desk.State().Pieces[piece].Piece.Kind() != physical.Pawn {
		p.putAway(piece)
		piece = p.fetch(before[m.From])
	}
	p.desk.Put(piece, p.machine.Centre(m.From))
	p.pause()
	if victim := before[m.To]; victim != physical.NoPiece {
		if piece = p.fetch(victim); piece < 0 {
			piece = p.fetch(physical.NewPiece(victim.Colour(), physical.Pawn))
		}
		p.desk.Put(piece, p.machine.Centre(m.To))
		p.pause()
	}
}

// fetch lifts any piece of a kind that is off the board, and returns it or -1.
func (p *person) fetch(kind physical.Piece) int {
	pieces := p.desk.State().Pieces
	for _, i := range p.random.Perm(len(pieces)) {
		square, _ := p.machine.SquareUnder(pieces[i].At)
		if pieces[i].Piece == kind && pieces[i].At.Distance(p.machine.Centre(square)) > p.machine.SquareMM*3/4 {
			p.desk.Place(i, physical.OffTable)
			p.pause()
			return i
		}
	}
	return -1
}

// check does what the board asks, and requires it to have the game and to believe the truth.
func (p *person) check() {
	for range 4 {
		time.Sleep(5 * time.Minute)
		asks := p.status().Board.Asks
		for _, ask := range asks {
			p.desk.Lift(ask.At)
		}
		for _, ask := range asks {
			if p.pause(); ask.Piece != physical.NoPiece {
				piece := p.fetch(ask.Piece)
				require.NotEqual(p.t, -1, piece, "there is no %s to be had", ask.Piece.Name())
				p.desk.Put(piece, ask.At)
			}
		}
		if len(asks) > 0 {
			p.questions++
			time.Sleep(2 * time.Second)
			require.NoError(p.t, p.games.Resume(p.t.Context(), 0))
		}
	}
	require.Equal(p.t, p.game.String(), p.status().Game.Moves.String())
	p.requireTruthIsBelieved()
}

func (b *table) pieceNear(at physical.Point) physical.Piece {
	if i := b.desk.PieceAt(at); i >= 0 {
		return b.desk.State().Pieces[i].Piece
	}
	return physical.NoPiece
}

// requireTruthIsBelieved requires each place to be as the record has it, or as the board admits that it may be.
func (b *table) requireTruthIsBelieved() {
	b.t.Helper()
	status, table := b.status().Board, b.desk.State()
	require.Empty(b.t, table.Accidents)
	require.Equal(b.t, board.AtRest, status.State, "%+v", status.Fault)
	require.Empty(b.t, status.Stuck)
	for _, at := range b.machine.Places() {
		truth, guess := b.pieceNear(at), status.Layout.PieceAt(at)
		if i := slices.IndexFunc(status.Unsure, func(u board.Unsure) bool { return u.At == at }); i >= 0 {
			require.True(b.t, status.Unsure[i].May.Has(truth), "%s holds %q, and may hold %q", b.machine.Describe(at), truth, status.Unsure[i].May)
		} else if require.Equal(b.t, truth.String(), status.Layout.PieceOn(at).String(), b.machine.Describe(at)); guess >= 0 && !status.Layout.Loose(guess) {
			require.True(b.t, table.Pieces[b.desk.PieceAt(at)].At.Same(at), "%s is off centre", b.machine.Describe(at))
		}
	}
}
