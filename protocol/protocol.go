// Package protocol is the conversation with a chess GUI: UCI, and a few commands of Lodestone's own.
//
// One loop owns all state. Whatever may take long runs in a goroutine and hands its outcome back to the loop: a
// search, which lets later input through, or an errand, which holds it back.
package protocol

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"lodestone/internal/engine"
	"lodestone/internal/rules"
	"lodestone/internal/textfile"
	"lodestone/physical"
)

// Board is the chessboard, as the conversation needs it. Only the methods that take a context may block.
type Board interface {
	// Choose changes the machine and the backend, and returns the engine that the machine file names.
	Choose(machine, backend string) (engine string, err error)
	SetHandMoves(on bool)
	NewGame()
	// Follow asks for a game's last position.
	Follow(game *rules.Game)
	// Think says that we are choosing a move to play, and Expect names the likeliest next move.
	Think(position rules.Position)
	Expect(position rules.Position, move rules.Move)

	// Wait returns once the board is at rest in the wanted position, or says why it cannot get there.
	Wait(ctx context.Context) error
	Layout(ctx context.Context) (*physical.Machine, physical.Layout, error)
	Plan(ctx context.Context, from, to physical.Placement) (*physical.Machine, physical.Plan, error)

	// Noticed receives a value whenever Notices has something new to tell the user.
	Noticed() <-chan struct{}
	Notices() []string
	Close()
}

// Options is what a conversation starts from.
type Options struct {
	Board            Board
	Home             string // where a relative path to an engine starts
	Machine, Backend string // what an empty option of that name means
	Version          string
	Log              *slog.Logger
}

// input is one line from the GUI.
type input struct {
	text string
	err  error
	at   time.Time
}

type conversation struct {
	Options
	ctx      context.Context
	out      io.Writer
	engine   *engine.Engine
	settings settings
	results  chan func() // from goroutines, to run in the loop

	game    *rules.Game // what go searches; nil after a refused position
	heading *rules.Game // what the board has been asked for
	played  *rules.Game // after our last move
	guess   *rules.Game // a position that may be only a pondering GUI's guess
	moved   bool        // the board has been asked for something
	search  *search
	errand  *errand
	next    *input    // has arrived, and waits its turn
	clockAt time.Time // when the line being obeyed arrived, or when an errand stopped holding it back
	over    bool
}

// Run holds the conversation until quit, the end of the input or the end of the context. It closes the board.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	start := rules.NewGame(rules.Start())
	c := &conversation{
		Options: options, ctx: ctx, out: out, engine: engine.New(engine.Builtin), results: make(chan func()),
		game: start, heading: start,
	}
	c.startSettings()
	c.loop(read(ctx, in))
	c.engine.Close()
	c.Board.Close()
	c.tellNotices()
}

func read(ctx context.Context, in io.Reader) <-chan input {
	inputs := make(chan input)
	go func() {
		for lines := textfile.NewLines(textfile.NewReader(in), rules.LongestGameBytes); ; {
			text, err := lines.Next()
			if err != nil && !errors.Is(err, textfile.ErrTooLong) {
				text, err = "quit", nil
			}
			select {
			case inputs <- input{text, err, time.Now()}:
			case <-ctx.Done():
				return
			}
			if text == "quit" {
				return
			}
		}
	}()
	return inputs
}

func (c *conversation) loop(inputs <-chan input) {
	for ended := c.ctx.Done(); !c.over || c.search != nil || c.errand != nil; {
		if c.next != nil && !c.over && c.mayObey(*c.next) {
			line := *c.next
			c.next = nil
			c.obey(line)
			continue
		}
		more := inputs
		if c.next != nil || c.over {
			more = nil
		}
		select {
		case line := <-more:
			c.next = &line
		case result := <-c.results:
			c.tellNotices()
			result()
		case <-c.Board.Noticed():
			c.tellNotices()
		case <-ended:
			ended = nil
			_ = c.quit("")
		}
	}
}
