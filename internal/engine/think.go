package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lodestone/internal/rules"
	"lodestone/internal/search"
	"lodestone/internal/uci"
)

const (
	stopTime    = 500 * time.Millisecond // that an engine may take to stop
	silenceTime = 4 * time.Second        // after which it is pinged, and as long again to answer
	startTime   = 2 * time.Second        // after which an engine that is not ready is worth a complaint
	rescueTime  = 5 * time.Millisecond   // that the built-in search gets when none is left
)

// Job is one search.
type Job struct {
	Game   *rules.Game
	Limits uci.Limits
	Began  time.Time    // when the clock started
	Info   func(string) // is given each info line
}

type thought struct {
	Job
	budget budget
	line   []rules.Move // the principal variation so far
}

// Think returns a legal move and perhaps the expected reply, or nothing if the game is over. Ending the context
// stops the search. An infinite search returns no sooner, whatever the engine does.
func (e *Engine) Think(ctx context.Context, job Job) []rules.Move {
	if job.Limits.Infinite {
		defer func() { <-ctx.Done() }()
	}
	position := job.Game.Position()
	if len(position.Moves()) == 0 {
		score := "cp"
		if position.InCheck() {
			score = "mate"
		}
		job.Info("info depth 0 score " + score + " 0")
		return nil
	}
	t := &thought{Job: job, budget: newBudget(job.Limits, position.Turn())}
	err := e.ask(ctx, t)
	// On a busy computer, a sound engine can miss a short deadline or still be starting.
	if errors.Is(err, errLate) && len(t.line) > 0 || errors.Is(err, errStarting) && time.Since(e.process.started) < startTime {
		job.Info("info string " + err.Error())
	} else if err != nil {
		job.Info("info string error: " + err.Error())
	}
	if len(t.line) == 0 || err != nil && ctx.Err() == nil && t.left(t.budget.aim) > 0 {
		t.searchBuiltin(ctx)
	}
	return t.line
}

func (t *thought) left(until time.Duration) time.Duration { return until - time.Since(t.Began) }

// ask puts the search to the real engine, if there is one.
func (e *Engine) ask(ctx context.Context, t *thought) error {
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), t.left(min(t.budget.stop/4*3, 2*silenceTime)))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTime, cancel) })()
	err := e.prepare(starting)
	switch {
	case errors.Is(err, errLate) && !e.process.owes:
		return e.named(errStarting)
	case err != nil:
		return e.fail(err)
	case e.process == nil:
		return nil
	}
	e.process.send("position " + recent(t.Game))
	e.process.send(t.command())
	e.process.owes = true
	switch err := t.listen(ctx, e.process); {
	case errors.Is(err, errLate): // it may only be slow, and has until the next search to answer
		return e.named(err)
	case err != nil:
		return e.fail(err)
	}
	e.failures = 0
	return nil
}

// recent shortens a very long game to the moves that can still be repeated.
func recent(game *rules.Game) string {
	const longPlies = 500
	if game.Ply() <= longPlies {
		return game.String()
	}
	return game.StringFrom(game.Ply() - min(game.Position().HalfMoves(), 100))
}

// command returns the go command, less the time that relaying takes.
func (t *thought) command() string {
	limits := t.Limits
	if limits.Time("movetime") > 0 && !limits.Infinite {
		length := newBudget(uci.MoveTime(limits.Time("movetime")), t.Game.Position().Turn()).aim
		limits.Numbers = maps.Clone(limits.Numbers)
		limits.Numbers["movetime"] = max(1, t.left(length).Milliseconds())
	}
	return limits.String()
}

func (t *thought) listen(ctx context.Context, p *process) error {
	stop, giveUp, stopped := time.After(t.left(t.budget.stop)), time.NewTimer(t.left(t.budget.giveUp)), ctx.Done()
	silence, pinged := time.NewTimer(silenceTime), false
	for {
		select {
		case line, ok := <-p.lines:
			if !ok {
				return errDied
			}
			silence.Reset(silenceTime)
			pinged = false
			switch command, arguments := p.note(line); command {
			case "info":
				t.relay(line)
			case "bestmove":
				return t.conclude(strings.Fields(arguments))
			}
		case <-stop:
			p.send("stop")
		case <-stopped:
			p.send("stop")
			stopped = nil
			giveUp.Reset(min(stopTime, t.left(t.budget.giveUp)))
		case <-giveUp.C:
			return errLate
		case <-silence.C:
			if pinged {
				return errors.New("hangs")
			}
			p.ping()
			silence.Reset(silenceTime)
			pinged = true
		}
	}
}

func (t *thought) relay(line string) {
	t.Info(line)
	if moves := uci.Variation(line); len(moves) > 0 && t.allows(moves[0]) {
		t.line = moves
	}
}

func (t *thought) allows(move rules.Move) bool {
	return t.Limits.Allows(move) && slices.Contains(t.Game.Position().Moves(), move)
}

// conclude reads the arguments of bestmove.
func (t *thought) conclude(words []string) error {
	words = append(words, "", "", "")
	move, err := rules.ParseUCI(words[0])
	if err != nil || !t.allows(move) {
		return fmt.Errorf("played the illegal move %.20q", words[0])
	}
	if reply, err := rules.ParseUCI(words[2]); err == nil {
		t.line = []rules.Move{move, reply}
	} else if len(t.line) == 0 || t.line[0] != move {
		t.line = []rules.Move{move}
	}
	return nil
}

func (t *thought) searchBuiltin(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, max(t.left(t.budget.aim), min(rescueTime, t.budget.aim)))
	defer cancel()
	limits := search.Limits{Depth: int(min(t.Limits.Numbers["depth"], 1000)), Nodes: t.Limits.Numbers["nodes"], Moves: t.Limits.Moves}
	t.line = search.Best(ctx, t.Game, limits, func(r search.Result) {
		score := fmt.Sprint("cp ", r.Centipawns)
		if r.MateIn != 0 {
			score = fmt.Sprint("mate ", r.MateIn)
		}
		t.Info(fmt.Sprintf("info depth %d score %s nodes %d time %d pv %s",
			r.Depth, score, r.Nodes, time.Since(t.Began).Milliseconds(), strings.Trim(fmt.Sprint(r.Variation), "[]")))
	}).Variation
}
