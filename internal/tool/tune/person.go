package tune

import (
	"context"

	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

// person is the witness of a board with no sensors.
type person struct {
	*mover
	prompt.Person
}

func (*person) sees(physical.Square) bool { return true }

func (*person) confirm(context.Context, physical.Layout) error { return nil }

func (p *person) arrived(ctx context.Context, l *lane) (bool, error) {
	return p.Agrees(ctx, "  Is the %s on the centre of %v?", l.piece.Name(), l.end())
}

func (p *person) retrieve(ctx context.Context, l *lane) (square physical.Square, err error) {
	for done := false; !done && err == nil; {
		done, err = p.Agrees(ctx, "  Put it on %v, and take your hand away. Done?", l.end())
	}
	p.layout = p.layout.Loosened(p.away)
	return l.end(), err
}
