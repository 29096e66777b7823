package words

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/remote"
	"lodestone/physical"
)

// Event returns what a command prints of an event, if anything, and whether that tells of something wrong.
func (v Voice) Event(e game.Event) (text string, wrong bool) {
	switch e.Kind {
	case game.BoardDid:
		return v.boardEvent(e.Board, e.Step), e.Board.Kind == board.Stuck
	case game.Stopped:
		return v.Fault(e.Fault), true
	case game.Moved:
		return "move " + e.Step.Last().String(), false
	case game.TookBack:
		return fmt.Sprint("taken back to ply ", e.Step.Ply()), false
	case game.Felt:
		return Hand(e.Hand), false
	case game.Ended:
		return Result(e.Result), false
	case game.Skipped:
		return "position " + e.Step.Position().FEN(), false
	case game.Refused:
		return v.Error(e.Err), true
	case game.Unsaved, game.EngineFailed:
		return e.Err.Error(), false // the game goes on
	case game.Replaced:
		return cmp.Or(e.Err, game.ErrTaken).Error(), true
	}
	switch news := e.News.(type) {
	case remote.Change:
		return onlineNews(news.Was, news.Now), false
	case fmt.Stringer:
		return news.String(), false
	}
	return "", false
}

func (v Voice) boardEvent(e board.Event, step *rules.Game) string {
	switch e.Kind {
	case board.Carried:
		return fmt.Sprintf("carried %s drags %d seconds %.2f", lastMove(step), e.Drags, e.Seconds)
	case board.Arranged:
		return fmt.Sprintf("arranged drags %d seconds %.2f", e.Drags, e.Seconds)
	case board.Recorded:
		return "recorded " + lastMove(step) + ", moved by hand"
	case board.HandedOver:
		return v.Handover(e.Handover)
	case board.Slowed:
		return slowed(e.SpeedMMS)
	case board.StoodIn:
		if e.Exchangeable {
			return StandIn(e.StandIn) + ", until you exchange it"
		}
		return StandIn(e.StandIn)
	}
	return e.Err.Error()
}

func slowed(speedMMS float64) string {
	return fmt.Sprintf("pieces keep slipping, so they are now dragged at %g mm/s", speedMMS)
}

func lastMove(step *rules.Game) string {
	return fmt.Sprint(step.Last(), " ", step.At(step.Ply() - 1).Position().Placement()[step.Last().From].Kind())
}

// StandIn says what a pawn stands for.
func StandIn(s board.StandIn) string {
	return fmt.Sprintf("a pawn stands in for the %s on %v", s.For.Name(), s.Square)
}

// Result says how a game ended, as a heading. It says nothing of one that goes on.
func Result(r game.Result) string {
	winner := physical.White
	if r.Score == game.BlackWins {
		winner = physical.Black
	}
	drawn := r.Score == game.Draw
	switch reason := string(r.Reason); {
	case !r.Over():
		return ""
	case r.Score == "": // it was no contest, and its mode has said how it went
		return Capital(reason)
	case onlineResult(r) != "":
		return onlineResult(r)
	case reason == rules.Checkmate.String():
		return fmt.Sprintf("Checkmate: %v wins", winner)
	case reason == rules.Stalemate.String():
		return "Stalemate"
	case reason == rules.FiftyMoves.String():
		return "Drawn by the fifty-move rule"
	case reason == rules.DeadPosition.String():
		return "Drawn: neither side can ever mate"
	case r.Reason == game.FlagFall && drawn:
		return "Drawn: time ran out, with no way to be mated"
	case r.Reason == game.Resignation && drawn:
		return "Drawn: resigned, with no way to be mated"
	case r.Reason == game.FlagFall:
		return fmt.Sprintf("Out of time: %v wins", winner)
	case r.Reason == game.Resignation:
		return fmt.Sprintf("%s resigns: %v wins", Capital(winner.Other().String()), winner)
	case drawn:
		return "Drawn by " + reason
	default:
		return fmt.Sprintf("%s wins by %s", Capital(winner.String()), reason)
	}
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Count returns a number with its noun, as in "2 games".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
