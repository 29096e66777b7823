package words

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
)

// GantryWarning is for anyone who is about to play on Lichess with a clock.
const GantryWarning = "Lichess does not wait for the gantry: the seconds that it takes over your opponent's move come off your clock"

// Link says what is wrong with a connection to Lichess, if anything is.
func Link(state api.LinkState, problem string) string {
	switch state {
	case api.Connecting:
		return "connecting to Lichess"
	case api.Reconnecting:
		return "reconnecting: " + problem
	case api.RateLimited, api.SignedOut:
		return problem
	case api.Failed:
		return "not connected: " + problem
	}
	return ""
}

// Online returns what a person should know of a game on Lichess as it stands, a sentence each.
func Online(o remote.Online) (notes []string) {
	if o.Mode != remote.Played && o.Mode != remote.Watched {
		return nil
	}
	note := func(holds bool, text string) {
		if holds && text != "" {
			notes = append(notes, text)
		}
	}
	us, them := o.Colour, o.Colour.Other()
	playing, connected := o.Mode == remote.Played, o.Link == api.Connected
	note(true, Link(o.Link, o.Problem))
	note(playing && o.Link == api.Reconnecting && !o.Unsent, "the game goes on there meanwhile, and your clock may be running")
	note(o.Unsent && o.Delayed != "" && connected, "your move has not got through yet, and is being tried again: "+o.Delayed)
	note(o.Unsent && !connected, "your last move is not known to have reached Lichess yet")
	note(true, o.Dropped)
	if o.Link == api.Closed {
		return notes
	}
	note(!o.FirstMoveBy.IsZero(), "make your first move soon, or Lichess aborts the game")
	note(o.Draw[them], "your opponent offers a draw")
	note(o.Draw[us], "you have offered a draw")
	note(o.Takeback[them], "your opponent asks for a takeback")
	note(o.Takeback[us], "you have asked for a takeback")
	note(!o.ClaimAt.IsZero(), "your opponent has left: you can claim the win from "+o.ClaimAt.Format(time.TimeOnly))
	return notes
}

// OnlineWithCommands is Online for a terminal, where a remedy is a command and not a button.
func OnlineWithCommands(o remote.Online) []string {
	switch notes := Online(o); {
	case o.Link == api.SignedOut:
		return append(notes, "`lodestone lichess login` signs in")
	case o.Link == api.Failed && o.Mode == remote.Played:
		return append(notes, "`lodestone lichess join` takes up your current or next game, and `lodestone lichess leave` frees the board")
	default:
		return notes
	}
}

// onlineNews returns a line for each thing that has changed, or nothing.
func onlineNews(was, now remote.Online) string {
	old := OnlineWithCommands(was)
	news := slices.DeleteFunc(OnlineWithCommands(now), func(note string) bool { return slices.Contains(old, note) })
	if now.Link == api.Connected && was.Mode != "" && was.Link != api.Connected {
		news = append(news, "connected to Lichess")
	}
	if !was.ClaimAt.IsZero() && now.ClaimAt.IsZero() && now.Link == api.Connected {
		news = append(news, "your opponent is no longer shown as gone")
	}
	fresh := min(max(0, now.ChatCount-was.ChatCount), len(now.Chat))
	for _, line := range now.Chat[len(now.Chat)-fresh:] {
		news = append(news, "chat "+Chat(line))
	}
	return strings.Join(news, "\n")
}

// Chat returns a line of chat with who said it.
func Chat(line api.ChatLine) string {
	return fmt.Sprintf("%s: %s", line.From, line.Text)
}

// OnlineGame says in a line who plays a game on Lichess.
func OnlineGame(g game.Game) string {
	switch o := remote.Of(&g); o.Mode {
	case remote.Sought:
		return "waiting for a game"
	case remote.Watched:
		return fmt.Sprintf("watching %s against %s", g.Names[0], g.Names[1])
	case remote.Played:
		return fmt.Sprintf("you play %v against %s, at %s", o.Colour, g.Names[o.Colour.Other()], o.Address)
	}
	return ""
}

// onlineResult words the endings that only a game on Lichess has and that name no cause, and no other.
func onlineResult(r game.Result) string {
	switch r.Reason {
	case remote.Aborted:
		return "The game was aborted"
	case remote.LeftOnline:
		return "The board has left the game, which goes on at Lichess"
	case game.Reported:
		return map[string]string{
			game.WhiteWins: "White wins", game.BlackWins: "Black wins", game.Draw: "Drawn", game.NoScore: "Lichess sends no more of this game",
		}[r.Score]
	}
	return ""
}
