// Package textfile reads text however an editor saved it.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// NewReader returns the text as UTF-8 with LF line ends, plain spaces and no byte order marks. The source may be
// UTF-16, or UTF-8 and Windows-1252 (which includes Latin-1) in any mixture, as a joined database is.
//
// It waits for the first three bytes. After that a line can be read as soon as it has arrived.
func NewReader(source io.Reader) io.Reader {
	buffered, unmarked := bufio.NewReader(source), transform.Transformer(transform.Nop)
	head, err := buffered.Peek(2)
	if zero := bytes.IndexByte(head, 0); zero >= 0 && head[0] != head[len(head)-1] { // x/text knows UTF-16 only by its mark
		unmarked = utf.UTF16(utf.Endianness(zero == 1), utf.IgnoreBOM).NewDecoder()
	} else if len(head) == 0 {
		return failed{err}
	}
	notUTF8 := runes.Predicate(func(r rune) bool { return r == utf8.RuneError })
	return transform.NewReader(buffered, transform.Chain(
		utf.BOMOverride(unmarked),
		runes.If(notUTF8, windows1252{}, runes.Remove(runes.Predicate(isInvisible))),
		runes.Map(plainSpace),
		&lineEnds{},
	))
}

// failed repeats an error, since a terminal reports the end of its input only once.
type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// windows1252 leaves alone a U+FFFD that the text really holds, which runes.If takes for a byte that is not UTF-8.
type windows1252 struct{ transform.NopResetter }

func (windows1252) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if utf8.Valid(src) {
		return utf.UTF8.NewDecoder().Transform(dst, src, atEOF)
	}
	return charmap.Windows1252.NewDecoder().Transform(dst, src, atEOF)
}

func isInvisible(r rune) bool {
	const byteOrderMark, zeroWidthSpace, dosEndOfFile = '\ufeff', '\u200b', '\x1a'
	return r == byteOrderMark || r == zeroWidthSpace || r == dosEndOfFile
}

func plainSpace(r rune) rune {
	switch {
	case r == '\u2028', r == '\u2029':
		return '\n'
	case r != '\r' && r != '\n' && unicode.IsSpace(r):
		return ' '
	}
	return r
}

// lineEnds turns CRLF and CR into LF, and does not wait to see which of them a CR is.
type lineEnds struct{ last byte }

func (t *lineEnds) Reset() { *t = lineEnds{} }

func (t *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	out := dst[:0]
	for i, c := range src {
		switch {
		case len(out) == len(dst):
			return len(out), i, transform.ErrShortDst
		case c == '\r':
			out = append(out, '\n')
		case c != '\n' || t.last != '\r':
			out = append(out, c)
		}
		t.last = c
	}
	return len(out), len(src), nil
}
