package game_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
)

// drill is a whole mode: White must play a line from memory.
type drill struct{ local.Mode }

type drillState struct {
	Line  []string
	Slips int
}

type slip struct{ rules.Move }

func (s slip) String() string { return "wrong " + s.Move.String() }

func (drill) Name() string { return "drill" }

func (drill) Policy(t *game.Table) game.Policy {
	p := game.Policy{Unkept: true}
	if t.Game.ToMove() == player.Script {
		p.NoMove = game.ErrTheirTurn
	}
	return p
}

func (d drill) Handle(t *game.Table, request game.Request) error {
	s := game.StateOf[drillState](&t.Game, "drill")
	move, ok := request.(game.Move)
	if !ok || move.String() == s.Line[t.Game.Moves.Ply()] {
		return d.Mode.Handle(t, request)
	}
	s.Slips++
	t.Game.State = s
	t.Save()
	t.Publish(game.Event{Kind: "wrong", News: slip{move.Move}})
	t.PutBack(move)
	return nil
}

func (drill) Tick(t *game.Table, status board.Status) (again time.Time) {
	if t.Game.ToMove() == player.Script && t.Ready(status) {
		move, _ := rules.ParseUCI(game.StateOf[drillState](&t.Game, "drill").Line[t.Game.Moves.Ply()])
		_ = t.Play(game.Move{Move: move})
	}
	return again
}

func (drill) Restore(g *game.Game, saved json.RawMessage) error {
	var s drillState
	err := json.Unmarshal(saved, &s)
	g.State = s
	return err
}

func TestANewModeJudgesPutsBackRepliesAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
		b.modes = append(slices.Clip(b.modes), func(*game.Manager) game.Mode { return drill{} })
		b.restart()
		heard := b.games.Subscribe()
		setup := players(player.Hand, player.Script)
		setup.Mode, setup.State = "drill", drillState{Line: []string{"e2e4", "e7e5", "g1f3"}}
		require.NoError(t, b.games.Do(func(t *game.Table) error { return t.Begin(rules.NewGame(rules.Start()), setup, nil) }))
		time.Sleep(time.Minute)
		b.carry("d2", "d4")
		assert.Equal(t, 1, b.requireShows(""), "the gantry has put it back")
		assert.Contains(t, lines(b, heard), "wrong d2d4")

		b.restart()
		time.Sleep(time.Minute)
		b.carry("e2", "e4")
		b.requireShows("e2e4 e7e5")
		assert.Equal(t, 1, game.StateOf[drillState](new(b.status().Game), "drill").Slips)
		assert.Empty(t, b.kept())
	})
}

func lines(b *table, s *game.Session) (said []string) {
	for _, e := range s.Events() {
		text, _ := words.Commands(b.machine).Event(e)
		said = append(said, text)
	}
	return said
}

func TestASubscriberHearsGameAfterGame(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		subscriber := b.games.Subscribe()
		setup := timed(twoPeople, 2*time.Minute, 0)
		setup.Level = 3
		b.start("startpos", setup)
		b.enter("e4 f5")
		require.Error(t, b.games.Enter(t.Context(), "Ke3"))
		b.enter("Qh5")
		time.Sleep(time.Hour)
		b.start("startpos", setup)
		b.rest()
		b.join().playOut(foolsMate)
		var heard []string
		for _, e := range subscriber.Events() {
			switch e.Kind {
			case game.BoardDid, game.Replaced, coach.OpeningNamed:
			case game.Moved:
				heard = append(heard, e.Step.Last().String()+map[bool]string{true: "+"}[e.Step.Position().InCheck()])
			case game.TimeShort:
				heard = append(heard, fmt.Sprint(e.Side, " ", e.Left[e.Side]))
			default:
				heard = append(heard, string(e.Kind)+e.Result.Score)
			}
		}
		assert.Equal(t, []string{
			"began", "level", "e2e4", "f7f5", "rejected", "d1h5+", "black 1m0s", "black 10s", "result1-0",
			"began", "began", "skipped", "f2f3", "e7e5", "g2g4", "d8h4+", "result0-1",
		}, heard)
	})
}
