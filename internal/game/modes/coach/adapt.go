package coach

import (
	"fmt"
	"math"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine/adaptive"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// decisivePawns is the lead in material at which a game that is given up counts as decided. People who are losing
// more often start again than resign.
const decisivePawns = 5

var lossScores = [2]string{physical.White: game.BlackWins, physical.Black: game.WhiteWins}

// Adaptation is the adaptive level's strength for the next game.
type Adaptation struct{ Strength float64 }

func (a Adaptation) String() string {
	return fmt.Sprintf("The adaptive level is now %.1f.", a.Strength)
}

// SetAdaptive has the level follow the person's results from now on, until a fixed one is chosen.
func SetAdaptive(games *game.Manager) error {
	return games.Do(func(t *game.Table) error {
		t.Game.Adaptive = true
		t.Save()
		return nil
	})
}

// adapt counts a game that has just ended or been left, and gives a new one its strength.
func (m *Mode) adapt(t *game.Table, was *game.Game) {
	g := &t.Game
	if g.Number != was.Number {
		m.strength = 0
		if playedOn := was.Moves != nil && g.Moves.Extends(was.Moves); !playedOn {
			m.countResult(t, was)
		}
	}
	switch {
	case !g.Adaptive:
		m.strength = 0
	case g.Result.Over():
		if g.Number != was.Number || g.Result != was.Result {
			m.countResult(t, g)
		}
	case m.strength == 0:
		level, err := adaptive.Load(t.Home)
		if err != nil {
			level = adaptive.First()
			t.Publish(game.Event{Kind: game.EngineFailed, Err: err})
		}
		m.strength = level.Strength
		if nearest := int(math.Round(m.strength)); nearest != g.Level {
			g.Level = nearest
			t.Save()
			t.Publish(game.Event{Kind: game.LevelSet})
		}
	}
}

// countResult moves the adaptive level, once for each game, however often its end is taken back.
func (m *Mode) countResult(t *game.Table, g *game.Game) {
	points, counts := pointsOfPerson(g)
	if !counts {
		return
	}
	level, err := adaptive.Load(t.Home)
	if err == nil {
		began := g.Key.Began.Truncate(time.Second) // as a kept game has it
		if level.LastGame.Equal(began) {
			return
		}
		level = level.After(points)
		level.LastGame = began
		err = adaptive.Save(t.Home, level)
	}
	if err != nil {
		t.Publish(game.Event{Kind: game.EngineFailed, Err: fmt.Errorf("the adaptive level is not saved: %w", err)})
		return
	}
	t.Publish(game.Event{Kind: Adapted, News: Adaptation{level.Strength}})
}

// pointsOfPerson returns false unless a person has played the adaptive level from the start position to a decision.
func pointsOfPerson(g *game.Game) (points float64, counts bool) {
	if !g.Adaptive || g.Moves.Ply() < 2 || !g.Moves.At(0).Position().Same(rules.Start()) {
		return 0, false
	}
	side, _ := g.Person()
	if !g.Players[side].IsPerson() || g.Players[side.Other()] != player.Engine {
		return 0, false
	}
	switch lead := g.Moves.Position().Lead(side); {
	case g.Result.Score == game.Draw:
		return 0.5, true
	case g.Result.Score == lossScores[side], !g.Result.Over() && lead <= -decisivePawns:
		return 0, true
	default:
		return 1, g.Result.Over() || lead >= decisivePawns
	}
}
