package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/auth"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
)

type lichessCommand struct {
	Account lichessAccountCommand `cmd:"" default:"withargs" help:"Show the account that is signed in. This is the default."`
	Login   lichessLoginCommand   `cmd:"" help:"Sign in, with a browser or a pasted token."`
	Logout  lichessLogoutCommand  `cmd:"" help:"Revoke the token and delete it."`

	Join      lichessJoinCommand      `cmd:"" help:"Take up your current or next game, and print its moves."`
	Seek      lichessSeekCommand      `cmd:"" help:"Set the pieces up, and play anyone. The clock is 15+10 unless you give another."`
	Challenge lichessChallengeCommand `cmd:"" help:"Set the pieces up, and play a friend or the Lichess computer."`
	Accept    lichessAcceptCommand    `cmd:"" help:"Set the pieces up, and accept a challenge."`
	List      lichessListCommand      `cmd:"" help:"List your games in progress and your challenges."`
	Watch     lichessWatchCommand     `cmd:"" help:"Have the board show a TV channel, a game or a broadcast."`

	Draw      lichessActCommand     `cmd:"" help:"Offer a draw, or accept one."`
	Takeback  lichessActCommand     `cmd:"" help:"Ask for a takeback, or grant one."`
	Decline   lichessDeclineCommand `cmd:"" help:"Turn down a challenge, a draw or a takeback."`
	Resign    lichessActCommand     `cmd:"" help:"Resign the game."`
	Abort     lichessActCommand     `cmd:"" help:"Abort a game in which a side has yet to move."`
	Claim     lichessActCommand     `cmd:"" help:"Claim the win from an opponent who has left."`
	ClaimDraw lichessActCommand     `cmd:"" help:"Claim a draw from an opponent who has left."`
	Say       lichessSayCommand     `cmd:"" help:"Send your opponent a line of chat."`
	Leave     lichessActCommand     `cmd:"" help:"Free the board: stop seeking or watching, or leave a game without resigning it."`
}

// keeper has the token for the server that the machine file names.
func (f machineFlag) keeper(env *environment) (*auth.Keeper, error) {
	c, err := f.load(env)
	if err != nil {
		return nil, err
	}
	site, err := api.NewSite(c.Lichess.URL, nil)
	if err != nil {
		return nil, err
	}
	return auth.NewKeeper(env.home, site), nil
}

type lichessAccountCommand struct{ machineFlag }

func (c *lichessAccountCommand) Run(ctx context.Context, env *environment) error {
	keeper, err := c.keeper(env)
	if err != nil {
		return err
	}
	identity, err := keeper.Identify(ctx)
	return printIdentity(identity, service.WithLoginHint(err))
}

type lichessLoginCommand struct {
	machineFlag
	Token bool `help:"Read a personal token from standard input, and use no browser."`
}

func (c *lichessLoginCommand) Run(ctx context.Context, env *environment) error {
	keeper, err := c.keeper(env)
	if err == nil {
		err = c.refuseOtherServer(ctx, env)
	}
	if err != nil {
		return err
	}
	if c.Token {
		pasted, err := readToken(ctx, keeper.TokenPage())
		if err != nil {
			return err
		}
		return printIdentity(keeper.SignIn(ctx, pasted))
	}
	return printIdentity(keeper.SignInByBrowser(ctx, os.Stdin, func(address string) {
		fmt.Printf("Open this address in a browser, and allow access:\n\n%s\n\n", address)
		fmt.Println("A browser on another computer ends at a page that will not load. Paste that page's address here.")
	}, func(err error) { fmt.Fprintln(os.Stderr, "lodestone:", err) }))
}

// refuseOtherServer returns an error if a running service would send the new token to a server that it is not for.
func (c *lichessLoginCommand) refuseOtherServer(ctx context.Context, env *environment) error {
	board, err := client.Join(ctx, client.Options{Home: env.home})
	if errors.Is(err, service.ErrNotRunning) {
		return nil
	} else if err != nil {
		return err
	}
	defer board.Close()
	machine, err := c.load(env)
	if err == nil && machine.Lichess.URL != board.Identity.LichessURL {
		err = fmt.Errorf("the board service talks to %s, not %s: run `lodestone stop` first", board.Identity.LichessURL, machine.Lichess.URL)
	}
	return err
}

// readToken reads a line, which a terminal does not show. A token is never an argument, where others could see it.
func readToken(ctx context.Context, page string) (string, error) {
	read := func() (string, error) { return bufio.NewReader(io.LimitReader(os.Stdin, 4<<10)).ReadString('\n') }
	input := int(os.Stdin.Fd())
	if state, err := term.GetState(input); err == nil {
		fmt.Printf("Make a token at %s\nPaste it here (it is not shown): ", page)
		defer fmt.Println()
		defer func() { _ = term.Restore(input, state) }()
		read = func() (string, error) {
			line, err := term.ReadPassword(input)
			return string(line), err
		}
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return line, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func printIdentity(identity auth.Identity, err error) error {
	if err != nil {
		return err
	}
	fmt.Printf("Signed in to Lichess as %s.\n", identity.Name)
	if !identity.Expires.IsZero() {
		fmt.Printf("The token expires on %s.\n", identity.Expires.Format(time.DateOnly))
	}
	if len(identity.Scopes) > 0 && !slices.Contains(identity.Scopes, api.ScopeBroadcasts) {
		fmt.Printf("It lacks the %s permission, which only broadcasts need.\n", api.ScopeBroadcasts)
	}
	if len(identity.Scopes) > 0 && !slices.Contains(identity.Scopes, api.ScopeChallenges) {
		fmt.Printf("It lacks the %s permission, so the challenges that you send are not listed.\n", api.ScopeChallenges)
	}
	return nil
}

type lichessLogoutCommand struct{ machineFlag }

func (c *lichessLogoutCommand) Run(ctx context.Context, env *environment) error {
	keeper, err := c.keeper(env)
	if err != nil {
		return err
	}
	if client.NeedsToken(ctx, env.home) {
		return errors.New(words.Commands(nil).Error(remote.ErrOnline))
	}
	switch err := keeper.SignOut(ctx); {
	case errors.Is(err, api.ErrNoToken):
		fmt.Println("Nobody was signed in.")
	case err != nil:
		return err
	default:
		fmt.Println("Signed out. The token is revoked and deleted.")
	}
	return nil
}
