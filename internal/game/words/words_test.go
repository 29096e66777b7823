package words

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
)

func TestEachResultHasItsHeading(t *testing.T) {
	for want, result := range map[string]game.Result{
		"":                                  {},
		"Checkmate: white wins":             {Score: game.WhiteWins, Reason: game.Reason(rules.Checkmate.String())},
		"Drawn: neither side can ever mate": {Score: game.Draw, Reason: game.Reason(rules.DeadPosition.String())},
		"Out of time: black wins":           {Score: game.BlackWins, Reason: game.FlagFall},
		"White resigns: black wins":         {Score: game.BlackWins, Reason: game.Resignation},
		"Drawn by agreement":                {Score: game.Draw, Reason: game.Agreement},
		"White wins":                        {Score: game.WhiteWins, Reason: game.Reported},
		"The game was aborted":              {Score: game.NoScore, Reason: remote.Aborted},
	} {
		assert.Equal(t, want, Result(result))
	}
}

func TestAMagnetThatMayBeOnComesFirstInEveryFault(t *testing.T) {
	for _, kind := range []board.FaultKind{"", board.Halt, board.BackendFailed, board.Crashed, board.UnknownLayout, board.Closed} {
		assert.Regexp(t, "^"+MagnetWarning, Page(nil).Fault(board.Fault{Kind: kind, Halted: true, MagnetOn: true}))
	}
	assert.Empty(t, Page(nil).Fault(board.Fault{}))
}

func TestAnInstructionNamesTheReadersOwnControls(t *testing.T) {
	halted := fmt.Errorf("wrapped: %w", board.Fault{Number: 1, Kind: board.Halt, Halted: true})
	assert.Contains(t, Commands(nil).Error(halted), "`lodestone resume`")
	assert.Contains(t, Page(nil).Error(halted), "press Resume")
	assert.Contains(t, Page(nil).Error(remote.ErrOnline), "press Leave")
}

func TestWhatACommandPrintsOfAnEvent(t *testing.T) {
	step, err := rules.ParseGame("startpos moves e2e4", nil)
	require.NoError(t, err)
	playing := remote.Online{Mode: remote.Played, Link: api.Connected}
	offered := playing
	offered.Draw[1] = true
	for _, c := range []struct {
		event game.Event
		text  string
		wrong bool
	}{
		{game.Event{Kind: game.Moved, Step: step}, "move e2e4", false},
		{game.Event{Kind: game.Replaced}, game.ErrTaken.Error(), true},
		{game.Event{Kind: game.TimeShort}, "", false},
		{game.Event{Kind: "a mode's own", News: time.Second}, "1s", false},
		{game.Event{Kind: remote.OnlineNews, News: remote.Change{Was: playing, Now: offered}}, "your opponent offers a draw", false},
		{game.Event{Kind: remote.OnlineNews, News: remote.Change{Was: offered, Now: offered}}, "", false},
	} {
		text, wrong := Commands(nil).Event(c.event)
		assert.Equal(t, []any{c.text, c.wrong}, []any{text, wrong})
	}
}
