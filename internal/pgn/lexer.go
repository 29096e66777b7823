package pgn

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const (
	longestWordBytes = 255
	longestTagBytes  = 8 << 10
	lookAheadBytes   = 64 << 10
)

type kind int

const (
	end kind = iota
	tag
	word
	open
	closing
	fault
)

type token struct {
	kind      kind
	text      string // a word, a tag's name, or what is wrong
	value     string // of a tag
	line      int
	lineStart bool
}

// lexer passes over comments of any length, and keeps none of them.
type lexer struct {
	in        *bufio.Reader
	line      int
	lineStart bool
	err       error // of reading
}

func (l *lexer) peek(count int) []byte {
	ahead, err := l.in.Peek(count)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		l.err = err
	}
	return ahead
}

// skip reads past the next byte, and returns it, or false at the end.
func (l *lexer) skip() (byte, bool) {
	c, err := l.in.ReadByte()
	if err != nil && !errors.Is(err, io.EOF) {
		l.err = err
	}
	if c == '\n' {
		l.line++
	}
	l.lineStart = c == '\n' || l.lineStart && c == ' '
	return c, err == nil
}

func (l *lexer) skipLine() {
	for c, ok := l.skip(); ok && c != '\n'; c, ok = l.skip() {
		continue
	}
}

func (l *lexer) next() token {
	for {
		t, ahead := token{line: l.line, lineStart: l.lineStart}, l.peek(1)
		if len(ahead) == 0 {
			return t
		}
		switch c := ahead[0]; {
		case c == ' ', c == '\n', c == ',':
			l.skip()
		case c == ';', c == '%' && l.lineStart:
			l.skipLine()
		case c == '{':
			if !l.skipComment() {
				return t.as(fault, "a comment is never closed")
			}
		case c == '[':
			return l.tag(t)
		case c == '(':
			l.skip()
			return t.as(open, "(")
		case c == ')':
			l.skip()
			return t.as(closing, ")")
		default:
			return l.word(t)
		}
	}
}

func (t token) as(k kind, text string) token {
	t.kind, t.text = k, text
	return t
}

var tagPattern = regexp.MustCompile(`^\[ *([\w+#=:-]+) *"((?:\\.|.)*?)" *\]`)

var tagEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// skipComment gives up at the next game's tags, unless the comment turns out to close soon after them.
func (l *lexer) skipComment() (closed bool) {
	for {
		c, ok := l.skip()
		if !ok || c == '}' {
			return ok
		}
		if c == '\n' && bytes.HasPrefix(l.peek(1), []byte("[")) && tagPattern.Match(l.peek(longestTagBytes)) {
			ahead := l.peek(lookAheadBytes)
			if brace := bytes.IndexAny(ahead, "{}"); brace < 0 || ahead[brace] == '{' {
				return false
			}
		}
	}
}

func (l *lexer) tag(t token) token {
	line, _, _ := bytes.Cut(l.peek(longestTagBytes), []byte("\n"))
	match := tagPattern.FindSubmatch(line)
	if match == nil {
		t.value = fmt.Sprintf("%.40q is not a tag such as [Event \"name\"] of up to %d bytes", line, longestTagBytes)
		l.skipLine()
		return t.as(tag, "")
	}
	t.value = tagEscapes.Replace(string(match[2]))
	t = t.as(tag, string(match[1]))
	for range len(match[0]) {
		l.skip()
	}
	return t
}

var bracketedPromotion = regexp.MustCompile(`[a-h][18]\([QRBN]\)$`)

func (l *lexer) word(t token) token {
	first, _ := l.skip()
	text, tooLong := []byte{first}, false
	for ahead := l.peek(1); len(ahead) > 0; ahead = l.peek(1) {
		count := 1
		if c := ahead[0]; c == '(' && bracketedPromotion.MatchString(string(text)+string(l.peek(3))) {
			count = 3
		} else if strings.IndexByte(" \n,;{[()$*", c) >= 0 {
			break
		}
		for range count {
			c, _ := l.skip()
			if tooLong = len(text) >= longestWordBytes; !tooLong {
				text = append(text, c)
			}
		}
	}
	if tooLong {
		return t.as(fault, fmt.Sprintf("%.20q starts a word of over %d bytes", text, longestWordBytes))
	}
	return t.as(word, string(text))
}
