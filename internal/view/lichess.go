package view

import (
	"net/http"
	"strings"
	"time"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

type lichessState struct {
	SignedIn  bool            `json:"signedIn"`
	Account   string          `json:"account"`
	Connected bool            `json:"connected"` // the entries are being kept current
	Entries   []lichess.Entry `json:"entries"`
	Busy      bool            `json:"busy"` // a request is under way
	Notes     []string        `json:"notes"`
	Outcome   string          `json:"outcome"` // why the last request or challenge led to no game, until it is dismissed

	Mode          remote.OnlineMode `json:"mode"`        // empty once the game is over
	NeedsSignIn   bool              `json:"needsSignIn"` // the token is of no use
	DrawOffered   bool              `json:"drawOffered"`
	TakebackAsked bool              `json:"takebackAsked"`
	Abortable     bool              `json:"abortable"`
	Claimable     bool              `json:"claimable"`
	Chat          []string          `json:"chat"`
}

func describeLichess(account lichess.Status, s game.Status, machine *physical.Machine) lichessState {
	g, o := &s.Game, remote.Of(&s.Game)
	described := lichessState{
		SignedIn: account.SignedIn, Entries: []lichess.Entry{}, Busy: account.Doing != "",
		NeedsSignIn: api.NeedsSignIn(account.Outcome), Chat: each(o.Chat, words.Chat),
	}
	if account.Outcome != nil {
		described.Outcome, account.Outcome = sentence(words.Page(machine).Error(account.Outcome)), nil
	}
	notes := account.Notes()
	if lobby := account.Lobby; lobby != nil {
		described.Account, described.Connected = lobby.Account.Name, !lobby.Link.Ended()
		described.Entries, described.NeedsSignIn = append(described.Entries, lichess.Entries(*lobby)...), lobby.Link.State == api.SignedOut
	}
	if !g.Result.Over() {
		described.Mode, notes = o.Mode, append(notes, words.Online(o)...)
	}
	if them := o.Colour.Other(); remote.Playing(g) {
		described.NeedsSignIn = described.NeedsSignIn || o.Link == api.SignedOut
		described.DrawOffered, described.TakebackAsked = o.Draw[them], o.Takeback[them]
		described.Abortable, described.Claimable = s.Ply < 2, !o.ClaimAt.IsZero() && time.Now().After(o.ClaimAt)
		if g.Clock.IsSet() && described.Abortable {
			notes = append(notes, words.GantryWarning)
		}
	}
	described.Notes = each(notes, sentence)
	return described
}

// runningSide is whose clock runs: the side to move, or ours until Lichess has our move.
func runningSide(g *game.Game) physical.Colour {
	if o := remote.Of(g); o.Unsent {
		return o.Colour
	}
	return g.Moves.Position().Turn()
}

// lichessCaption returns nothing where the usual caption serves.
func lichessCaption(s game.Status) string {
	g, o := &s.Game, remote.Of(&s.Game)
	switch {
	case g.Result.Over():
		return ""
	case o.Mode == remote.Sought:
		return "Waiting for a game on Lichess"
	case o.Mode == remote.Watched:
		return "Watching on Lichess"
	case o.Mode != remote.Played:
		return ""
	case o.Link >= api.SignedOut:
		return "Not connected to Lichess"
	case o.Link == api.Reconnecting && !g.ToMove().IsPerson():
		return "Waiting for Lichess"
	case o.Unsent:
		return "Sending your move"
	case !g.ToMove().IsPerson():
		return "Your opponent is thinking"
	}
	return turnCaption(g, s.Board.Felt != nil)
}

// finishSignIn needs no token of the page's: only the answer to a sign-in that the page has begun does anything here.
func (v *View) finishSignIn(w http.ResponseWriter, r *http.Request) {
	identity, err := v.Lichess.Keeper.Finish(r.Context(), r.RequestURI)
	if err == nil {
		err = v.Lichess.SignedIn()
	}
	status, text := http.StatusOK, "Signed in to Lichess as "+identity.Name
	if err != nil {
		status, text = http.StatusBadRequest, "Not signed in: "+strings.TrimSuffix(err.Error(), ".")
	}
	writeMessage(w, status, "signed-in.html", text)
}
