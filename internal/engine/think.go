package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine/search"
)

const (
	// loadTimeout is how long a search that should be brief waits for an engine to load, where no clock limits it.
	loadTimeout = 30 * time.Second
	// maxSilence is how long an engine that may take its time is left to load or think without a word.
	maxSilence = 10 * time.Minute
	// usualStart is how long an engine may take to start before that is worth a complaint.
	usualStart = 2 * time.Second
	// rescueTime is what the built-in search gets when none is left.
	rescueTime = 5 * time.Millisecond
)

// Job is one search. Its functions may be nil, and are called from the goroutine that calls Think.
type Job struct {
	Game   *rules.Game
	Limits uci.Limits // with none, a second
	Began  time.Time  // when the clock started; by default, now
	Level  int        // from 1 to MaxLevel, or 0 for full strength
	Seed   uint64     // with the game, it decides a level's mistakes

	Info    func(line string) // is given each UCI info line
	Guess   func(rules.Move)  // is given the likeliest move, whenever that changes
	Problem func(error)       // is told when the engine fails
}

// thought is a search under way.
type thought struct {
	Job
	position    rules.Position
	asked       uci.Limits // of the engine
	budget      budget
	level       *level // nil at full strength
	biases      map[rules.Move]int
	lines       int     // how many variations the engine is asked for
	temperature float64 // lc0's
	overdue     bool    // the engine's time is up, and it has been told to stop

	line       []rules.Move     // the best so far: a legal move, and perhaps a legal reply
	candidates map[int]uci.Info // by rank, for a level to choose among
}

// Think returns a legal move and perhaps the expected reply, or nothing if there is no move or a Ban. Ending the context
// stops the search. An infinite search returns no sooner, whatever the engine does.
func (e *Engine) Think(ctx context.Context, job Job) []rules.Move {
	if job.Limits.Infinite {
		defer func() { <-ctx.Done() }()
	}
	t := e.newThought(job)
	if len(t.position.Moves()) == 0 {
		score := "cp"
		if t.position.InCheck() {
			score = "mate"
		}
		t.Info("info depth 0 score " + score + " 0")
		return nil
	}
	searching, stop := untilBanned(ctx, e.home)
	defer stop()
	if !e.banned() && !e.finishEnding(searching, t) {
		e.search(searching, t)
	}
	if e.banned() {
		t.Problem(ErrBanned)
		return nil
	}
	return t.line
}

func (e *Engine) search(ctx context.Context, t *thought) {
	err := e.ask(ctx, t)
	// On a busy computer, a sound engine can miss a short deadline or still be starting.
	if errors.Is(err, errLate) && len(t.line) > 0 || errors.Is(err, errStarting) && time.Since(e.process.started) < usualStart {
		t.Info("info string " + err.Error())
	} else if err != nil {
		t.Problem(err)
	}
	if len(t.line) == 0 || err != nil && ctx.Err() == nil && t.left(t.budget.aim) > 0 {
		if err != nil {
			e.setFallback(err)
		}
		if e.settings.Command != Builtin { // a fixed limit is meant for one engine
			t.asked = t.Limits
		}
		t.searchBuiltin(ctx)
	}
}

func (e *Engine) newThought(job Job) *thought {
	t := &thought{Job: job, position: job.Game.Position(), lines: 1, candidates: map[int]uci.Info{}}
	if t.Info == nil {
		t.Info = func(string) {}
	}
	if t.Guess == nil {
		t.Guess = func(rules.Move) {}
	}
	if t.Problem == nil {
		t.Problem = func(error) {}
	}
	if t.Began.IsZero() {
		t.Began = time.Now()
	}
	switch {
	case t.Limits.Infinite:
		t.asked = t.Limits
	case e.settings.Limit.Bounded():
		t.asked = e.settings.Limit
	case t.Level > 0:
		t.setLevel()
	case !t.Limits.Bounded():
		t.Limits.Numbers = uci.MoveTime(time.Second).Numbers
		fallthrough
	default:
		t.asked = t.Limits
	}
	t.asked.Moves = t.Limits.Moves
	t.budget = newBudget(t.Limits, t.position.Turn())
	return t
}

func (t *thought) left(until time.Duration) time.Duration { return until - time.Since(t.Began) }

// untimed reports whether the engine may take as long as it needs.
func (t *thought) untimed() bool { return t.level == nil && t.budget.stop == forever }

// ask puts the search to the real engine, if there is one.
func (e *Engine) ask(ctx context.Context, t *thought) error {
	wait := loadTimeout
	if t.budget.giveUp != forever {
		wait = t.left(t.budget.stop / 4 * 3)
	} else if t.untimed() {
		wait = maxSilence
		e.endIfStillSearching(ctx)
	}
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTimeout, cancel) })()
	switch err := e.prepare(starting); {
	case errors.Is(err, errLate) && e.mayBeLoading():
		return e.named(fmt.Errorf("%w%s", errStarting, e.process.lastWords()))
	case err != nil:
		return e.fail(err)
	case e.process == nil:
		return nil
	}
	if !t.weaken(e.process, e.settings.Options) {
		t.Problem(e.named(fmt.Errorf("has no option MultiPV to weaken it by, so the built-in search plays for it in %d moves of %d at level %d",
			MaxLevel-t.Level, MaxLevel-1, t.Level)))
		if t.lapses() {
			return nil
		}
	}
	t.send(e.process)
	switch err := t.listen(ctx, e.process); {
	case errors.Is(err, errLate): // it may only be slow, and has until the next search to answer
		return e.named(err)
	case err != nil:
		return e.fail(err)
	}
	e.failures = 0
	e.setFallback(nil)
	return nil
}

// endIfStillSearching makes way for a new process if this one has not heard the stop of its last search. An engine that
// reads no input while it thinks may go on for ever.
func (e *Engine) endIfStillSearching(ctx context.Context) {
	p := e.process
	if p == nil {
		return
	}
	waiting, cancel := context.WithTimeout(ctx, pingInterval)
	defer cancel()
	if err := p.await(waiting, func() bool { return !p.owes }); errors.Is(err, errLate) && ctx.Err() == nil {
		e.Close()
	}
}

// mayBeLoading reports whether a silent process is worth keeping. One that said it was ready and leaves its first
// search unanswered is started again once, in case it hung. If that changes nothing, it loads its network only then.
func (e *Engine) mayBeLoading() bool {
	p := e.process
	return !p.owes || !p.searched && (p.pings > 0 || e.failures > 0) && time.Since(p.askedAt) < loadTimeout
}

func (t *thought) searchBuiltin(ctx context.Context) {
	length := max(t.left(t.budget.aim), min(rescueTime, t.budget.aim))
	limits := search.Limits{Depth: int(min(t.asked.Numbers["depth"], 1000)), Nodes: t.asked.Numbers["nodes"], Moves: t.Limits.Moves}
	if t.level != nil {
		length = min(length, levelTime)
		limits.Depth, limits.Nodes, limits.Biases = t.level.builtinDepth, levelNodes, t.biases
	} else if fixed := t.asked.Time("movetime"); fixed > 0 && !t.asked.Infinite {
		length = min(length, fixed)
	}
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	search.Best(ctx, t.Game, limits, func(r uci.Info) {
		score := fmt.Sprint("cp ", int(r.Score))
		if moves, ok := r.Score.Mate(); ok {
			score = fmt.Sprint("mate ", moves)
		}
		t.Info(fmt.Sprintf("info depth %d score %s nodes %d time %d pv %s",
			r.Depth, score, r.Nodes, time.Since(t.Began).Milliseconds(), rules.UCI(r.Moves)))
		t.prefer(r.Moves)
	})
}

// prefer takes a variation as the best so far, if its first move may be played.
func (t *thought) prefer(variation []rules.Move) (ok bool) {
	line := legalPart(t.position, variation[:min(len(variation), 2)])
	switch {
	case len(line) == 0 || !t.Limits.Allows(line[0]):
		return false
	case len(t.line) == 0 || t.line[0] != line[0]:
		t.line = line
		t.Guess(line[0])
	case len(line) > 1: // or else the reply that is known stays
		t.line = line
	}
	return true
}

func legalPart(position rules.Position, moves []rules.Move) (legal []rules.Move) {
	for _, move := range moves {
		next, err := position.Play(move)
		if err != nil {
			break
		}
		legal, position = append(legal, position.Resolve(move)), next
	}
	return legal
}
