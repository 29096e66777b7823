package engine

import (
	"context"
	"math/rand/v2"
	"slices"

	"lodestone/internal/chess/rules"
)

// lastSafePly is how many plies without a capture or a pawn's move a level may plan for. The game is drawn at 100.
const lastSafePly = 90

// finishEnding chooses a level's move in a won ending against a bare king, and reports whether it has.
//
// A low level dawdles. It does so at no two moves in a row, so mate comes nearer at every second move and no position
// comes a third time.
func (e *Engine) finishEnding(ctx context.Context, t *thought) bool {
	if t.level == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, min(levelTime, t.left(t.budget.aim)/2))
	defer cancel()
	plan, ok := e.endings.Solve(ctx, t.position)
	if !ok {
		return false
	}
	moves := plan.Quickest
	mayDawdle := plan.Moves > 1 && t.position.FullMoves()%2 == 0 && t.position.HalfMoves()+2*plan.Moves <= lastSafePly
	if mayDawdle && len(plan.Waiting) > 0 && t.lapses() {
		moves = plan.Waiting
	}
	choice := slices.IndexFunc(moves, func(m rules.Move) bool { return t.position.After(m).Mated() }) // a promotion counts as just as quick
	if choice < 0 {
		choice = rand.New(rand.NewPCG(t.Seed, uint64(t.Game.Ply()))).IntN(len(moves))
	}
	return t.prefer(moves[choice : choice+1])
}
