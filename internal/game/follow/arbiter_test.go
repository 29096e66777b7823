package follow

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

func parse(t *testing.T, text string) *rules.Game {
	if !strings.HasPrefix(text, "fen") {
		text = "startpos moves " + text
	}
	g, err := rules.ParseGame(text, nil)
	require.NoError(t, err)
	return g
}

// Each line is a client, what it sends, and after a colon what the board does. "wait" lets some seconds pass, and
// "yield" gives the board to a person.
func TestWhatEachPositionMeans(t *testing.T) {
	for name, script := range map[string]string{
		"two players of one game":   "A e2e4:play|B e2e4:play|B e2e4 e7e5:play|A e2e4 e7e5:play",
		"a long jump":               "A e2e4:play|A e2e4 e7e5 g1f3 b8c6 f1b5 a7a6:jump",
		"a takeback":                "A e2e4 e7e5:play|A e2e4:jump",
		"catching up with the book": "A e2e4 e7e5:play|B e2e4:stay|B e2e4 e7e5:play|wait:stay",
		"not catching up after all": "A e2e4 e7e5:play|B e2e4:stay|wait:jump",
		"a rival is told once":      "A e2e4:play|B d2d4:jump|A e2e4 e7e5:bench|A e2e4 e7e5 g1f3:stay",
		"a person keeps the board":  "A e2e4 e7e5:play|B e2e4:stay|yield|wait:stay|A e2e4 e7e5 g1f3:bench",
		"a FEN for each position":   "A e2e4:play|A fen rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2:play",
	} {
		synctest.Test(t, func(t *testing.T) {
			var a Arbiter
			board, seats := Board{Game: parse(t, ""), AtRest: true}, map[byte]*Seat{'A': a.Join(), 'B': a.Join()}
			for line := range strings.SplitSeq(script, "|") {
				var d Decision
				sent, want, _ := strings.Cut(line, ":")
				switch sent {
				case "yield":
					a.Yield(board.Game)
					board.Game, board.Local = parse(t, "c2c4"), true
					continue
				case "wait":
					time.Sleep(catchUpTime)
					d, _ = a.Tick(board)
				default:
					d = a.Follow(seats[sent[0]], parse(t, sent[2:]), board)
				}
				assert.Equal(t, want, [...]string{Stay: "stay", Bench: "bench", Play: "play", Jump: "jump"}[d.Action], "%s: %s", name, sent)
				if d.Game != nil {
					board.Game = d.Game
				}
			}
		})
	}
}

func TestReachFindsAtMostTwoMoves(t *testing.T) {
	played := parse(t, "e2e4 e7e5 g1f3")
	assert.Equal(t, played.String(), Reach(played.At(1), played.Position().Placement()).String())
	assert.Nil(t, Reach(played.At(0), played.Position().Placement()))
}
