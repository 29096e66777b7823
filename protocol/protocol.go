// Package protocol is the conversation with a chess GUI: UCI, and a few commands of Lodestone's own.
//
// One loop owns all state. Whatever may take long runs in a goroutine and hands its outcome back to the loop: a
// search, which lets later input through, or a task, which holds it back.
package protocol

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/internal/sys/textfile"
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

// EngineReporter is a Board that can show why the chosen engine is not the one playing, as many GUIs hide our messages.
type EngineReporter interface {
	// ReportEngine is called at each change, with nothing once the chosen engine plays again. It must not block.
	ReportEngine(problem string)
}

// Settler is a Board that other clients can take, so that being at rest does not prove that it shows our position.
type Settler interface {
	// Settle is Wait, but fails if the position is another's.
	Settle(ctx context.Context) error
}

// Hand is a Board that feels its pieces, so that a person can take the engine's place.
type Hand interface {
	// AwaitHandMove returns the legal move that the person makes in the game's last position, however long that takes.
	AwaitHandMove(ctx context.Context, game *rules.Game) (rules.Move, error)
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
	out      output
	engine   *engine.Engine
	settings settings
	results  chan func() // from goroutines, to run in the loop

	game    *rules.Game // what go searches; nil after a refused position
	heading *rules.Game // what the board has been asked for
	played  *rules.Game // after our last move
	guess   *rules.Game // a position that may be only a pondering GUI's guess
	moved   bool        // the board has been asked for something
	search  *search
	task    *task
	next    *input    // has arrived, and waits its turn
	clockAt time.Time // when the line being dispatched arrived, or when a task stopped holding it back
	over    bool

	handFault error  // of the last wait for a person's move
	note      string // the last that was said of a position
	reported  string // the engine's problem, as the board and the home were last told it
	withdraw  func() // removes that report from the home
}

// Run holds the conversation until quit, the end of the input or the end of the context. It closes the board.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	start := rules.NewGame(rules.Start())
	c := &conversation{
		Options: options, ctx: ctx, out: output{to: out}, results: make(chan func()),
		game: start, heading: start, withdraw: func() {},
	}
	c.startSettings()
	c.loop(read(ctx, in))
	c.withdraw()
	c.engine.Close()
	c.Board.Close()
	c.sayNotices()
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
	for ended := c.ctx.Done(); !c.over || c.search != nil || c.task != nil; {
		c.reportEngine()
		if c.next != nil && !c.over && c.mayDispatch(*c.next) {
			line := *c.next
			c.next = nil
			c.dispatch(line)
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
			c.sayNotices()
			result()
		case <-c.Board.Noticed():
			c.sayNotices()
		case <-ended:
			ended = nil
			_ = c.quit("")
		}
	}
}
