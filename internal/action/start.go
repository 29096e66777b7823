package action

import (
	"cmp"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// The ways to start a game. A client of the socket is then told of its moves and its end.
var (
	Start = command("start", 0, start)
	// PlayOn starts from the position in hand, and takes no FEN.
	PlayOn = command("play-on", 0, playOn)
	Reset  = button("reset", 0, func(c Call) error { return setUp(c, FENBody{"startpos"}) })
	SetUp  = command("setup", 0, setUp)
	// TakeUp goes on with an unfinished kept game.
	TakeUp = command("take-up", 0, func(c Call, b KeptBody) error { return c.Games.TakeUp(b.Kept, c.session()) })
	// ReadFEN moves nothing.
	ReadFEN = query("read-fen", 0, readFEN)
	// Attend starts nothing, and has the client told of the game in hand.
	Attend = button("attend", SocketOnly, func(c Call) error { c.Client.Attend(); return nil })
)

// FENBody is a position, as a person may write it.
type FENBody struct {
	FEN string `json:"fen"`
}

// KeptBody names a kept game.
type KeptBody struct {
	Kept int `json:"kept"`
}

// GameBody is how a game is to be played.
type GameBody struct {
	White     player.Kind `json:"white"`
	Black     player.Kind `json:"black"`
	WhiteName string      `json:"whiteName"`
	BlackName string      `json:"blackName"`
	Level     int         `json:"level"`
	Adaptive  bool        `json:"adaptive"` // the level follows the person's results
	Clock     string      `json:"clock"`    // as in 10+5
	FEN       string      `json:"fen"`      // empty for the start position
	Turned    bool        `json:"turned"`
}

// Setup returns an error if no game can be played so.
func (b GameBody) Setup() (game.Setup, error) {
	clock, err := game.ParseTimeControl(b.Clock)
	players := [2]player.Kind{physical.White: b.White, physical.Black: b.Black}
	setup := game.Setup{Players: players, Names: [2]string{b.WhiteName, b.BlackName}, Level: b.Level, Adaptive: b.Adaptive, Clock: clock, Turned: b.Turned}
	return setup, cmp.Or(err, setup.Check())
}

func start(c Call, b GameBody) error {
	setup, err := b.Setup()
	if err != nil {
		return err
	}
	from, err := rules.ParseSetup(cmp.Or(b.FEN, "startpos"))
	if err != nil {
		return err
	}
	return c.Games.Start(from, setup, c.session())
}

func playOn(c Call, b GameBody) error {
	setup, err := b.Setup()
	if err != nil {
		return err
	}
	return local.PlayOn(c.Games, setup)
}

func setUp(c Call, b FENBody) error {
	position, err := rules.ParseSetup(b.FEN)
	if err != nil {
		return err
	}
	return c.Games.Arrange(position, c.session())
}

// ReadPosition is a position as it was understood.
type ReadPosition struct {
	FEN  string `json:"fen"`
	Note string `json:"note"` // of what was put right
}

func readFEN(_ Call, b FENBody) (ReadPosition, error) {
	position, err := rules.ParseSetup(b.FEN)
	if err != nil {
		return ReadPosition{}, err
	}
	return ReadPosition{position.FEN(), rules.Note(b.FEN)}, nil
}
