package board

import (
	"slices"

	"lodestone/internal/rules"
	"lodestone/physical"
)

// job is one position to reach.
type job struct {
	want    physical.Placement
	move    *rules.Game      // the game that ends with the move to carry; nil for a rearrangement
	byHand  bool             // a person has made the move already
	final   bool             // it ends a game, and is shown even if the next game is in a hurry
	pause   bool             // the position before it ended a game, and stays up for a moment
	visits  []physical.Point // where the empty head goes first
	client  *Session
	epoch   int
	drags   int // so far
	seconds float64
}

// queue is the jobs that are waiting. The first is the one in hand.
type queue []*job

// essentials returns the jobs that survive a change of course: moves made by hand, which have happened, with what
// led to them, and a game's end that is already being shown.
func (q queue) essentials() queue {
	for i, j := range slices.Backward(q) {
		if j.byHand || i == 0 && j.final {
			return slices.Clone(q[:i+1])
		}
	}
	return nil
}

// shortened returns the essentials and the last two jobs, so that the last move is still seen as a move. The one
// before it is reached directly if any are dropped.
func (q queue) shortened() queue {
	kept := q.essentials()
	if len(kept) >= len(q)-2 {
		return q
	}
	q[len(q)-2].move = nil
	return append(kept, q[len(q)-2:]...)
}

// play queues the moves of a game after a ply, one by one.
func (o *Owner) play(s *Session, game *rules.Game, from int) {
	steps := game.Since(from)
	if s.hand == nil && len(steps) == 1 {
		s.hand = new(game.Position().Turn().Other())
	}
	for _, step := range steps {
		byHand := s.handMoves && s.hand != nil && step.Position().Turn() != *s.hand
		o.push(s, &job{want: step.Position().Placement(), move: step, byHand: byHand})
	}
}

// jump queues a game's last position in place of what was waiting.
func (o *Owner) jump(s *Session, game *rules.Game, another bool) {
	pause := another && o.before != nil && o.before.Ply() > 0
	switch {
	case o.speed == 0: // an instant board is never behind, and so what it does never depends on timing
	case pause && len(o.queue) > 0:
		o.queue = o.queue.shortened()
		o.queue[len(o.queue)-1].final = true
	default:
		o.queue = o.queue.essentials()
	}
	o.push(s, &job{want: game.Position().Placement(), pause: pause || len(o.queue) > 0 && o.queue[len(o.queue)-1].final})
}

func (o *Owner) push(s *Session, j *job) {
	j.client, j.epoch = s, o.epoch
	o.queue, o.want, o.anticipation = append(o.queue, j), &j.want, anticipation{}
	if o.fault() != nil && len(o.queue) > MostPliesPlayed {
		o.queue = o.queue.shortened()
	}
}

// atRest reports whether all that was asked for is done. The empty head may still be anticipating.
func (o *Owner) atRest() bool { return len(o.queue) == 0 && o.course == nil }
