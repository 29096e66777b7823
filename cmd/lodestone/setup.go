package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"lodestone/internal/action"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
	"lodestone/physical"
)

// positionArgument is embedded by the commands that take a position.
type positionArgument struct {
	Position []string `arg:"" help:"startpos, or a FEN."`
}

func (a positionArgument) position() (rules.Position, error) {
	return readPosition(strings.Join(a.Position, " "))
}

func readPosition(text string) (rules.Position, error) {
	position, err := rules.ParseSetup(text)
	if note := rules.Note(text); err == nil && note != "" {
		fmt.Fprintln(os.Stderr, "Note:", note)
	}
	return position, err
}

type assumeCommand struct {
	boardFlags
	positionArgument
}

func (c *assumeCommand) Run(ctx context.Context, env *environment) error {
	position, err := c.position()
	if err != nil {
		return err
	}
	board, err := c.inspect(ctx, env)
	if err != nil {
		return err
	}
	defer board.Close()
	if !board.Served() && board.Identity.AssumeStart && position.Placement() != physical.StartPlacement() {
		return errors.New("service.assume_start is set, so the next service would forget this position: run `lodestone serve` first")
	}
	if err := action.Assume.Do(ctx, board, action.FENBody{FEN: position.FEN()}); err != nil {
		return err
	}
	status, err := board.Status(ctx)
	if err != nil {
		return err
	}
	fmt.Print("Recorded. Check that the pieces stand like this, with every other slot empty:\n\n")
	printLayout(board.Identity.Machine, status.Board)
	if fault := status.Board.Fault; fault.Stands() {
		fmt.Printf("\nBefore the board can move: %s.\n", words.Commands(board.Identity.Machine).Fault(fault))
	}
	return nil
}

type setupCommand struct {
	boardFlags
	plannerFlag
	positionArgument
}

func (c *setupCommand) Run(ctx context.Context, env *environment) error {
	position, err := c.position()
	if err != nil {
		return err
	}
	options := c.options(env, c.Planner)
	options.Notice = printNotice
	board, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer board.Close()
	if err := action.SetUp.Do(ctx, board, action.FENBody{FEN: position.FEN()}); err != nil {
		return err
	}
	go printSetUpProgress(ctx, board)
	if err := action.AwaitPosition.Do(ctx, board); err != nil {
		return err
	}
	fmt.Println("The position is set up.")
	return nil
}

// printNotice prints what the board has done. A command that fails gives its own error.
func printNotice(notice service.Notice) {
	if notice.Kind == game.BoardDid && !notice.Wrong {
		fmt.Println(notice.Text)
	}
}
