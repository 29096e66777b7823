package puzzles

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/internal/game/modes/puzzles/tour"
	"lodestone/pathing"
	"lodestone/physical"
)

const (
	window      = 200 // how far a puzzle's rating may be from the one that is wanted
	roundLength = 30
)

var errNoMore = errors.New("there are no more such puzzles")

// search is one attempt to find puzzles. The first that finds any is used.
type search struct {
	points int  // from the rating
	fresh  bool // only puzzles that the solver has never met
}

var (
	nearGivenRating = []search{{window, true}, {window, false}}
	nearOwnRating   = []search{{window, true}, {2 * window, true}, {window, false}, {puzzle.MaxRating, true}, {puzzle.MaxRating, false}}
)

// surroundings is a copy of all that a choice needs from the table, so that a round can be planned without its lock.
type surroundings struct {
	machine  *physical.Machine
	layout   physical.Layout
	position rules.Position
	sensors  bool
}

// chooseNext takes a failed puzzle that is due, or else the next of the round. If that has to be planned, it gives the
// lock up meanwhile.
func (r *run) chooseNext(t *game.Table) error {
	around := surroundings{t.Board.Machine(), t.BoardStatus().Layout, t.Game.Moves.Position(), t.Config.Sensors.Present()}
	book, err := progress.Open(t.Home)
	if err != nil {
		return err
	}
	if r.Solvers != nil {
		r.Wish.Solver = r.Solvers[r.Round[0].Puzzle.Solver()]
	}
	solver := book.Solver(r.Wish.Solver)
	r.Rating = solver.Points()
	if r.Solvers == nil {
		if again, due := r.due(around, solver); due {
			r.take(again, true)
			return nil
		}
		r.Round = slices.DeleteFunc(slices.Clone(r.Round), func(e entry) bool { return r.hasMet(e.Puzzle) })
		if drift := r.wanted() - r.RoundRating; len(r.Round) == 0 || max(drift, -drift) > window/2 {
			if err := t.Unlocked(func() error { return r.planRound(stock.In(t.Home), around, solver) }); err != nil {
				return err
			}
		}
	}
	r.take(r.Round[0], false)
	r.Round = r.Round[1:]
	return nil
}

func (r *run) wanted() int { return cmp.Or(r.Wish.Rating, r.Rating) }

func (r *run) hasMet(p puzzle.Puzzle) bool { return slices.Contains(r.Met, p.Key()) }

// filter admits puzzles with no rating only from a set that is asked for by name.
func (r *run) filter(points int) stock.Filter {
	return stock.Filter{Lowest: r.wanted() - points, Highest: r.wanted() + points, Theme: r.Wish.Theme, Unrated: r.Wish.Set != ""}
}

// due returns a puzzle that is to come back now. Two never come running, and a run of a set length has no repeats.
// One that these pieces cannot show stays due, and must not stand in the way of the others.
func (r *run) due(around surroundings, solver *progress.Solver) (entry, bool) {
	filter := r.filter(window)
	if r.Wish.Rating == 0 {
		filter = r.filter(puzzle.MaxRating)
		filter.Unrated = true
	}
	for _, again := range solver.Again {
		p := again.Puzzle.For(r.Side)
		wanted := (r.Wish.Set == "" || r.Wish.Set == again.Set) && filter.Admits(p) && (r.Wish.Count == 0 || !r.hasMet(p))
		if !r.Again && again.Due <= solver.Tried && wanted && around.canArrange(p) {
			return entry{p, again.Set}, true
		}
	}
	return entry{}, false
}

func (r *run) planRound(all stock.Stock, around surroundings, solver *progress.Solver) error {
	sets := slices.DeleteFunc(all.Sets(), func(s stock.Set) bool { return r.Wish.Set != "" && s.Name != r.Wish.Set })
	if len(sets) == 0 {
		return fmt.Errorf("there is no set of puzzles named %.60q", r.Wish.Set)
	}
	searches, length := nearOwnRating, roundLength
	if r.Wish.Rating != 0 {
		searches = nearGivenRating
	}
	if r.Wish.Count != 0 {
		length = min(length, r.Wish.Count-len(r.Met))
	}
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	for _, s := range searches {
		unwanted := r.Met
		if s.fresh {
			unwanted = slices.Concat(r.Met, solver.Seen)
		}
		candidates, setOf, err := r.candidates(all, sets, r.filter(s.points), unwanted, random)
		if err != nil {
			return err
		}
		r.Round, r.RoundRating = nil, r.wanted()
		for _, p := range tour.Plan(around.machine, around.position.Placement(), around.suited(candidates), length, random) {
			r.Round = append(r.Round, entry{p, setOf[p.Key()]})
		}
		if len(r.Round) > 0 {
			return nil
		}
	}
	if len(r.Met) > 0 {
		return errNoMore
	}
	return r.noneFound(sets)
}

// candidates returns a sample of the sets for the solver's side, with no puzzle twice, and the set of each by its key.
func (r *run) candidates(all stock.Stock, sets []stock.Set, f stock.Filter, unwanted []uint64, random *rand.Rand) (found []puzzle.Puzzle, setOf map[uint64]string, err error) {
	setOf = map[uint64]string{}
	for _, key := range unwanted {
		setOf[key] = ""
	}
	for _, set := range sets {
		sample, err := all.Sample(set, f, random)
		if err != nil {
			return nil, nil, err
		}
		for _, p := range sample {
			if _, taken := setOf[p.Key()]; !taken {
				found, setOf[p.Key()] = append(found, p.For(r.Side)), set.Name
			}
		}
	}
	return found, setOf, nil
}

// suited leaves out the puzzles that the set of pieces cannot show. While there are others, it also leaves out those
// that start with a pawn standing in for a piece, and underpromotions, which switches would take for a queen.
func (s surroundings) suited(candidates []puzzle.Puzzle) []puzzle.Puzzle {
	var owned [256]int
	for _, p := range s.layout.Pieces {
		owned[p.Piece]++
	}
	var plain, awkward []puzzle.Puzzle
	for _, p := range candidates {
		underpromotes := slices.ContainsFunc(p.Line, isUnderpromotion) && s.sensors
		switch {
		case ownsAll(owned, p.Start.Placement()) && !underpromotes:
			plain = append(plain, p)
		case len(plain) == 0 && s.canArrange(p):
			awkward = append(awkward, p)
		}
	}
	if len(plain) == 0 {
		return awkward
	}
	return plain
}

func isUnderpromotion(m rules.Move) bool {
	return m.Promotion != physical.Unknown && m.Promotion != physical.Queen
}

func ownsAll(owned [256]int, placement physical.Placement) bool {
	for _, piece := range placement {
		if owned[piece]--; piece != physical.NoPiece && owned[piece] < 0 {
			return false
		}
	}
	return true
}

func (s surroundings) canArrange(p puzzle.Puzzle) bool {
	_, _, err := pathing.Arrange(s.machine, s.layout, p.Start.Placement())
	return err == nil
}
