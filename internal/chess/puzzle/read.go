package puzzle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/textfile"
)

const (
	maxLineBytes = 64 << 10
	// maxBadAtStart is how many rows may be bad, with none good, before a file is taken for one of another kind.
	maxBadAtStart = 1000
	// maxWindowBytes bounds the memory that unpacking takes. Every level of zstd up to 19 needs 8 MB at most.
	maxWindowBytes = 32 << 20
)

var (
	// Files packed by pzstd open with a skippable frame, which has the second of these marks.
	zstdMarks = []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}
	// otherPacking matches the start of a zip, as workbooks are, of bzip2, as Lichess's file once was, and of gzip.
	otherPacking = regexp.MustCompile(`^(?:PK\x03\x04|BZh\d|\x1f)`)
	pgnTag       = regexp.MustCompile(`(?:^|[\r\n])\s*\[\s*\w+\s*["“]`)
)

// Tally counts what a file held.
type Tally struct {
	Good, Bad int
	FirstBad  string // where the first bad row or game is, and what is wrong with it
}

// reading is one pass over a file.
type reading struct {
	Tally
	keep func(Puzzle) error
}

// Read calls keep with each puzzle of Lichess's CSV, a PGN or an EPD, plain or packed by zstd. It holds one puzzle at a
// time. A bad one is counted and passed over, but a file with no good one is an error.
func Read(source io.Reader, keep func(Puzzle) error) (Tally, error) {
	packed := bufio.NewReader(source)
	source = packed
	switch head, _ := packed.Peek(4); {
	case slices.Contains(zstdMarks, string(head)):
		unpacked, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
		if err != nil {
			return Tally{}, err
		}
		defer unpacked.Close()
		source = unpacked
	case otherPacking.Match(head):
		return Tally{}, errors.New("it is a workbook, or is not packed by zstd: save it as CSV, or unpack it")
	}
	text := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxLineBytes)
	r := reading{keep: keep}
	read := r.readLines
	if head, _ := text.Peek(maxLineBytes); pgnTag.Match(head) {
		read = r.readGames
	}
	switch err := read(text); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.Tally, errors.New("it is cut short: download it again")
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return r.Tally, errors.New("it would take too much memory to read as it is packed: unpack it with zstd -d")
	case err != nil:
		return r.Tally, err
	case r.Good == 0 && r.Bad == 0:
		return r.Tally, errors.New("it holds no puzzles")
	case r.Good == 0:
		return r.Tally, errors.New("it holds no puzzles: " + r.FirstBad)
	}
	return r.Tally, nil
}

func (r *reading) hopeless() bool { return r.Good == 0 && r.Bad >= maxBadAtStart }

// take counts a puzzle or its defect. The unit and the number say where it is, as in "line 7".
func (r *reading) take(p Puzzle, defect error, unit string, number int) error {
	if defect != nil {
		if r.Bad++; r.Bad == 1 {
			r.FirstBad = textfile.Excerpt(fmt.Sprintf("%s %d: %v", unit, number, defect), 200)
		}
		return nil
	}
	r.Good++
	if p.ID = strings.Join(strings.Fields(textfile.Excerpt(p.ID, 40)), "_"); p.ID == "" {
		p.ID = fmt.Sprint(r.Good)
	}
	return r.keep(p)
}

// readLines reads a table or an EPD. Each line stands alone, so that a stray quote costs one row and not all after it.
func (r *reading) readLines(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, maxLineBytes), 2*maxLineBytes)
	lines.Split(splitLines)
	var t table
	for number := 1; lines.Scan() && !r.hopeless(); number++ {
		line := lines.Text()
		var p Puzzle
		var defect error
		switch {
		case strings.Trim(line, " \t,;|\"\x1a") == "", line[0] == '#' && !t.known():
			continue
		case t.readHeader(line):
			if r.Good == 0 {
				r.Tally = Tally{} // what stood above the header was a title
			}
			continue
		case !t.known() && epdOperation.MatchString(line):
			p, defect = parseEPD(line)
		default:
			p, defect = t.parseRow(line)
		}
		if err := r.take(p, defect, "line", number); err != nil {
			return err
		}
	}
	return lines.Err()
}

// splitLines ends a line at LF, CRLF or CR. One past the limit comes in parts, which are bad rows.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case end >= 0 && (data[end] == '\n' || end+1 < len(data) || atEOF):
		return end + 1, data[:end], nil
	case len(data) > maxLineBytes, atEOF && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}

// parse fills in the position and the moves, and checks the whole puzzle.
func (p *Puzzle) parse(fen, line, also string) (err error) {
	if p.Start, err = rules.ParseFEN(fen); err != nil {
		return err
	}
	position, first := p.Start, p.Start
	for word := range strings.FieldsSeq(line) {
		m, err := position.ParseMove(word)
		if err != nil {
			return err
		}
		if p.Line, position = append(p.Line, m), position.After(m); len(p.Line) == p.leadPlies() {
			first = position
		}
	}
	for word := range strings.FieldsSeq(also) {
		m, err := first.ParseMove(word)
		if err != nil {
			return err
		}
		p.Also = append(p.Also, m)
	}
	return p.checkShape()
}

// parseThemes reads words that are set apart by anything else.
func parseThemes(text string) []string {
	const maxThemes, maxThemeBytes = 20, 40
	var themes []string
	for theme := range strings.FieldsFuncSeq(textfile.Printable(text), func(r rune) bool { return strings.ContainsRune(` ,;|"'[]`, r) }) {
		if len(themes) < maxThemes && len(theme) <= maxThemeBytes {
			themes = append(themes, theme)
		}
	}
	return themes
}
