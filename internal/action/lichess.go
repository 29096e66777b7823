package action

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/words"
)

// SignInPath is where on the page's server Lichess sends the browser back to.
const SignInPath = "/lichess/signed-in"

// The actions that concern Lichess.
var (
	LichessBeginSignIn = query("lichess/begin-sign-in", 0, beginSignIn)
	LichessSignIn      = command("lichess/sign-in", ThisComputer, signIn)
	LichessSignOut     = button("lichess/sign-out", 0, func(c Call) error { return c.Lichess.SignOut(c) })
	LichessConnect     = button("lichess/connect", 0, func(c Call) error { return c.Lichess.Connect() })
	LichessDisconnect  = button("lichess/disconnect", 0, func(c Call) error { c.Lichess.Disconnect(); return nil })
	LichessAct         = command("lichess/act", 0, func(c Call, b ActBody) error { return c.Lichess.Act(c, b.Action, b.Text) })

	// LichessGet asks for a game, and returns at once.
	LichessGet = command("lichess/get", 0, func(c Call, r lichess.Request) error { return c.Lichess.Start(r) })
	// LichessAwait returns once the game has the board, and the client is then told of its moves and its end. For an
	// offer that stays on the server, it replies with what to tell the user instead.
	LichessAwait = query("lichess/await", SocketOnly, awaitLichess)
	// LichessList returns a line for each of the account's games and challenges.
	LichessList = query("lichess/list", SocketOnly, listLichess)
	// LichessNotes returns what there is to know of the account. It touches no network.
	LichessNotes = query("lichess/notes", SocketOnly, func(c Call, _ None) ([]string, error) {
		status, _ := c.Lichess.Status()
		return status.Notes(), nil
	})
)

// ActBody is something to do on Lichess that gets no game.
type ActBody struct {
	Action string `json:"action"`
	Text   string `json:"text"`
}

// OriginBody is the page's origin.
type OriginBody struct {
	Origin string `json:"origin"`
}

// TokenBody is a token of Lichess.
type TokenBody struct {
	Token string `json:"token"`
}

// SignInLinks are the two ways to sign in.
type SignInLinks struct {
	Address   string `json:"address"`   // at which to allow access
	TokenPage string `json:"tokenPage"` // at which to make a token
}

func beginSignIn(c Call, b OriginBody) (SignInLinks, error) {
	origin, err := url.Parse(b.Origin)
	if err != nil || origin.Host == "" || b.Origin != "http://"+origin.Host {
		return SignInLinks{}, errors.New("the origin must be the page's, as in http://localhost:8064")
	}
	return SignInLinks{c.Lichess.Keeper.Begin(b.Origin + SignInPath), c.Lichess.Keeper.TokenPage()}, nil
}

func signIn(c Call, b TokenBody) error {
	if _, err := c.Lichess.Keeper.SignIn(c, b.Token); err != nil {
		return err
	}
	return c.Lichess.SignedIn()
}

func listLichess(c Call, _ None) (text string, err error) {
	lists, err := c.Lichess.List(c)
	for _, entry := range lichess.Entries(lists) {
		text += fmt.Sprintf("%s  %s\n", entry.ID, entry.Text)
	}
	if err == nil && !lists.Complete {
		text += "Challenges that you have sent cannot be listed. If you signed in with an earlier release, sign in again.\n"
	}
	return text, err
}

// awaitLichess tells the client how the request is going, and then of the game.
func awaitLichess(c Call, r lichess.Request) (posted string, err error) {
	done := make(chan error, 1)
	go func() { done <- c.Lichess.Do(c, r) }()
	for told := []string(nil); ; {
		status, changed := c.Lichess.Status()
		notes := status.Notes()
		for _, note := range notes {
			if !slices.Contains(told, note) {
				c.Client.Note(note)
			}
		}
		told = notes
		select {
		case <-changed:
		case err := <-done:
			if errors.Is(err, online.ErrPosted) {
				return err.Error(), nil
			} else if err == nil {
				introduceGame(c)
			}
			return "", err
		}
	}
}

func introduceGame(c Call) {
	if status, _, _ := c.Games.Status(); remote.Of(&status.Game).Mode == remote.Played {
		c.Client.Note(words.OnlineGame(status.Game))
		if status.Game.Clock.IsSet() {
			c.Client.Note(words.GantryWarning)
		}
	}
	remote.Attend(c.Client.Session)
}
