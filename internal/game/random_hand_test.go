package game_test

// A seeded person spends an evening at the desk, through the recogniser, the belief and the planner. They do all that
// docs/sensors.md says that people may, and what they are asked. The gantry is halted and killed at random moments.

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var handSeeds = flag.Int("hand-seeds", 0, "the number of random evenings to play by hand")

// setUps lead to promotions, castling and en passant.
var setUps = []string{
	"startpos",
	"r2qkbnr/pP1ppppp/2p5/8/8/5P2/P1PPP1pP/RNBQKB1R w",
	"r3k2r/p2p1ppp/2n2n2/2pPp3/1p2P3/2N2N2/PPP2PPP/R3K2R w KQkq c6",
	"4k3/PP4pp/8/3r4/3R4/8/5ppP/1K6 w",
}

// person plays one side by hand, against moves that are entered for the other.
type person struct {
	*table
	random    *rand.Rand
	game      *rules.Game
	side      physical.Colour
	turned    bool
	dropped   int // the piece that the magnet had when it was last stopped, or -1
	seenFrom  int // the ply at which the board was last switched on
	questions int
	story     [][]any
}

func TestRandomHandsNeverMeetTheGantrysPiece(t *testing.T) {
	t.Parallel()
	for seed := range cmp.Or(*handSeeds, long.Count(t, 3, 6)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			adjust := func(c *config.Config) {
				withSensors(c)
				c.Sensors.Slots, c.Sensors.CapturedOffSlots = min([]int{0, 0, 0, 16, 32}[seed%5], len(c.Machine.Slots)), random.IntN(5) == 0
			}
			onChangedTable(t, config.Presets[seed%len(config.Presets)], filepath.Join(t.TempDir(), "journal"), adjust, func(b *table) {
				if seed%7 == 6 {
					b.desk.KnowPieces()
				}
				b.desk.DelaySensors([]time.Duration{0, 0, 0, 200 * time.Millisecond}[random.IntN(4)])
				time.Sleep(time.Second)
				p := &person{table: b, random: random, turned: random.IntN(4) == 0}
				defer func() { t.Log(p.story) }()
				for range 2 {
					p.begin(pick(p, setUps))
					p.playGame()
				}
				p.begin("startpos")
			})
		})
	}
}

func pick[T any](p *person, from []T) T { return from[p.random.IntN(len(from))] }

func (p *person) tell(words ...any) { p.story = append(p.story, words) }

func (p *person) pause() { time.Sleep(time.Duration(200+p.random.IntN(300)) * time.Millisecond) }

func (p *person) careful() bool { return p.config.Sensors.CapturedOffSlots }

// placement returns a game's position as it stands on the table.
func (p *person) placement(g *rules.Game) physical.Placement {
	if p.turned {
		return g.Position().Placement().Turned()
	}
	return g.Position().Placement()
}

// begin has a game set up by the gantry, after tidying or not, or sets it up by hand.
func (p *person) begin(fen string) {
	from, err := rules.ParseSetup(fen)
	require.NoError(p.t, err)
	roll, played := p.random.IntN(5), p.game != nil
	p.tell("begin", fen, roll)
	if roll == 0 && played && p.random.IntN(2) == 0 {
		p.restart()
	}
	if roll == 0 && played {
		p.arrange(p.placement(rules.NewGame(rules.Start())))
		time.Sleep(time.Minute)
	}
	p.game, p.side, p.seenFrom, p.questions = rules.NewGame(from), pick(p, []physical.Colour{physical.White, physical.Black}), 0, 0
	if roll == 1 && played {
		require.NoError(p.t, p.games.Assume(p.t.Context(), from))
		p.arrange(p.placement(p.game))
		for _, slot := range p.machine.Slots {
			if p.careful() {
				p.desk.Lift(slot)
			}
		}
		for _, slot := range p.machine.Slots {
			if piece := p.status().Board.Layout.PieceOn(slot); p.careful() && piece != physical.NoPiece {
				p.desk.Put(slices.Index(p.desk.State().Pieces, physical.Placed{Piece: piece, At: physical.OffTable}), slot)
			}
		}
		time.Sleep(time.Minute)
	}
	setup := players(player.Page, player.Page)
	setup.Players[p.side], setup.Turned = player.Hand, p.turned
	p.start(fen, setup)
	interrupted := p.mayInterrupt(time.Minute)
	p.check()
	require.True(p.t, interrupted || p.questions <= 1, "a set-up asks once, not %d times", p.questions)
	for square, piece := range p.placement(p.game) {
		at := p.machine.Centre(physical.Square(square))
		truth := p.pieceNear(at)
		require.True(p.t, truth == piece || fen != "startpos" && truth.PromotesTo(piece), "%s holds %q", p.machine.Describe(at), truth)
	}
}

func (p *person) playGame() {
	for range 16 {
		mine := p.game.Position().Turn() == p.side
		switch roll := p.random.IntN(20); {
		case p.game.Outcome().Over():
			return
		case roll < 3 && mine && p.mayTakeBack():
			p.takeBack(roll)
		case roll == 3:
			p.switchOff()
		case roll == 4:
			p.tell("exchange")
			p.exchangeStandIns()
		case roll == 5 && !p.careful():
			p.tell("shelve")
			p.putAway(slices.IndexFunc(p.desk.State().Pieces, func(piece physical.Placed) bool { return !piece.OnTable() }), true)
		case roll == 6:
			p.knock()
		case roll == 7 && !mine && p.game.Ply() > p.seenFrom:
			p.tell("take back, and make again")
			p.handle(p.game, p.game.At(p.game.Ply()-1))
			p.handle(p.game.At(p.game.Ply()-1), p.game)
			p.exchangeStandIns()
		case roll == 8:
			p.tell("point")
			p.board.Point(pick(p, p.placement(p.game).Differences(physical.Placement{})))
			p.mayInterrupt(3 * time.Second)
		default:
			p.play(mine)
		}
		p.check()
	}
}

// play prefers a move that does more than take one piece to an empty square.
func (p *person) play(byHand bool) {
	position := p.game.Position()
	moves := slices.DeleteFunc(position.Moves(), func(m rules.Move) bool { return m.Promotion != physical.Unknown && m.Promotion != physical.Queen })
	eventful := slices.DeleteFunc(slices.Clone(moves), func(m rules.Move) bool {
		changed := position.Placement().Differences(position.After(m).Placement())
		return position.Captured(m) == physical.NoPiece && m.Promotion == physical.Unknown && len(changed) == 2
	})
	if len(eventful) > 0 && p.random.IntN(4) > 0 {
		moves = eventful
	}
	move, before := pick(p, moves), p.game
	p.tell(move, byHand)
	p.game, _ = p.game.Play(move)
	if byHand {
		p.handle(before, p.game)
		p.exchangeStandIns()
		return
	}
	require.NoError(p.t, p.games.Enter(p.t.Context(), move.String()))
	p.questions = 0
	if !p.mayInterrupt(6*time.Second) && move.Promotion == physical.Unknown {
		p.check()
		require.Zero(p.t, p.questions, "a move asks nothing")
	}
}

// mayTakeBack leaves out a reply that lands where the person's move began: undoing that can look like a move.
func (p *person) mayTakeBack() bool {
	ply := p.game.Ply()
	return ply > 1 && p.game.Last().To != p.game.At(ply-1).Last().From
}

// takeBack undoes two plies: at once, slowly, or from the page.
func (p *person) takeBack(how int) {
	p.tell("take back", how)
	last, earlier := p.game.At(p.game.Ply()-1), p.game.At(p.game.Ply()-2)
	if how == 2 {
		require.NoError(p.t, p.games.TakeBack())
		if time.Sleep(time.Duration(p.random.IntN(3)) * time.Second); p.status().Board.Fault.Stands() {
			p.game = last
			p.check()
		}
		require.NoError(p.t, p.games.TakeBack())
		p.mayInterrupt(10 * time.Second)
	} else {
		p.handle(p.game, last)
		time.Sleep(time.Duration(how) * time.Minute)
		p.handle(last, earlier)
	}
	p.game = earlier
}

func (p *person) knock() {
	square := pick(p, p.placement(p.game).Differences(physical.Placement{}))
	p.tell("knock", square)
	p.desk.Put(p.lift(square.String()), p.machine.Centre(square))
}

// switchOff rearranges the stored pieces meanwhile, unless they are only the spares.
func (p *person) switchOff() {
	p.tell("switch off")
	p.close()
	stored := 0
	for _, piece := range p.desk.State().Pieces {
		if !p.onBoard(piece.At) {
			stored++
		}
	}
	for i, piece := range p.desk.State().Pieces {
		if !p.onBoard(piece.At) && stored > len(p.machine.Spares) && p.random.IntN(4) == 0 {
			p.desk.Place(i, physical.OffTable)
			p.putAway(i, true)
		}
	}
	p.exchangeStandIns()
	p.open()
	p.seenFrom = p.game.Ply()
}

// mayInterrupt halts or kills the gantry at some moment of its work, one time in four.
func (p *person) mayInterrupt(within time.Duration) bool {
	how := p.random.IntN(8)
	if how > 1 {
		return false
	}
	time.Sleep(time.Duration(p.random.Int64N(int64(within))))
	synctest.Wait()
	p.tell([]string{"halt", "kill"}[how])
	table := p.desk.State()
	p.dropped = slices.IndexFunc(table.Pieces, func(piece physical.Placed) bool {
		return piece.At.Distance(table.Head) <= p.machine.Magnet.LagMM+p.machine.HandErrorMM+physical.CentredMM
	})
	if how == 0 {
		require.NoError(p.t, p.board.Halt())
		return true
	}
	home, journal := p.t.TempDir(), p.t.TempDir()
	require.NoError(p.t, os.CopyFS(home, os.DirFS(p.home)))
	require.NoError(p.t, os.CopyFS(journal, os.DirFS(filepath.Dir(p.journal))))
	p.desk.KillHost(true)
	p.games.Close()
	p.board.Close()
	p.home, p.journal = home, filepath.Join(journal, "journal")
	p.open()
	p.seenFrom = p.game.Ply()
	return true
}
