package announce

// What is said once, of an event.

import (
	"fmt"
	"strings"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

func speechOf(e game.Event) (speech game.Speech) {
	if speaker, ok := e.News.(game.Speaker); ok {
		speech = speaker.Speech()
	}
	return speech
}

func newsOf(m *physical.Machine, s game.Status, e game.Event) []Announcement {
	g := &s.Game
	one := func(kind Kind, text string, squares ...physical.Square) []Announcement {
		return []Announcement{about(g, kind, text, squares...)}
	}
	if speech := speechOf(e); speech.Text != "" {
		return one(Kind(e.Kind), forEar(speech.Text), speech.Squares...)
	}
	switch e.Kind {
	case game.Began:
		if text := newGame(s); text != "" && e.Game == g.Number {
			return one(Began, text)
		}
	case game.Moved:
		return moved(g, e)
	case game.TookBack:
		return one(Takeback, "Taken back.")
	case game.Rejected:
		return one(Illegal, sentence(forEar(e.Err.Error())))
	case game.Felt:
		if from := e.Hand.Stray; from != nil {
			return one(Note, fmt.Sprintf("That ends the game. To play on, put the king back on %v.", *from), *from)
		}
		return illegal(g, e.Hand.Illegal)
	case game.LevelSet:
		return one(Level, fmt.Sprintf("Level %d.", e.Level))
	case game.TimeShort:
		return one(Time, sentence(fmt.Sprintf("%v has %s left", e.Side, timeLeft(e.Left[e.Side]))))
	case game.Ended:
		return ended(s, e)
	case game.BoardDid:
		return boardNews(places{m, s}, e.Board)
	case game.Unsaved, game.EngineFailed:
		gist, _, _ := strings.Cut(e.Err.Error(), ": ") // the rest is for a screen
		return one(Problem, sentence(forEar(gist)))
	}
	if change, ok := e.News.(remote.Change); ok {
		return onlineNews(s, change.Was, change.Now)
	}
	return nil
}

func isLocal(g *game.Game) bool { return g.Mode == local.Mode{}.Name() }

// newGame says nothing for the other modes, which have words of their own.
func newGame(s game.Status) string {
	const maxNameCharacters = 30
	g := &s.Game
	side, _ := g.Person()
	switch online := remote.Of(g); {
	case online.Mode == remote.Played:
		return fmt.Sprintf("New game. You play %v against %s.", online.Colour, textfile.Excerpt(g.Names[online.Colour.Other()], maxNameCharacters))
	case !isLocal(g):
		return ""
	case g.Players[side].IsPerson() && g.Players[side.Other()] == player.Engine:
		return fmt.Sprintf("New game%s. You play %v, at level %d.", odds(g), side, g.Level)
	}
	return "New game" + odds(g) + "."
}

func odds(g *game.Game) string {
	switch off := g.LeftOff(); len(off) {
	case 0:
		return ""
	case 1:
		return ", at odds of a " + off[0].Name()
	default:
		return ", at odds of " + number(len(off)) + " pieces"
	}
}

// guide says how to begin, to someone who may not have the card.
func guide(s game.Status) []Announcement {
	g := &s.Game
	if s.Board.Felt == nil || !isLocal(g) || !g.Both(player.Open) || s.Ply > 0 || !g.Moves.Position().Placement().IsStart() {
		return nil
	}
	level := fmt.Sprintf("The level is %d.", g.Level)
	if g.House.TwoPlayers {
		level = "It is set for two players."
	}
	return []Announcement{about(g, Note, level+" To choose a level, put the white queen on the fourth rank. To play black, hold up the black king for a second.")}
}

func turn(s game.Status) []Announcement {
	g := &s.Game
	if g.Result.Over() || !g.ToMove().IsPerson() || s.Policy.NoMove != nil {
		return nil
	}
	return []Announcement{about(g, Turn, sentence(fmt.Sprint(g.Moves.Position().Turn(), " to move")))}
}

func moved(g *game.Game, e game.Event) []Announcement {
	move, after := e.Step.Last(), e.Step.Position()
	text := spokenMove(e.Step.At(e.Step.Ply()-1).Position(), move)
	if !after.InCheck() {
		return []Announcement{about(g, Move, text, move.From, move.To)}
	}
	check := about(g, Check, "check", after.King(after.Turn()))
	check.Echo = true
	return []Announcement{about(g, Move, text+", check", move.From, move.To), check}
}

// illegal says nothing of pieces that show no move at all: those are asked for.
func illegal(g *game.Game, i *game.Illegal) []Announcement {
	if i == nil || i.Why == "" || g.Result.Over() {
		return nil
	}
	why, squares := forEar(i.Why), i.Squares
	if i.Move != nil {
		squares = []physical.Square{i.Move.From, i.Move.To}
	}
	text := sentence("illegal move: " + why)
	if i.PutBack {
		text += " The board puts it back."
	}
	return []Announcement{about(g, Illegal, text, squares...)}
}

func timeLeft(left time.Duration) string {
	seconds := int(left.Round(time.Second).Seconds())
	if seconds == 60 {
		return "one minute"
	}
	return words.Count(seconds, "second")
}

func ended(s game.Status, e game.Event) []Announcement {
	g := &s.Game
	result := about(g, Result, sentence(forEar(words.Result(e.Result))))
	if e.Game != g.Number {
		return []Announcement{result}
	}
	if position := g.Moves.Position(); position.Mated() {
		result = about(g, Result, result.Text, position.King(position.Turn()))
	}
	if s.Board.Felt == nil || !isLocal(g) && !g.HasPerson() || g.Both(player.Engine) || s.Policy.Locked != nil {
		return []Announcement{result}
	}
	return []Announcement{result, about(g, Note, "To play again, put both kings in the centre.")}
}

func boardNews(p places, e board.Event) []Announcement {
	g := &p.Game
	switch e.Kind {
	case board.HandedOver:
		h := e.Handover
		clause := p.handover(h)
		if _, taken := p.SquareUnder(h.From); taken && h.To != physical.OffTable { // another piece stands there by now
			clause = fmt.Sprintf("put the %s that left the board on %s", h.Piece.Name(), p.name(h.To))
		}
		return []Announcement{p.ask(sentence("please "+clause), []physical.Placed{{Piece: h.Piece, At: h.To}})}
	case board.StoodIn:
		square := g.Square(e.StandIn.Square)
		text := fmt.Sprintf("The pawn on %v stands for a %v.", square, e.StandIn.For.Kind())
		if e.Exchangeable {
			text += " You may exchange it."
		}
		return []Announcement{about(g, Note, text, square)}
	case board.Slowed:
		return []Announcement{about(g, Note, slowed)}
	case board.Stuck:
		return []Announcement{about(g, Problem, "The board cannot set that position up.")}
	}
	return nil
}

// onlineNews leaves the chat out: a stranger does not get to speak in the room.
func onlineNews(s game.Status, was, now remote.Online) (news []Announcement) {
	if now.Mode != remote.Played {
		return nil
	}
	g, them, howToAccept, howToClaim := &s.Game, now.Colour.Other(), "", ""
	if s.Board.Felt != nil {
		howToAccept, howToClaim = " To accept, hold up both kings.", " To claim the win, hold up both kings."
	}
	for _, item := range []struct {
		holds func(remote.Online) bool
		kind  Kind
		text  string
	}{
		{func(o remote.Online) bool { return o.Draw[them] }, Offer, "Your opponent offers a draw." + howToAccept},
		{func(o remote.Online) bool { return o.Takeback[them] }, Offer, "Your opponent asks to take a move back." + howToAccept},
		{func(o remote.Online) bool { return !o.ClaimAt.IsZero() }, Note, "Your opponent has left." + howToClaim},
		{func(o remote.Online) bool { return !o.FirstMoveBy.IsZero() }, Time, "Make your first move soon."},
		{func(o remote.Online) bool { return o.Dropped != "" }, Problem, "Lichess did not take your move."},
		{isCutOff, Problem, "The connection to Lichess is lost."},
	} {
		if item.holds(now) && !item.holds(was) {
			news = append(news, about(g, item.kind, item.text))
		}
	}
	if isCutOff(was) && now.Link == api.Connected {
		news = append(news, about(g, Note, "Connected to Lichess again."))
	}
	return news
}

func isCutOff(o remote.Online) bool {
	return o.Mode == remote.Played && o.Link != api.Connecting && words.Link(o.Link, "cut off") != ""
}
