package tune

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"lodestone/physical"
)

// ErrGivenUp is the answer of a person who types quit, or whose input ends.
var ErrGivenUp = errors.New("the tuning was given up")

// Ask puts a question until the answer is yes or no.
func Ask(ctx context.Context, answers <-chan string, out io.Writer, question string) (yes bool, err error) {
	for {
		fmt.Fprintf(out, "%s [y/n] ", question)
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case line, more := <-answers:
			switch word := strings.ToLower(strings.TrimSpace(line)); {
			case !more, word == "quit", word == "q":
				return false, ErrGivenUp
			case word == "y", word == "yes", word == "n", word == "no":
				return word[0] == 'y', nil
			}
		}
	}
}

// person is the witness of a board with no sensors.
type person struct {
	*mover
	answers <-chan string
	out     io.Writer
}

func (*person) sees(physical.Square) bool { return true }

func (*person) confirm(context.Context, physical.Layout) error { return nil }

func (p *person) arrived(ctx context.Context, l *lane) (bool, error) {
	return Ask(ctx, p.answers, p.out, fmt.Sprintf("  Is the %s on the centre of %v?", l.piece.Name(), l.end()))
}

func (p *person) retrieve(ctx context.Context, l *lane) (square physical.Square, err error) {
	for done := false; !done && err == nil; {
		done, err = Ask(ctx, p.answers, p.out, fmt.Sprintf("  Put it on %v, and take your hand away. Done?", l.end()))
	}
	p.layout = p.layout.Loosened(p.away)
	return l.end(), err
}
