package main

// Following a game from a terminal: what is printed, and what may be typed.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
	"lodestone/internal/sys/sleep"
)

const typedHelp = `Type a move, such as e4, Nf3 or e2e4, or one of these:
  takeback, undo  return to your last turn
  hint            point at the piece to move; again, tell the move
  guard on, off   after a blunder, offer a takeback; keep plays on
  board           show where the pieces stand
  confirm         make final the move that you made by hand
  draw            end a game between two people; on Lichess, offer a draw
  resign          give the game up
  solution, skip  have the board play a puzzle out; go on to the next
  stop            end the puzzles
  quit            leave the game on the board, as Ctrl-C does`

var typedButtons = map[string]action.Button{
	"takeback": action.TakeBack, "take back": action.TakeBack, "undo": action.TakeBack,
	"keep": action.KeepMove, "confirm": action.Confirm, "draw": action.Draw,
	"solution": action.ShowSolution, "skip": action.SkipPuzzle, "stop": action.StopPuzzles,
}

// lichessWords begin the lines that only a game on Lichess knows.
var lichessWords = []string{"decline", "abort", "claim", "claim-draw", "leave", "say"}

// followGame prints the game that begin starts until it ends, and passes on what is typed meanwhile.
func followGame(ctx context.Context, options client.Options, begin func(context.Context, *client.Client) error) error {
	ended := make(chan error, 1)
	end := func(err error) {
		select {
		case ended <- err:
		default:
		}
	}
	options.Shared = true
	options.Notice = func(notice service.Notice) {
		if notice.Kind == game.Replaced {
			end(errors.New(notice.Text))
			return
		}
		fmt.Println(notice.Text)
		if notice.Kind == game.Ended {
			if notice.Score != "" { // a run of puzzles has none
				fmt.Println("result", notice.Score)
			}
			end(nil)
		}
	}
	board, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer board.Close()
	if err := begin(ctx, board); err != nil {
		return err
	}
	fmt.Println("Live view:", board.Identity.View.Page)
	if status, err := board.Status(ctx); err == nil && slices.Contains(status.Game.Players[:], player.Engine) {
		fmt.Printf("The engine plays at level %d.\n", status.Game.Level)
	}
	fmt.Println("Enter moves there or here. Type help for what else you can do.")
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	go printSetUpProgress(ctx, board)
	go readTyped(ctx, board, quit)
	select {
	case err = <-ended:
		return err
	case <-board.Gone():
		if len(ended) > 0 {
			return <-ended
		}
		return fmt.Errorf("%w. The game is saved: `lodestone play --continue` takes it up", client.ErrGone)
	case <-ctx.Done():
		fmt.Println("The game stays on the board: `lodestone play --continue` takes it up.")
		return nil
	}
}

// printSetUpProgress prints a line every few seconds, until the gantry has set the position up.
func printSetUpProgress(ctx context.Context, board *client.Client) {
	const pollTime, lineTime = 250 * time.Millisecond, 5 * time.Second
	for {
		status, err := board.Status(ctx)
		if err != nil || !status.Board.Arranging {
			return
		}
		pause := pollTime
		if len(status.Board.Drags) > 0 && !status.Board.Fault.Stands() {
			fmt.Println("setting up:", dragProgress(status.Board))
			pause = lineTime
		}
		_ = sleep.For(ctx, pause) // Status fails once the context has ended
	}
}

func readTyped(ctx context.Context, board *client.Client, quit func()) {
	for line := range typedLines(os.Stdin) {
		err := obeyTyped(ctx, board, strings.TrimSpace(strings.TrimPrefix(line, "move ")), quit)
		if err != nil && !errors.Is(err, client.ErrGone) && ctx.Err() == nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}

func obeyTyped(ctx context.Context, board *client.Client, line string, quit func()) error {
	if button, ok := typedButtons[strings.ToLower(line)]; ok {
		return button.Do(ctx, board)
	}
	switch strings.ToLower(line) {
	case "":
		return nil
	case "quit", "exit":
		quit()
		return nil
	case "help", "?":
		fmt.Println(typedHelp)
		return nil
	case "board":
		status, err := board.Status(ctx)
		if err == nil {
			printLayout(board.Identity.Machine, status.Board)
		}
		return err
	case "hint":
		err := action.AwaitTurn.Do(ctx, board)
		if err == nil {
			_, err = action.Hint.Ask(ctx, board, action.None{}) // which is printed as an event
		}
		return err
	case "guard on", "guard off":
		return action.Guard.Do(ctx, board, action.GuardBody{On: strings.EqualFold(line, "guard on")})
	case "resign":
		return action.Resign.Do(ctx, board, action.SideBody{})
	}
	word, text, _ := strings.Cut(line, " ")
	if word = strings.ToLower(word); slices.Contains(lichessWords, word) {
		return action.LichessAct.Do(ctx, board, action.ActBody{Action: word, Text: text})
	}
	if err := action.AwaitTurn.Do(ctx, board); err != nil {
		return err
	}
	return action.Move.Do(ctx, board, action.MoveBody{Move: line})
}
