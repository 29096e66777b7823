package engine

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
)

const (
	// stopTimeout is how long an engine may take to stop when our caller wants its move now.
	stopTimeout = 500 * time.Millisecond
	// pingInterval is the silence after which an overdue engine that has loaded is pinged. It has as long again to answer.
	pingInterval = 4 * time.Second
)

// send starts the search in the engine.
func (t *thought) send(p *process) {
	if t.lines != max(p.multiPV, 1) {
		p.multiPV = t.lines
		p.send(fmt.Sprint("setoption name MultiPV value ", t.lines))
	}
	if t.temperature != p.temperature {
		p.temperature = t.temperature
		p.send(fmt.Sprint("setoption name Temperature value ", t.temperature))
	}
	limits := t.asked
	if length := t.Limits.Time("movetime"); length > 0 && limits.Time("movetime") > 0 && !limits.Infinite {
		lessRelaying := t.left(newBudget(uci.MoveTime(length), t.position.Turn()).aim)
		limits.Numbers = maps.Clone(limits.Numbers)
		limits.Numbers["movetime"] = max(1, min(lessRelaying, limits.Time("movetime")).Milliseconds())
	}
	p.send("position " + recent(t.Game))
	p.send(limits.String())
	p.owes, p.askedAt = true, time.Now()
}

// recent shortens a very long game to the moves that can still be repeated.
func recent(game *rules.Game) string {
	const longPlies = 500
	if game.Ply() <= longPlies {
		return game.String()
	}
	return game.StringFrom(game.Ply() - min(game.Position().HalfMoves(), 100))
}

func (t *thought) listen(ctx context.Context, p *process) error {
	length := t.left(t.budget.stop)
	if t.level != nil {
		length = min(length, levelTime)
	}
	stop, giveUp, stopped := time.After(length), time.NewTimer(t.left(t.budget.giveUp)), ctx.Done()
	silence, pinged := time.NewTimer(t.allowedSilence(p)), false
	for {
		select {
		case line, ok := <-p.lines:
			if !ok {
				return p.death()
			}
			switch command, arguments := p.note(line); command {
			case "info":
				t.relay(p, line)
			case "bestmove":
				return t.conclude(p, strings.Fields(arguments))
			}
			silence.Reset(t.allowedSilence(p))
			pinged = false
		case <-stop:
			p.send("stop")
			t.overdue, pinged = true, false
			silence.Reset(t.allowedSilence(p))
			// A silent engine is found to hang first.
			giveUp.Reset(min(2*t.allowedSilence(p)+stopTimeout, t.left(t.budget.giveUp)))
		case <-stopped:
			p.send("stop")
			stop, stopped = nil, nil
			giveUp.Reset(min(stopTimeout, t.left(t.budget.giveUp)))
		case <-giveUp.C:
			return errLate
		case <-silence.C:
			if pinged {
				return fmt.Errorf("hangs%s", p.lastWords())
			}
			p.ping()
			silence.Reset(t.allowedSilence(p))
			pinged = true
		}
	}
}

// allowedSilence is how long to wait before a ping, and again for its answer. Some engines answer nothing while they
// load, and simple ones nothing while they think, so silence says little until their time is up.
func (t *thought) allowedSilence(p *process) time.Duration {
	switch {
	case t.budget.giveUp != forever:
		return forever
	case !t.overdue:
		return maxSilence / 2
	case !p.searched:
		return loadTimeout / 2
	}
	return pingInterval
}

func (t *thought) relay(p *process, line string) {
	t.Info(line)
	info := uci.ParseInfo(line)
	if len(info.Moves) == 0 {
		return
	}
	if limit := t.asked.Numbers["nodes"]; limit > 0 && info.Nodes > limit && !t.asked.Infinite {
		p.send("stop") // GNU Chess knows no such limit, and would search for ever
	}
	p.searched = true
	if p.multiPV > 1 && info.Scored && info.Rank <= p.multiPV {
		t.candidates[info.Rank] = info
		if info.Rank == len(t.candidates) { // each depth lists them all, in order
			t.prefer(t.favourite())
		}
	} else if info.Rank == 1 {
		t.prefer(info.Moves)
	}
}

// conclude reads the arguments of bestmove.
func (t *thought) conclude(p *process, words []string) error {
	words = append(words, "", "", "")
	move, err := t.position.ParseMove(words[0]) // some engines write O-O
	variation := []rules.Move{move}
	if reply, err := rules.ParseUCI(words[2]); err == nil {
		variation = append(variation, reply)
	}
	if err != nil || !t.prefer(t.favourite()) && !t.prefer(variation) {
		return fmt.Errorf("played the illegal move %.20q%s", words[0], p.lastWords())
	}
	p.said.forget()
	p.saidAside.forget()
	return nil
}
