package pgn

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

const (
	lineWidth          = 79
	maxValueCharacters = 255
)

// Tag is a name and its value.
type Tag struct{ Name, Value string }

// roster is the seven tags that every game starts with, and their values when unknown.
var roster = []Tag{
	{"Event", "?"}, {"Site", "?"}, {"Date", "????.??.??"}, {"Round", "?"}, {"White", "?"}, {"Black", "?"}, {"Result", "*"},
}

var (
	tagName     = regexp.MustCompile(`^\w{1,255}$`)
	commentWord = regexp.MustCompile(`\[%[^\]]*\]|\S+`)
	escapeIn    = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// Annotation is what is said of one move. Any part may be empty.
type Annotation struct {
	Glyph     int // as in $2
	Comment   string
	Variation []rules.Move // legal moves, the first of them in place of the one played
}

// Write writes a game in the export format, with a blank line after it. The result is "1-0", "0-1", "1/2-1/2", or "*"
// or nothing for a game that goes on. The tags Result, SetUp and FEN come from the game, whatever is given. Any
// annotations are of its first moves.
func Write(w io.Writer, tags []Tag, game *rules.Game, result string, annotations ...Annotation) error {
	result = cmp.Or(result, "*")
	if !slices.Contains([]string{"1-0", "0-1", "1/2-1/2", "*"}, result) {
		return fmt.Errorf("%.20q is not a result", result)
	}
	var text strings.Builder
	for _, tag := range allTags(tags, game.At(0).Position(), result) {
		if !tagName.MatchString(tag.Name) {
			return fmt.Errorf("%.40q is not a tag's name", tag.Name)
		}
		fmt.Fprintf(&text, "[%s \"%s\"]\n", tag.Name, escapeIn.Replace(textfile.Excerpt(tag.Value, maxValueCharacters)))
	}
	_, err := fmt.Fprintf(w, "%s\n%s\n\n", &text, wrap(append(moveTexts(game, annotations), result)))
	return err
}

func allTags(given []Tag, start rules.Position, result string) []Tag {
	tags := slices.Clone(roster)
	if start != rules.Start() {
		tags = append(tags, Tag{"SetUp", "1"}, Tag{"FEN", start.FEN()})
	}
	for _, tag := range append(slices.Clip(given), Tag{"Result", result}) {
		switch i := slices.IndexFunc(tags, func(t Tag) bool { return strings.EqualFold(t.Name, tag.Name) }); {
		case tag.Value == "", strings.EqualFold(tag.Name, "SetUp"), strings.EqualFold(tag.Name, "FEN"):
		case i >= 0:
			tags[i].Value = tag.Value
		default:
			tags = append(tags, tag)
		}
	}
	return tags
}

func moveTexts(game *rules.Game, annotations []Annotation) (texts []string) {
	before, interrupted := game.At(0).Position(), true
	for i, step := range game.Since(0) {
		texts = append(texts, moveText(before, step.Last(), interrupted))
		interrupted = false
		if i < len(annotations) {
			a := annotations[i]
			texts, interrupted = append(texts, a.texts(before)...), a.Comment != "" || len(a.Variation) > 0
		}
		before = step.Position()
	}
	return texts
}

// moveText numbers White's moves, and Black's too where something has come between.
func moveText(before rules.Position, move rules.Move, interrupted bool) string {
	if interrupted || before.Turn() == physical.White {
		return before.MoveNumber() + " " + before.SAN(move)
	}
	return before.SAN(move)
}

// texts returns the annotation in pieces between which a line may end. A command such as [%clk 0:01:00] is one piece.
func (a Annotation) texts(before rules.Position) (texts []string) {
	if a.Glyph != 0 {
		texts = append(texts, fmt.Sprint("$", a.Glyph))
	}
	if a.Comment != "" {
		comment := strings.ReplaceAll(textfile.Printable(a.Comment), "}", ")")
		texts = slices.Concat(texts, []string{"{"}, commentWord.FindAllString(comment, -1), []string{"}"})
	}
	for i, move := range a.Variation {
		text := moveText(before, move, i == 0)
		if i == 0 {
			text = "(" + text
		}
		if i == len(a.Variation)-1 {
			text += ")"
		}
		texts, before = append(texts, text), before.After(move)
	}
	return texts
}

func wrap(texts []string) string {
	lines := []string{texts[0]}
	for _, text := range texts[1:] {
		if last := &lines[len(lines)-1]; len(*last)+1+len(text) <= lineWidth {
			*last += " " + text
		} else {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}
