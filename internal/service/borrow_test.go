package service_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/machine/config"
	"lodestone/internal/service"
)

func TestAHaltThatOnlyLeavesItsMarkStopsABorrower(t *testing.T) {
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	launcher := &gantry.Launcher{Home: t.TempDir(), Config: c, Log: slog.New(slog.DiscardHandler)}
	err = service.Borrow(t.Context(), launcher, func(ctx context.Context) error {
		require.NoError(t, journal.HaltMark(board.JournalPath(launcher.Home, c)).Set())
		select {
		case <-ctx.Done():
		case <-time.After(time.Minute):
		}
		return nil
	})
	require.ErrorIs(t, err, service.ErrHalted)
}
