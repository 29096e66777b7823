package pgn

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"lodestone/internal/chess/rules"
)

const (
	maxVariationDepth = 1000
	maxPlies          = 40_000
	maxTags           = 200
)

// ply is a word of the main line that should be a move.
type ply struct {
	text   string
	line   int
	number int // that comes just before it, or unnumbered
}

func (p ply) hasNumber() bool { return p.number != unnumbered }

// defect is the first thing wrong with a game.
type defect struct {
	line int
	err  error
}

// reading gathers a game's tags and words. It plays no move, so games are told apart in the same way when skimmed.
type reading struct {
	*Game
	plies     []ply // up to any defect
	plyCount  int
	defect    *defect
	firstTag  string
	hasHeader bool // a tag with a quoted value, which a title in brackets is not
	movetext  bool // its tags are over
	numbered  bool // the last word was a move number, or its dots
	number    int  // for the next ply
	due       int  // the number that the next ply should have
	pastFirst bool // a number over 1 has been read
	depth     int
	openedOn  int // the line of the outermost open variation
	concluded bool
}

var (
	firstMove  = regexp.MustCompile(`^1(\.[^.]|\.?$)`)
	moveNumber = regexp.MustCompile(`^\d*[.…]+|^[1-9]\d*$`)
	result     = regexp.MustCompile(`^(\*|0:0|=-=|1/2|½|0\.5|` + resultForms + `)(\.|ff?|FF?)?$`)
	novelties  = []string{"N", "TN", "D", "RR"} // or a diagram, or an editor's remark
	annotation = regexp.MustCompile(`^(\$\d+|e\.?p\.?|)$`)

	pawnToLastRank = regexp.MustCompile(`^[P♙♟]?[a-h]?[27]?[x×:-]?[a-h][18]\(?$`)
)

// leadingMarks stand before a move: "better is", "worse is", "with the idea" and "aimed against".
const leadingMarks = "⌓≥≤<=>∆Δ△∇▽"

// isEmpty reports whether all that was read is the remains of another game, such as a second result.
func (g *reading) isEmpty() bool {
	return !g.hasHeader && g.Tags["FEN"] == "" && g.plyCount == 0 && g.defect == nil
}

// startsAnother finds the end of a game that has no result, and perhaps no moves. The lexer stands just after the token.
func (g *reading) startsAnother(t token, l *lexer) bool {
	switch {
	case t.kind != tag:
		return t.kind == word && g.depth == 0 && firstMove.MatchString(t.text) && g.mayRestartAt(t)
	case g.movetext:
		return t.quoted || t.lineStart
	case len(g.Tags) == 0:
		return false
	case t.standsApart(), t.text == g.firstTag:
		return g.isNamedAgain(append(l.tagsAfter(t), t), t.standsApart())
	}
	return g.isNamedAgain([]token{t}, false)
}

// isNamedAgain reports whether tags repeat what a game has only once: its event, its position or both its players.
func (g *reading) isNamedAgain(tags []token, apart bool) bool {
	again := map[string]bool{}
	for _, t := range tags {
		earlier, repeated := g.Tags[t.text]
		isCopy := t.text == "FEN" && t.value == earlier && !apart // some programs write it twice
		again[t.text] = repeated && !isCopy
	}
	return again["Event"] || again["FEN"] || again["White"] && again["Black"]
}

// noteEnd tells where a game with no result ended, if what follows could have been more of it.
func (g *reading) noteEnd(next token) {
	isPositionList := next.text == "FEN" && len(g.Tags) == 1
	switch {
	case next.kind == word && g.hasHeader:
		g.note(fmt.Sprintf("it has no result, and move 1 on line %d was taken to begin another game", next.line))
	case next.kind == tag && !g.movetext && !next.standsApart() && !isPositionList:
		g.note(fmt.Sprintf("it has no moves, and the tag repeated on line %d was taken to begin another game", next.line))
	}
}

// mayRestartAt reports whether a move numbered 1 is another game's. Where it might be a slip it is left to wrongNumber.
func (g *reading) mayRestartAt(t token) bool {
	switch {
	case t.afterProse:
		return g.plyCount > 0
	case t.lineStart:
		return g.plyCount >= 2 // Black's first move may be numbered like White's
	}
	return g.pastFirst && len(g.Tags) == 0
}

// isDue reports whether a move with this number would be the next. A game from a position may be numbered from 1.
func (g *reading) isDue(number int) bool { return number == g.due || number == 1 && g.plyCount == 0 }

// mayBeResult reports whether a word is the result if nothing follows it. A double forfeit reads like castling.
func (g *reading) mayBeResult(t token) bool {
	if t.kind != word || g.depth > 0 || g.numbered || result.MatchString(t.text) {
		return false
	}
	text := withHyphens(t.text)
	return text == withHyphens(g.Tags["Result"]) || text == "0-0" && g.plyCount == 0 && g.Tags["FEN"] == ""
}

// withHyphens closes a result up, and makes each of its dashes a hyphen.
func withHyphens(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(dashes, r) {
			return '-'
		}
		return r
	}, strings.ReplaceAll(text, " ", ""))
}

func (g *reading) take(t token) {
	switch t.kind {
	case tag:
		if !g.movetext { // where it would be a remark in brackets
			g.fail(t.line, g.takeTag(t))
		}
		return
	case fault:
		g.fail(t.line, errors.New(t.text))
	case open:
		if g.depth++; g.depth == 1 {
			g.openedOn = t.line
		} else if g.depth > maxVariationDepth {
			g.fail(t.line, fmt.Errorf("variations are nested over %d deep", maxVariationDepth))
		}
	case closing:
		if t.text == "]" && !g.movetext { // one too many after a tag
			return
		}
		if g.depth == 0 {
			g.fail(t.line, errors.New("a variation is closed that was never opened"))
		}
		g.depth = max(0, g.depth-1)
	default:
		if g.depth == 0 {
			g.fail(t.line, g.takeWord(t))
		}
	}
	g.movetext = true
}

func (g *reading) takeTag(t token) error {
	if len(g.Tags) == 0 {
		g.firstTag = t.text
	}
	switch earlier, repeated := g.Tags[t.text]; {
	case repeated && earlier != t.value && (t.text == "White" || t.text == "Black"):
		g.note(fmt.Sprintf("%s is named twice, and both tags were taken for one game's", t.text))
	case t.text == "Event" && t.standsApart() && g.Tags["FEN"] != "":
		g.note(fmt.Sprintf("it was taken to start from the position above its tags on line %d", t.line))
	}
	g.hasHeader = g.hasHeader || t.quoted
	if len(g.Tags) < maxTags {
		g.Tags[t.text] = t.value
	}
	switch value := strings.TrimSpace(t.value); {
	case t.text == "FEN" && value != "" && value != "?":
		start, err := rules.ParseSetup(value)
		if err != nil {
			return err
		}
		if note := rules.Note(value); note != "" && start != g.Start {
			g.note(note)
		}
		g.Start, g.due = start, start.FullMoves()
	case t.text == "Variant":
		if !slices.Contains([]string{"", "?", "standard", "normal", "chess", "from position", "fromposition"}, strings.ToLower(value)) {
			return fmt.Errorf("the variant %.40q is not supported", value)
		}
	case placement.MatchString(t.text) || !t.quoted && placement.MatchString(value):
		return errors.New(`a position is given, but not as [FEN "..."]`)
	}
	return nil
}

func (g *reading) takeWord(t token) error {
	if g.concluded = result.MatchString(t.text); g.concluded {
		g.closing = t.text
		return nil
	}
	t.text = strings.TrimLeft(t.text, leadingMarks)
	number := moveNumber.FindString(t.text)
	text := t.text[len(number):]
	if digits := strings.TrimRight(number, ".…"); digits != "" {
		g.number, _ = strconv.Atoi(digits) // one that is too large becomes the largest
		g.due, g.pastFirst = g.number, g.pastFirst || g.number > 1
	}
	g.numbered = g.numbered || number != ""
	text = withoutNovelty(strings.TrimLeft(text, leadingMarks))
	bare := rules.TrimMarks(text)
	isNovelty := !g.numbered && slices.Contains(novelties, bare) // in "2. N f3" it is not
	if !isNull(text) && (isNovelty || annotation.MatchString(bare)) {
		return nil
	}
	if g.plyCount++; g.plyCount > maxPlies {
		return fmt.Errorf("the game has over %d plies", maxPlies)
	}
	if g.defect == nil {
		g.plies = append(g.plies, ply{text: text, line: t.line, number: g.number})
	}
	if blackMoved := (int(g.Start.Turn())+g.plyCount)%2 == 0; blackMoved {
		g.due++
	}
	g.numbered, g.number = false, unnumbered
	return nil
}

// withoutNovelty removes an N that is joined to a move or to its marks, unless it may be a promotion.
func withoutNovelty(text string) string {
	rest, marked := strings.CutSuffix(rules.TrimMarks(text), "N")
	if !marked || rest == "" {
		return text
	}
	move := rules.TrimMarks(strings.TrimSuffix(rest, "T"))
	if move == "" || isMoveInAnyLanguage(move) && !pawnToLastRank.MatchString(move) {
		return move
	}
	return text
}

func isNull(text string) bool {
	text = strings.TrimRightFunc(text, func(r rune) bool { return r == '!' || r == '?' || r >= utf8.RuneSelf })
	return slices.Contains([]string{"--", "Z0", "0000", "@@@@"}, text)
}

func (g *reading) fail(line int, err error) {
	if err != nil && g.defect == nil {
		g.defect = &defect{line, err}
	}
}
