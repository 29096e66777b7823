// Package pgn reads the main lines of games, as programs and people really write them. It holds one game at a time,
// and a bad game never costs another.
package pgn

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"lodestone/internal/rules"
	"lodestone/internal/textfile"
)

const (
	deepestVariation = 1000
	mostPlies        = 40_000
	mostTags         = 200
)

// NullMove stands for a side's passing its turn.
var NullMove rules.Move

// Game is one game's main line.
type Game struct {
	Number int // from 1
	Tags   map[string]string
	Start  rules.Position
	Moves  []rules.Move
	Err    error // its first defect, with the game, the move and the line
}

// Reader reads games one after another.
type Reader struct {
	lexer  lexer
	unread *token
	games  int
}

// NewReader returns a reader of text in any of the usual encodings.
func NewReader(source io.Reader) *Reader {
	return &Reader{lexer: lexer{in: bufio.NewReaderSize(textfile.NewReader(source), 2*lookAheadBytes), line: 1, lineStart: true}}
}

// Next returns the next game, or io.EOF. Any other error is one of reading.
func (r *Reader) Next() (*Game, error) { return r.read(true) }

// Skim is like Next, but much quicker: it reads only the tags.
func (r *Reader) Skim() (*Game, error) { return r.read(false) }

// reading is a game that is being read.
type reading struct {
	*Game
	position  rules.Position
	play      bool // its moves are wanted
	begun     bool // something of it has been read
	movetext  bool // its tags are over
	plies     int
	depth     int
	openedOn  int // the line of the outermost open variation
	concluded bool
}

func (r *Reader) read(play bool) (*Game, error) {
	g := &reading{Game: &Game{Number: r.games + 1, Tags: map[string]string{}, Start: rules.Start()}, position: rules.Start(), play: play}
	for !g.concluded {
		if r.unread == nil {
			r.unread = new(r.lexer.next())
		}
		t := *r.unread
		if t.kind == end || g.startsAnother(t) {
			break
		}
		r.unread, g.begun = nil, true
		g.take(t)
	}
	switch {
	case r.lexer.err != nil:
		return nil, r.lexer.err
	case !g.begun:
		return nil, io.EOF
	case g.depth > 0:
		g.fail(g.openedOn, errors.New("a variation is never closed"))
	}
	r.games++
	return g.Game, nil
}

var (
	firstMove  = regexp.MustCompile(`^1\.([^.]|$)`)
	moveNumber = regexp.MustCompile(`^\d*[.…]+|^[1-9]\d*$`)
	result     = regexp.MustCompile(`^(\*|1[-–:]0|0[-–:]1|(1/2|½|0\.5)([-–:](1/2|½|0\.5))?)\.?$`)
	annotation = regexp.MustCompile(`^(\$\d+|e\.?p\.?|N|TN|D|)$`)
)

// startsAnother finds the end of a game that has no result.
func (g *reading) startsAnother(t token) bool {
	if t.kind == tag {
		_, repeated := g.Tags[t.text]
		return g.movetext && (t.text != "" || t.lineStart) || repeated && t.text == "Event"
	}
	return t.kind == word && t.lineStart && g.depth == 0 && g.plies >= 2 && firstMove.MatchString(t.text)
}

func (g *reading) take(t token) {
	g.movetext = g.movetext || t.kind != tag
	switch t.kind {
	case tag:
		g.fail(t.line, g.takeTag(t.text, t.value))
	case fault:
		g.fail(t.line, errors.New(t.text))
	case open:
		if g.depth++; g.depth == 1 {
			g.openedOn = t.line
		} else if g.depth > deepestVariation {
			g.fail(t.line, fmt.Errorf("variations are nested over %d deep", deepestVariation))
		}
	case closing:
		if g.depth == 0 {
			g.fail(t.line, errors.New("a variation is closed that was never opened"))
		}
		g.depth = max(0, g.depth-1)
	default:
		if g.depth == 0 {
			g.fail(t.line, g.takeWord(t.text))
		}
	}
}

func (g *reading) takeTag(name, value string) (err error) {
	if name == "" {
		return errors.New(value)
	}
	if len(g.Tags) < mostTags {
		g.Tags[name] = value
	}
	switch strings.ToLower(name) {
	case "fen":
		var start rules.Position
		if value == "" {
			return nil
		} else if start, err = rules.ParseFEN(value); err == nil {
			g.Start, g.position = start, start
		}
	case "variant":
		if !slices.Contains([]string{"", "standard", "normal", "chess", "from position", "fromposition"}, strings.ToLower(value)) {
			err = fmt.Errorf("the variant %.40q is not supported", value)
		}
	}
	return err
}

func (g *reading) takeWord(text string) (err error) {
	if g.concluded = result.MatchString(text); g.concluded {
		return nil
	}
	text = moveNumber.ReplaceAllString(text, "")
	null := slices.Contains([]string{"--", "Z0", "0000", "@@@@"}, strings.TrimRight(text, "!?"))
	if !null && annotation.MatchString(strings.TrimRight(text, rules.Marks)) {
		return nil
	}
	if g.plies++; !g.play || g.Err != nil {
		return nil
	}
	move, next := NullMove, g.position
	switch {
	case g.plies > mostPlies:
		err = fmt.Errorf("the game has over %d plies", mostPlies)
	case null:
		next, err = g.position.Pass()
	default:
		if move, err = g.position.ParseMove(text); err == nil {
			next = g.position.After(move)
		}
	}
	if err == nil {
		g.Moves, g.position = append(g.Moves, move), next
	}
	return err
}

func (g *reading) fail(line int, err error) {
	if err != nil && g.Err == nil {
		g.Err = fmt.Errorf("game %d, move %d, line %d: %w", g.Number, g.position.FullMoves(), line, err)
	}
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
