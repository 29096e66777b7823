package service_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/service"
)

func TestAnotherVersionIsToldSoButMayHalt(t *testing.T) {
	s, err := service.Open(t.Context(), service.Options{Home: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	defer s.Close()
	conn := s.Pipe()
	defer conn.Close()

	_, err = conn.Call(t.Context(), service.Request{Op: service.Hello, Version: service.Version + 1, Planner: "fast"})
	require.ErrorContains(t, err, "run `lodestone stop` first")
	_, err = conn.Call(t.Context(), service.Request{Op: service.Resume})
	require.ErrorContains(t, err, "hello")
	_, err = conn.Call(t.Context(), service.Request{Op: service.Halt})
	require.NoError(t, err)
	status, _ := s.Owner.Status()
	assert.True(t, status.Halted)
}
