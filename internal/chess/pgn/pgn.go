// Package pgn reads the main lines of games, as programs and people really write them. It holds one game at a time,
// and a bad game never costs another.
package pgn

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/textfile"
)

// NullMove stands for a side's passing its turn.
var NullMove rules.Move

// Game is one game's main line.
type Game struct {
	Number int // from 1
	Tags   map[string]string
	Start  rules.Position
	Moves  []rules.Move
	Notes  []string // what was put right or passed over, for the user
	Err    error    // its first defect, with the game, the move and the line. Moves holds those before it

	closing string // the result after the moves, if any
}

// Reader reads games one after another.
type Reader struct {
	lexer  lexer
	unread *token
	games  int
}

// NewReader returns a reader of text in any of the usual encodings.
func NewReader(source io.Reader) *Reader {
	size := 2 * lookAheadBytes
	if short, ok := source.(interface{ Len() int }); ok { // a list reads thousands of short texts
		size = min(size, 3*short.Len()+1) // no byte is decoded to more than three
	}
	return &Reader{lexer: lexer{in: bufio.NewReaderSize(textfile.NewReader(source), size), line: 1, lineEnds: 1}}
}

// Next returns the next game, or io.EOF. Any other error is one of reading.
func (r *Reader) Next() (*Game, error) { return r.read(true) }

// Skim is like Next, but much quicker: it reads only the tags.
func (r *Reader) Skim() (*Game, error) { return r.read(false) }

// List returns the tags of the first games, up to a limit, and whether more follow. It reads no further than that.
func List(source io.Reader, limit int) (games []*Game, more bool, err error) {
	for reader := NewReader(source); ; {
		game, err := reader.Skim()
		switch {
		case errors.Is(err, io.EOF):
			return games, false, nil
		case err != nil, len(games) == limit:
			return games, err == nil, err
		}
		games = append(games, game)
	}
}

func (r *Reader) read(play bool) (*Game, error) {
	g := r.gather()
	for g.isEmpty() && (r.unread == nil || r.unread.kind != end) {
		g = r.gather()
	}
	switch {
	case r.lexer.err != nil:
		return nil, r.lexer.err
	case g.isEmpty():
		return nil, io.EOF
	}
	r.games++
	line := mainLine{language: english, position: g.Start}
	if play {
		line = readMainLine(g.Start, g.plies)
	}
	if wrong := line.wrongNumber(g.Start); wrong != "" && line.defect != nil {
		line.defect.err = fmt.Errorf("%w; %s", line.defect.err, wrong)
	} else if wrong != "" {
		g.note(wrong)
	}
	g.Moves = line.moves
	if line.language != english {
		g.note("its piece letters were read as " + line.language.name)
	}
	if first := cmp.Or(line.defect, g.defect); first != nil {
		g.Err = fmt.Errorf("game %d, move %d, line %d: %w", g.Number, line.position.FullMoves(), first.line, first.err)
	}
	return g.Game, nil
}

// gather reads as far as the end of one game.
func (r *Reader) gather() *reading {
	g := &reading{Game: &Game{Number: r.games + 1, Tags: map[string]string{}, Start: rules.Start()}, number: unnumbered, due: 1}
	r.lexer.game = g
	endsHere := func() bool { return r.peek().kind == end || g.startsAnother(r.peek(), &r.lexer) }
	for r.lexer.betweenGames = true; !g.concluded && !endsHere(); r.lexer.betweenGames = false {
		t := r.peek()
		r.unread = nil
		if r.lexer.proseNote != "" {
			g.Notes, r.lexer.proseNote = append(g.Notes, r.lexer.proseNote), ""
		}
		if g.mayBeResult(t) {
			g.movetext = true
			if endsHere() {
				break
			}
		}
		g.take(t)
	}
	if !g.concluded {
		g.noteEnd(r.peek())
	}
	if g.depth > 0 {
		g.fail(g.openedOn, errors.New("a variation is never closed"))
	}
	return g
}

func (r *Reader) peek() token {
	if r.unread == nil {
		r.unread = new(r.lexer.next())
	}
	return *r.unread
}

func (g *Game) note(text string) {
	g.Notes = append(g.Notes, fmt.Sprintf("game %d: %s", g.Number, text))
}

// Name returns the chapter of a study, or else the event. It is empty if the game has neither.
func (g *Game) Name() string { return cmp.Or(g.Tag("ChapterName"), g.Tag("Event"), g.Tag("StudyName")) }

// Tag returns a tag's value, or nothing if that only says that it is unknown, as "?" and "????.??.??" do.
func (g *Game) Tag(name string) string {
	if strings.Trim(g.Tags[name], "?.*- ") == "" {
		return ""
	}
	return g.Tags[name]
}

// Played returns the game up to any null move or defect.
func (g *Game) Played() *rules.Game {
	game := rules.NewGame(g.Start)
	for _, move := range g.Moves {
		next, err := game.Play(move)
		if err != nil {
			break
		}
		game = next
	}
	return game
}

// UCI returns the moves as UCI writes them.
func (g *Game) UCI() string {
	words := make([]string, len(g.Moves))
	for i, move := range g.Moves {
		if words[i] = move.String(); move == NullMove {
			words[i] = "0000"
		}
	}
	return strings.Join(words, " ")
}
