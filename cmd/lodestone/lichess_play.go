package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"lodestone/internal/action"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
)

// onlineFlags is embedded by every command that gives the board a game on Lichess.
type onlineFlags struct {
	boardFlags
	plannerFlag
	Turned bool `help:"Turn the pieces round, so that Black sits where White does."`
}

// check makes the checks that need no service, so that none is started in vain.
func (f onlineFlags) check(env *environment, r lichess.Request) (client.Options, error) {
	if err := r.Check(); err != nil {
		return client.Options{}, err
	}
	options := f.options(env, f.Planner)
	options.Relies = []service.Part{service.LichessPart}
	keeper, err := f.keeper(env)
	if err == nil {
		_, err = keeper.Client()
	}
	return options, service.WithLoginHint(err)
}

// seatFlags is embedded by those that play it.
type seatFlags struct {
	onlineFlags
	As string `default:"" enum:",hand,page" help:"How you play: hand (you move your own pieces) or page (the gantry does). By default hand if the board has sensors." placeholder:"PLAYER"`
}

var errPosted = errors.New("posted")

func (f seatFlags) play(ctx context.Context, env *environment, r lichess.Request) error {
	r.Player, r.Turned = player.Kind(f.As), f.Turned
	options, err := f.check(env, r)
	if err != nil {
		return err
	}
	err = followGame(ctx, options, func(ctx context.Context, board *client.Client) error {
		posted, err := action.LichessAwait.Ask(ctx, board, r)
		if posted != "" {
			fmt.Println(words.Capital(posted) + ".")
			return errPosted
		} else if err == nil {
			fmt.Println("On Lichess you can also type decline, abort, claim, claim-draw, leave, or say and some words.")
		}
		return err
	})
	switch {
	case errors.Is(err, errPosted):
		return nil
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("%w. A game that had already begun goes on: `lodestone lichess list` shows it", lichess.ErrWithdrawn)
	case errors.Is(err, client.ErrGone):
		return fmt.Errorf("%w. A game on Lichess goes on, and so does its clock: `lodestone lichess join` takes it up", client.ErrGone)
	}
	return err
}

type lichessJoinCommand struct {
	seatFlags
	ID string `arg:"" optional:"" help:"The id or the address of one of your games. By default the one that most needs you, or the next to begin."`
}

func (c *lichessJoinCommand) Run(ctx context.Context, env *environment) error {
	return c.play(ctx, env, lichess.Request{Kind: lichess.Join, ID: c.ID})
}

type lichessAcceptCommand struct {
	seatFlags
	ID string `arg:"" optional:"" help:"The id of a challenge. By default the one that is waiting, or the next to come."`
}

func (c *lichessAcceptCommand) Run(ctx context.Context, env *environment) error {
	return c.play(ctx, env, lichess.Request{Kind: lichess.Accept, ID: c.ID})
}

type termsFlags struct {
	seatFlags
	Clock string `help:"Minutes for each side, and seconds added for a move, as in 15+10." placeholder:"M+S"`
	Days  int    `help:"Days for each move, in place of a clock: 1, 2, 3, 5, 7, 10 or 14." placeholder:"N"`
	Rated bool   `help:"Play for rating."`
	Side  string `default:"random" enum:"white,black,random" help:"Your side: white, black or random." placeholder:"SIDE"`
}

func (f termsFlags) request(kind lichess.Kind) lichess.Request {
	return lichess.Request{Kind: kind, Clock: f.Clock, Days: f.Days, Rated: f.Rated, Side: api.Side(f.Side)}
}

type lichessSeekCommand struct{ termsFlags }

func (c *lichessSeekCommand) Run(ctx context.Context, env *environment) error {
	if c.Clock == "" && c.Days == 0 {
		c.Clock = "15+10"
	}
	return c.play(ctx, env, c.request(lichess.Seek))
}

type lichessChallengeCommand struct {
	termsFlags
	Friend string `arg:"" optional:"" help:"The friend's name on Lichess."`
	Level  int    `help:"Challenge the Lichess computer instead, at a level from 1 to 8." placeholder:"N"`
	From   string `default:"startpos" help:"The position to start from." placeholder:"FEN"`
}

func (c *lichessChallengeCommand) Run(ctx context.Context, env *environment) error {
	r := c.request(lichess.Challenge)
	r.Friend, r.Level, r.From = c.Friend, c.Level, c.From
	return c.play(ctx, env, r)
}

type lichessWatchCommand struct {
	onlineFlags
	What   string `arg:"" optional:"" default:"tv" enum:"tv,game,broadcast" help:"tv, game or broadcast."`
	ID     string `arg:"" optional:"" help:"A channel (by default classical), or the id or address of a game or of a broadcast's round."`
	Player string `help:"In a broadcast, part of the name of a player to follow. By default the first game." placeholder:"NAME"`
}

func (c *lichessWatchCommand) Run(ctx context.Context, env *environment) error {
	r := lichess.Request{Kind: lichess.Kind(c.What), ID: c.ID, Friend: c.Player, Turned: c.Turned}
	options, err := c.check(env, r)
	if err != nil {
		return err
	}
	watching, end := context.WithCancel(ctx)
	defer end()
	options.Shared = true
	options.Notice = func(notice service.Notice) {
		fmt.Println(notice.Text)
		if notice.Kind == game.Ended {
			fmt.Println("result", notice.Score)
		}
		if notice.Kind == game.Ended || notice.Kind == game.Replaced {
			end()
		}
	}
	board, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer board.Close()
	if _, err := action.LichessAwait.Ask(ctx, board, r); err != nil {
		return err
	}
	select {
	case <-board.Gone():
		return client.ErrGone
	case <-watching.Done():
	}
	if ctx.Err() == nil {
		return nil
	}
	leaving, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return action.LichessAct.Do(leaving, board, action.ActBody{Action: "stop"})
}

type lichessListCommand struct{ boardFlags }

func (c *lichessListCommand) Run(ctx context.Context, env *environment) error {
	held, err := c.inspect(ctx, env, service.LichessPart)
	if err != nil {
		return err
	}
	defer held.Close()
	list, err := action.LichessList.Ask(ctx, held, action.None{})
	if err == nil && list == "" {
		list = "There are no games in progress, and no challenges.\n"
	}
	fmt.Print(list)
	return err
}

// actOnLichess needs no running service to leave a saved game, or to decline a challenge.
func (f boardFlags) actOnLichess(ctx context.Context, env *environment, word, text string) error {
	held, err := f.inspect(ctx, env)
	if err != nil {
		return err
	}
	defer held.Close()
	return action.LichessAct.Do(ctx, held, action.ActBody{Action: word, Text: text})
}

type lichessDeclineCommand struct {
	boardFlags
	ID string `arg:"" optional:"" help:"The id of a challenge, yours or another's. By default your opponent's offer, or the only challenge."`
}

func (c *lichessDeclineCommand) Run(ctx context.Context, env *environment) error {
	return c.actOnLichess(ctx, env, "decline", c.ID)
}

type lichessSayCommand struct {
	boardFlags
	Words []string `arg:"" help:"Up to 140 characters."`
}

func (c *lichessSayCommand) Run(ctx context.Context, env *environment) error {
	return c.actOnLichess(ctx, env, "say", strings.Join(c.Words, " "))
}

// lichessActCommand is every command whose name is all that it has to say.
type lichessActCommand struct{ boardFlags }

func (c *lichessActCommand) Run(ctx context.Context, env *environment, parsed *kong.Context) error {
	return c.actOnLichess(ctx, env, parsed.Selected().Name, "")
}

func printLichess(ctx context.Context, held *client.Client, g game.Game) {
	var lines []string
	if remote.Of(&g).Mode == remote.Played || remote.Of(&g).Mode == remote.Watched {
		lines = append(lines, words.OnlineGame(g))
	}
	switch {
	case g.Result.Over():
	case held.Served():
		lines = append(lines, words.OnlineWithCommands(remote.Of(&g))...)
	case remote.Playing(&g):
		lines = append(lines, "not connected, and the clock may be running: `lodestone lichess join` takes the game up")
	}
	notes, _ := action.LichessNotes.Ask(ctx, held, action.None{})
	for _, line := range append(lines, notes...) {
		printRow("lichess", line)
	}
}
