package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

const stockfishGreeting = `id name Stockfish 15.1
option name MultiPV type spin default 1 min 1 max 500
option name Skill Level type spin default 20 min 0 max 20
option name UCI_LimitStrength type check default false
option name UCI_Elo type spin default 1350 min 1350 max 2850
option name Style type combo default Solid var Solid var Very Bold
`

const lc0Greeting = "id name Lc0 v0.32.1\noption name MultiPV type spin default 1 min 1 max 500\n"

// settings reads "name=value,name=value".
func settings(text string) (list []uci.Setting) {
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		list = append(list, uci.Setting{Name: name, Value: value, HasValue: true})
	}
	return list
}

func TestTheOwnersStrengthOutranksALevel(t *testing.T) {
	const lines = "info multipv 1 score cp 900 pv e2e4\ninfo multipv 2 score cp -900 pv a2a3\nbestmove a2a3"
	for options, name := range map[string]string{
		"skill level=3":                       "Stockfish 15.1 (skill level 3)",
		"UCI_LimitStrength=true,UCI_Elo=1400": "Stockfish 15.1 (Elo 1400)",
		"UCI_LimitStrength=true,UCI_Elo=800":  "Stockfish 15.1 (its default Elo)",
		"Skill Level=20":                      "Lodestone level 5",
		"UCI_Elo=1400":                        "Lodestone level 5",
	} {
		withFake(t, &fake{greeting: stockfishGreeting, answer: lines}, config.Engine{Options: settings(options)}, func(p *player) {
			move := p.Think(p.t.Context(), Job{Game: p.game, Level: 5})[0].String()
			assert.Equal(t, name, p.PlayerName(5))
			assert.Equal(t, strings.HasPrefix(name, "Stockfish"), move == "a2a3", options)
		})
	}
}

func TestLc0IsWeakenedByItsTemperature(t *testing.T) {
	f := &fake{greeting: lc0Greeting, answer: "info score cp 20 pv e2e4\nbestmove a2a3"}
	withFake(t, f, config.Engine{}, func(p *player) {
		for _, level := range []int{2, MaxLevel} {
			assert.Equal(t, "[a2a3]", fmt.Sprint(p.Think(p.t.Context(), Job{Game: p.game, Level: level})))
		}
		assert.Equal(t, []string{
			"setoption name Temperature value 1.5", "position startpos", "go nodes 1 movetime 950",
			"setoption name Temperature value 0", "position startpos", "go movetime 950",
		}, f.heard[2:])
	})
}

func TestOptionsAreChecked(t *testing.T) {
	withFake(t, &fake{greeting: stockfishGreeting}, config.Engine{}, func(p *player) {
		description, err := p.Describe(p.t.Context())
		require.NoError(t, err)
		for options, want := range map[string]string{
			"UCI_LimitStrength=true,uci_elo=1350,Style=very bold": "",
			"Skil=3":                               `the engine has no option "Skil"`,
			"UCI_LimitStrength=true,UCI_Elo=800":   "the engine's option UCI_Elo takes a number from 1350 to 2850, not 800, so that is not sent",
			"Skill Level=easy":                     "the engine's option Skill Level takes a number from 0 to 20, not easy, so that is not sent",
			"UCI_LimitStrength=1":                  "the engine's option UCI_LimitStrength takes true or false, not 1, so that is not sent",
			"Style=Wild":                           "the engine's option Style takes one of Solid, Very Bold, not Wild, so that is not sent",
			"UCI_Elo=1400":                         "UCI_Elo does nothing without UCI_LimitStrength = true",
			"UCI_LimitStrength=true,Skill Level=3": "Skill Level does nothing while UCI_LimitStrength is true",
		} {
			assert.Equal(t, "["+want+"]", fmt.Sprint(description.Check(settings(options))))
		}
	})
}

func TestAValueThatTheEngineDoesNotTakeIsNeitherSentNorOffered(t *testing.T) {
	f := &fake{greeting: stockfishGreeting}
	withFake(t, f, config.Engine{Options: settings("UCI_LimitStrength=true,UCI_Elo=800,Style=Wild,Unlisted=1")}, func(p *player) {
		description, err := p.Describe(p.t.Context())
		require.NoError(t, err)
		assert.Equal(t, "type check default true", description.Options[2].Rest)
		assert.Equal(t, "type spin default 1350 min 1350 max 2850", description.Options[3].Rest)

		p.Set(settings("Skill Level=3")[0]) // as a GUI does
		want := []string{
			"uci", "setoption name UCI_LimitStrength value true", "setoption name Unlisted value 1", "setoption name Skill Level value 3", "isready",
		}
		for range 2 { // a second process is told the same
			require.NoError(t, p.Ready(p.t.Context()))
			assert.Equal(t, want, f.heard)
			p.Close()
			f.heard = nil
		}
	})
}

func TestAnAnalystPlaysAtFullStrengthAndTrustsOnlyFinishedDepths(t *testing.T) {
	f := &fake{greeting: stockfishGreeting, answer: "info score mate -2 pv e2e4 e7e5 e4e5\ninfo score cp 5 upperbound pv a2a3\nbestmove a2a3"}
	withFake(t, f, config.Engine{Options: settings("Skill Level=0,Style=Solid")}, func(p *player) {
		analyst := OpenAnalyst(p.home, p.settings)
		defer analyst.Close()
		analysis, err := analyst.Analyse(p.t.Context(), p.game, Effort{Nodes: 100, Time: time.Second})
		require.NoError(t, err)
		assert.Equal(t, "{#-2 [e2e4 e7e5]}", fmt.Sprint(analysis))
		assert.Equal(t, []string{"uci", "setoption name Style value Solid", "isready"}, f.heard[:3])

		lift, err := Ban(p.home)
		require.NoError(t, err)
		defer lift()
		_, err = analyst.Analyse(p.t.Context(), p.game, Effort{Nodes: 100, Time: time.Second})
		assert.ErrorIs(t, err, ErrBanned)
	})
}

func TestAnAnalystPassesOffNoOtherScoreAsItsEngines(t *testing.T) {
	withFake(t, &fake{answer: "bestmove a2a5"}, config.Engine{}, func(p *player) {
		analyst := OpenAnalyst(p.home, p.settings)
		defer analyst.Close()
		_, err := analyst.Analyse(p.t.Context(), p.game, Effort{Nodes: 100, Time: time.Second})
		assert.ErrorContains(t, err, "illegal move")
	})
}

func TestAnAnalystGivesAStarvedSearchLonger(t *testing.T) {
	f := &fake{answer: "info depth 1 score cp 5 pv a2a3\nbestmove a2a3"}
	withFake(t, f, config.Engine{}, func(p *player) {
		analyst := OpenAnalyst(p.home, p.settings)
		defer analyst.Close()
		_, err := analyst.Analyse(p.t.Context(), p.game, Effort{Nodes: 100, Time: time.Second})
		require.NoError(t, err)
		assert.Subset(t, f.heard, []string{"go nodes 100 movetime 940", "go nodes 100 movetime 7940"})
	})
}
