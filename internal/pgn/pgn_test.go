package pgn_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"lodestone/internal/pgn"
	"lodestone/internal/rules"
)

// read returns each game's moves, or its defect.
func read(t *testing.T, text string) (games []string) {
	t.Helper()
	for reader := pgn.NewReader(strings.NewReader(text)); ; {
		game, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return games
		}
		require.NoError(t, err)
		if games = append(games, game.UCI()); game.Err != nil {
			games[len(games)-1] = game.Err.Error()
		}
	}
}

func TestSpellings(t *testing.T) {
	const opening, promotion = "e2e4 e7e5 g1f3", `[FEN "8/4P3/8/8/8/8/k7/4K2R w K - 0 1"] `
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[White \"Réti\"]\r\n1. e4 e5 2. ♘f3 *")
	require.NoError(t, err)
	for _, c := range [][2]string{
		{"1.e4 e5 2.Nf3", opening},
		{"e4, e5, Nf3 ½-½", opening},
		{"1. e2-e4 1... e7-e5 2. Ng1-f3 1–0", opening},
		{"1 e4!? $14 1. ... e5 +/= 2.Nf3$1 N*", opening},
		{"[White \"R\xe9ti \"the\" \\\"]one\"]\r\r1. e4 ; d4 {\r% d5\re5 {; (} 2. Nf3\r", opening},
		{"{intro} 1. e4 (1. d4 d5 (1... f5 {)} 1-0) 2. c4) e5(c5) 2. Nf3 * {the end}", opening},
		{"1. e4 {as in\n[Event \"x\"]\n} e5 2. Nf3", opening},
		{wide, opening},
		{promotion + "1. e8Q Kb2 2. 0-0", "e7e8q a2b2 e1g1"},
		{promotion + "1. e8(N) Kb2", "e7e8n a2b2"},
		{"1. e4 a6 2. e5 d5 3. exd6 e.p. Z0 4. -- cxd6", "e2e4 a7a6 e4e5 d7d5 e5d6 0000 0000 c7d6"},
	} {
		assert.Equal(t, []string{c[1]}, read(t, c[0]), c[0])
	}
}

func TestGamesWithoutTagsOrResults(t *testing.T) {
	text := "1. e4 e5\n1. d4 d5 0-1 1. c4\n[Event \"empty\"]\n\n[Event \"last\"]\n1. f4"
	assert.Equal(t, []string{"e2e4 e7e5", "d2d4 d7d5", "c2c4", "", "f2f4"}, read(t, text))
	assert.Empty(t, read(t, " \n{nothing}\n"))
}

func TestABadGameCostsNoOther(t *testing.T) {
	for bad, complaint := range map[string]string{
		"1. e4 e5\n2. Ke3 *":                "game 2, move 2, line 4: illegal move Ke3",
		"1. Nf3 a6 2. d3 a5 3. Nd2 *":       "move 3, line 3: ambiguous move Nd2",
		"[Variant \"Atomic\"] 1. e4 *":      `the variant "Atomic" is not supported`,
		"[FEN \"8/8/8/8/8/8/8/8 w\"] *":     "king",
		"[Site nowhere]\n1. e4 *":           "is not a tag",
		"1. e4 {oops e5 *":                  "a comment is never closed",
		"1. e4 (1. d4 e5 *":                 "a variation is never closed",
		"1. e4 ) e5 *":                      "never opened",
		"1. e4 resigns":                     `"resigns" is not a move`,
		"1. e4 " + strings.Repeat("(", 2e3): "nested over 1000 deep",
		"1. e4 " + strings.Repeat("x", 1e6): "over 255 bytes",
	} {
		games := read(t, "1. d4 *\n[Event \"bad\"]\n"+bad+"\n\n[Event \"good\"]\n1. c4 {fine} *")
		require.Len(t, games, 3, complaint)
		assert.Contains(t, games[1], complaint)
		assert.Equal(t, []string{"d2d4", "c2c4"}, []string{games[0], games[2]})
	}
}

func written(game *rules.Game) string {
	text := "[Event \"random\"]\n\n"
	for _, step := range game.Since(0) {
		before := step.At(step.Ply() - 1).Position()
		text += fmt.Sprintf("%s %s { [%%clk 0:01:00] }\n", before.MoveNumber(), before.SAN(step.Last()))
	}
	return text + "*\n\n"
}

func TestRandomGamesSurviveBeingWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		game := rules.RandomGame(random, 200)
		assert.Equal(t, []string{strings.TrimPrefix(game.String(), "startpos moves ")}, read(t, written(game)))
	}
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	const megabytes = 4
	source, sink := io.Pipe()
	go func() {
		defer sink.Close()
		game := "[Event \"x\"]\n1. e4 {" + strings.Repeat("blah ", 4000) + "} e5 *\n"
		for range megabytes * 50 {
			_, _ = io.WriteString(sink, game)
		}
	}()
	reader, games := pgn.NewReader(source), 0
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, err := reader.Next(); err == nil; _, err = reader.Next() {
		games++
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(reader)
	assert.Equal(t, megabytes*50, games)
	assert.Less(t, after.HeapAlloc, before.HeapAlloc+1e6)
}

func FuzzReader(f *testing.F) {
	f.Add("[Event \"x\"]\n[FEN \"4k3/P7/8/8/8/8/8/4K3 w\"]\n1. a8(Q)+ {c} (1. Kd1 ;x\n) Kd7 $1 -- 1-0")
	f.Add("1.e4 e5\n1.d4 {\n[A \"b\"]")
	f.Fuzz(func(t *testing.T, text string) {
		reader := pgn.NewReader(strings.NewReader(text))
		for game, err := reader.Next(); err == nil; game, err = reader.Next() {
			require.LessOrEqual(t, game.Number, len(text))
			position := game.Start
			for _, move := range game.Moves {
				if move == pgn.NullMove {
					position, err = position.Pass()
				} else {
					position, err = position.Play(move)
				}
				require.NoError(t, err)
			}
		}
	})
}
