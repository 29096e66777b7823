package puzzle_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

const (
	header = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n"
	fen    = "2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1"
	row    = "00042," + fen + ",a7a5 e2e8 c8e8 e1e8,1250,75,90,100,mate mateIn2,https://lichess.org/abcdefgh#1,\n"
	rooks  = "6k1/5ppp/8/8/8/8/8/RR4K1 w - -"
)

func read(text string) (puzzles []puzzle.Puzzle, tally puzzle.Tally, err error) {
	tally, err = puzzle.Read(strings.NewReader(text), func(p puzzle.Puzzle) error {
		puzzles = append(puzzles, p)
		return nil
	})
	return puzzles, tally, err
}

func readOne(t *testing.T, text string) puzzle.Puzzle {
	t.Helper()
	puzzles, tally, err := read(text)
	require.NoError(t, err)
	require.Equal(t, puzzle.Tally{Good: 1}, tally)
	return puzzles[0]
}

func pack(t *testing.T, text string) string {
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	return string(packer.EncodeAll([]byte(text), nil))
}

func TestEveryFormOfLichessFileGivesTheSamePuzzle(t *testing.T) {
	t.Parallel()
	want := readOne(t, header+row)
	text, err := json.Marshal(want)
	require.NoError(t, err)
	require.JSONEq(t, `{"id": "00042", "fen": "`+fen+`", "lead": true, "line": "a7a5 e2e8 c8e8 e1e8", "rating": 1250,
		"themes": ["mate", "mateIn2"]}`, string(text))

	tabs, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(header+row, ",", "\t"))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"no header":       strings.TrimSuffix(row, ",\n"),
		"a daily date":    strings.Replace(header+row, "Tags\n", "Tags,DailyDate\n", 1),
		"packed":          pack(t, header+row),
		"packed by pzstd": "\x50\x2a\x4d\x18\x04\x00\x00\x00\x00\x00\x00\x00" + pack(t, header+row),
		"a mark and CRLF": "\ufeff" + strings.ReplaceAll(header+row, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(header+row, "\n", "\r"),
		"semicolons":      "sep=;\n" + strings.ReplaceAll(header+row, ",", ";") + ";;;;\n",
		"UTF-16 and tabs": tabs,
		"a title":         "My puzzles,,\n\n" + header + row + header,
		"numbers":         header + strings.NewReplacer("00042", "42", "1250", `"1,250.00"`).Replace(row),
		"one cell a row":  `"` + strings.ReplaceAll(strings.TrimSpace(header+row), "\n", "\"\n\"") + `"`,
		"an extract":      "themes,Rating,\"Moves\",Puzzle ID,fen\nmate mateIn2,1250,\"a5 Re8+ Rxe8 Rxe8#\",00042," + fen,
		"a bare extract":  "00042," + fen + ",a7a5 e2e8 c8e8 e1e8,1250,mate mateIn2",
		"PGN":             `[PuzzleId "00042"][Rating "1250"][Themes "mate mateIn2"][FEN "` + fen + `"] 1... a5 2. Re8+ Rxe8 3. Rxe8# *`,
	} {
		assert.Equal(t, want, readOne(t, text), name)
	}
	var back puzzle.Puzzle
	require.NoError(t, json.Unmarshal(text, &back))
	assert.Equal(t, want, back)
}

func TestABadRowIsCountedAndCostsNoOther(t *testing.T) {
	t.Parallel()
	for cause, bad := range map[string]string{
		"e2d8":              strings.Replace(row, "e2e8", "e2d8", 1),
		"the opponent's":    strings.Replace(row, " e1e8", "", 1),
		"bad FEN":           strings.Replace(row, "3k1", "5", 1),
		`the rating "hard"`: strings.Replace(row, "1250", "hard", 1),
		"cut short":         strings.Replace(row, ",", `,"`, 1),
	} {
		puzzles, tally, err := read(header + row + bad + row)
		require.NoError(t, err)
		assert.Len(t, puzzles, 2)
		assert.Equal(t, 1, tally.Bad)
		assert.Contains(t, tally.FirstBad, "line 3: ")
		assert.Contains(t, tally.FirstBad, cause)
	}
	puzzles, _, err := read(strings.Replace(row, "1250", "n/a", 1) + row)
	require.NoError(t, err)
	assert.Equal(t, []puzzle.Puzzle{readOne(t, row)}, puzzles, "with no header, a bad first row must not decide the columns")
	puzzles, _, err = read(header + row + strings.Repeat("x", 1<<20) + "\n" + row)
	require.NoError(t, err)
	assert.Len(t, puzzles, 2)
}

func TestAFileOfAnotherKindIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	packed := pack(t, header+strings.Repeat(row, 100))
	for text, cause := range map[string]string{
		"":                           "holds no puzzles",
		"PK\x03\x04":                 "save it as CSV",
		"BZh91AY":                    "unpack it",
		"\x1f\x8b\x08\x00":           "unpack it",
		rooks + "\n":                 "no solution",
		rooks + " am Ra2;":           "no solution",
		"[Event \"?\"]\n1. e4 e5 *":  "needs a FEN tag",
		packed[:len(packed)-9]:       "cut short",
		"name,age\nAda,36\nBo,4\n\n": "line 1: it is not a row",
	} {
		_, _, err := read(text)
		assert.ErrorContains(t, err, cause)
	}
	_, err := puzzle.Read(endless{}, nil)
	assert.ErrorContains(t, err, "holds no puzzles")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("y\n"), len(p))), nil
}

func TestTheSolverOfAPGNOrAnEPD(t *testing.T) {
	t.Parallel()
	after := "2r3k1/5ppp/8/p7/8/8/4RPPP/4R1K1 w - -"
	for text, want := range map[string]string{
		`[FEN "` + after + ` 0 1"] 1. Re8+ Rxe8 2. Rxe8# 1-0`:            "e2e8 c8e8 e1e8",
		`[FEN "` + after + ` 0 1"] 1. Re8+ Rxe8 *`:                       "e2e8",
		`[FEN "` + fen + `"] 1... a5 2. Re8+ Rxe8 3. Rxe8# *`:            "a7a5 e2e8 c8e8 e1e8",
		`[Result "1-0"] [FEN "` + fen + `"] 1... a5 2. Re8+ 1-0`:         "a7a5 e2e8",
		after + ` bm Re8+; id "a; b";`:                                   "e2e8",
		after + ` 0 1 dm 2; pv Re8+ Rxe8 Rxe8#; c0 "bm Re3"; bm Re8+;\n`: "e2e8 c8e8 e1e8",
	} {
		p := readOne(t, text)
		assert.Equal(t, want, rules.UCI(p.Line), text)
		assert.Equal(t, physical.White, p.Solver(), text)
		assert.Empty(t, p.Also)
		assert.NotContains(t, p.ID, " ")
	}
}

func TestJudge(t *testing.T) {
	t.Parallel()
	judge := func(p puzzle.Puzzle, ply int, text string) puzzle.Verdict {
		m, err := p.At(ply).ParseMove(text)
		require.NoError(t, err)
		return p.Judge(ply, m)
	}
	long := readOne(t, row)
	assert.Equal(t, puzzle.Right, judge(long, 1, "Re8"))
	assert.Equal(t, puzzle.Wrong, judge(long, 1, "Re7"))
	assert.Equal(t, puzzle.Solved, judge(long, 3, "Rxe8"))
	assert.Equal(t, puzzle.Solved, judge(readOne(t, rooks+" bm Ra8;"), 0, "Rb8"), "any mate counts")
	assert.Equal(t, puzzle.Solved, judge(readOne(t, rooks+" bm Ra7 Rb7;"), 0, "Rb7"), "so does any move of bm")

	swapped := long.For(physical.Black)
	require.NoError(t, swapped.Check())
	assert.Equal(t, puzzle.Right, judge(swapped, 1, "Re1"))
	assert.Equal(t, long.Key(), swapped.Key())
	swapped.Line = []rules.Move{long.Line[0], long.Line[1]}
	assert.ErrorContains(t, swapped.Check(), "illegal")
}
