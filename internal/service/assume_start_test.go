package service

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func TestAssumeStartTrustsNoClockAcrossABoot(t *testing.T) {
	const day = 24 * time.Hour
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	c.Service.AssumeStart = true
	s := &Service{options: Options{Log: slog.New(slog.DiscardHandler)}}
	s.Home, s.Config = t.TempDir(), c
	saved := filepath.Join(s.Home, "game.json")
	for _, k := range []struct {
		online, rebooted bool
		age              time.Duration
		tidy, ask        bool
	}{
		{online: true, age: time.Minute},
		{online: true, age: day, tidy: true},
		{online: true, age: -400 * day, ask: true},
		{online: true, rebooted: true, age: time.Minute, ask: true},
		{online: true, rebooted: true, age: day, ask: true},
		{rebooted: true, age: -400 * day, tidy: true},
	} {
		boot, text := thisBoot(), `{"version": 1, "moves": "startpos moves c2c4", "level": 8}`
		if k.rebooted {
			boot = []byte(`{"version": 1, "id": "an earlier one"}`)
		}
		if k.online {
			text = `{"version": 1, "moves": "startpos moves c2c4", "level": 8, "players": ["page", "lichess"], "lichess": {"id": "abcd1234"}}`
		}
		require.NoError(t, os.WriteFile(s.bootPath(), boot, 0o600))
		require.NoError(t, os.WriteFile(saved, []byte(text), 0o600))
		require.NoError(t, os.Chtimes(saved, time.Time{}, time.Now().Add(-k.age)))
		tidy, ask := s.assumeStart(saved)
		assert.Equal(t, []bool{k.tidy, k.ask}, []bool{tidy, ask}, "%+v", k)
	}
}
