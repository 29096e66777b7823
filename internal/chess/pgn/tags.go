package pgn

import (
	"bufio"
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/textfile"
)

var (
	// tagStart is how a well-formed tag begins.
	tagStart = regexp.MustCompile(`\[ *[\w+#=:-]+ *"`)
	// tagEnds are the ways in which a tag may end, from the best. A quote may be unescaped, or missing.
	tagEnds = []*regexp.Regexp{
		regexp.MustCompile(`^[^"\]\n]*"(?:\\.|.)*?" *\]`),
		regexp.MustCompile(`^\[(?:[^\[\]\n]|\[[^\]\n]*\])*\]`),
		regexp.MustCompile(`^[^\]{]*" *\n? *\]`), // on a later line
		regexp.MustCompile(`^[^"\n]*"[^"\n]*"`),
		regexp.MustCompile(`^[^\n]*`),
	}
	tagParts      = regexp.MustCompile(`(?s)^\[\s*(?:([^"]*?)\s*"|([^\s\]:=]*)[\s:=]*)(.*?)"?\s*\]?$`)
	movetextStart = regexp.MustCompile(`\n *1\.`)
	escapeOut     = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	firstWord     = regexp.MustCompile(`^\[ *([\pL"'_][^\s\]]*)`)
)

// isTag tells a tag from the other uses of a square bracket: [%clk 0:01], [#] and the variation [2. d4].
func isTag(ahead []byte) bool {
	if startsWith(tagStart, ahead) {
		return true
	}
	match := firstWord.FindSubmatch(ahead)
	return match != nil && !rules.IsMoveText(string(match[1]))
}

func startsWith(pattern *regexp.Regexp, text []byte) bool {
	at := pattern.FindIndex(text[:min(len(text), maxWordBytes)])
	return at != nil && at[0] == 0
}

// tag takes whatever is meant as a tag, since few of them bear on the moves. However broken it is, it never takes in
// the next tag or the moves, where a FEN or a game could be lost.
func (l *lexer) tag(t token) token {
	ahead := l.peek(maxTagBytes)
	if len(ahead) == maxTagBytes && !bytes.ContainsAny(ahead, "]\n") {
		l.skipLine()
		return t.as(fault, fmt.Sprintf("a tag is over %d bytes", maxTagBytes))
	}
	if name, value, ok := plainTag(ahead); ok {
		t.value, t.quoted = textfile.Printable(string(value)), true
		t = t.as(tag, canonicalName(string(name)))
		l.skipBytes(len(name) + len(value) + len(`[ ""]`))
		return t
	}
	if at := tagStart.FindIndex(ahead[1:]); at != nil {
		ahead = ahead[:1+at[0]]
	}
	if line, _, _ := bytes.Cut(ahead, []byte("\n")); !bytes.Contains(line, []byte("]")) {
		if at := movetextStart.FindIndex(ahead); at != nil {
			ahead = ahead[:at[0]]
		}
	}
	var text string
	for _, end := range tagEnds {
		if text = string(end.Find(ahead)); text != "" {
			break
		}
	}
	l.skipBytes(len(text))
	parts := tagParts.FindStringSubmatch(text)
	t.value, t.quoted = textfile.Printable(escapeOut.Replace(parts[3])), strings.Contains(text, `"`)
	if !t.quoted {
		t.value = strings.Trim(t.value, " '\u2018\u2019\u201c\u201d\u201e")
	}
	return t.as(tag, canonicalName(parts[1]+parts[2]))
}

// plainTag reads a line that is one tag with nothing odd in it. The patterns would take most of the time of a long list.
func plainTag(ahead []byte) (name, value []byte, ok bool) {
	line, _, _ := bytes.Cut(ahead[1:], []byte("\n"))
	name, value, _ = bytes.Cut(line, []byte(` "`))
	value, ok = bytes.CutSuffix(value, []byte(`"]`))
	return name, value, ok && len(name) > 0 && !bytes.ContainsAny(name, `"[] `) && !bytes.ContainsAny(value, `"[\`)
}

// tagsAfter looks ahead at the tags that follow one, as far as a blank line or the next of its name.
func (l *lexer) tagsAfter(first token) (tags []token) {
	rest := *l
	rest.in = bufio.NewReaderSize(bytes.NewReader(l.peek(maxTagBytes)), maxTagBytes)
	for t := rest.next(); t.kind == tag && !t.standsApart() && t.text != first.text; t = rest.next() {
		tags = append(tags, t)
	}
	return tags
}

// restOfLine stops at a comment or a tag.
func (l *lexer) restOfLine() []byte {
	line := l.peek(maxTagBytes)
	if i := bytes.IndexAny(line, "\n{;["); i >= 0 {
		return line[:i]
	}
	return line
}

func (l *lexer) atPosition() bool {
	line := l.restOfLine()
	return bytes.Count(line, []byte("/")) >= 7 && placement.Match(line)
}

// position takes a FEN on a line of its own for a tag, since passing over it would play the moves from the wrong start.
func (l *lexer) position(t token) token {
	t.value, t.quoted = string(l.restOfLine()), true
	l.skipBytes(len(t.value))
	return t.as(tag, "FEN")
}

// canonicalName gives the tags that we read their usual spelling.
func canonicalName(name string) string {
	name = strings.Trim(textfile.Printable(name), " :=")
	for _, known := range []string{"Event", "Date", "White", "Black", "Result", "FEN", "Variant"} {
		if strings.EqualFold(name, known) {
			return known
		}
	}
	return name
}
