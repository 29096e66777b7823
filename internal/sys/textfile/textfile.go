// Package textfile reads text however an editor saved it.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns the text as UTF-8 with LF line ends, plain spaces and no byte order marks. The source may be
// UTF-8, UTF-16 or Windows-1252 (which includes Latin-1), with LF, CRLF or CR line ends, and of any length.
//
// It waits for the first three bytes. After that a line can be read as soon as it has arrived.
func NewReader(source io.Reader) io.Reader {
	buffered := bufio.NewReader(source)
	head, err := buffered.Peek(2)
	if len(head) == 0 {
		return failed{err} // a terminal reports the end of its input only once
	}
	var unmarked transform.Transformer = transform.Nop
	if zero := bytes.IndexByte(head, 0); zero >= 0 && head[0] != head[len(head)-1] { // the libraries know UTF-16 only by its mark
		unmarked = utf.UTF16(utf.Endianness(zero == 1), utf.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(transform.NewReader(buffered, utf.BOMOverride(unmarked)), &tidier{})
}

type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// maxPiece is less than the 1,024 bytes that the library looks at. Given a whole file, it would miss a later accent.
const maxPiece = 1000

// tidier has the library decode a line at a time, because databases are often joined from files in different encodings.
type tidier struct{ afterCR bool }

func (t *tidier) Reset() { t.afterCR = false }

func (t *tidier) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	out := dst[:0]
	for read < len(src) {
		if len(dst)-len(out) < 3*maxPiece {
			return len(out), read, transform.ErrShortDst
		}
		if c := src[read]; c < utf8.RuneSelf {
			out, read = t.appendPlain(out, rune(c)), read+1
			continue
		}
		piece, whole := restOfLine(src[read:])
		if !whole && !atEOF {
			return len(out), read, transform.ErrShortSrc
		}
		encoding, _, _ := charset.DetermineEncoding(append(slices.Clip(piece), '\n'), "")
		text, _ := encoding.NewDecoder().Bytes(piece) // what cannot be decoded is replaced
		for _, r := range string(text) {
			out = t.appendPlain(out, r)
		}
		read += len(piece)
	}
	return len(out), read, nil
}

// restOfLine stops early in a long line, between two characters, and before markup, where the library would obey a
// <meta charset>. It reports whether the text reaches that far.
func restOfLine(text []byte) (piece []byte, whole bool) {
	end := min(len(text), maxPiece)
	if i := bytes.IndexAny(text[:end], "\r\n<"); i >= 0 {
		return text[:i], true
	}
	for end < len(text) && end > maxPiece-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], end < len(text)
}

func (t *tidier) appendPlain(out []byte, r rune) []byte {
	const byteOrderMark, zeroWidthSpace, dosEndOfFile = '\ufeff', '\u200b', '\x1a'
	afterCR := t.afterCR
	t.afterCR = r == '\r'
	switch {
	case r > ' ' && r < utf8.RuneSelf:
	case r == '\n' && afterCR, r == byteOrderMark, r == zeroWidthSpace, r == dosEndOfFile:
		return out
	case r == '\n', r == '\r', r == '\u2028', r == '\u2029':
		r = '\n'
	case unicode.IsSpace(r):
		r = ' '
	}
	return utf8.AppendRune(out, r)
}
