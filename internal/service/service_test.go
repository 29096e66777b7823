package service_test

import (
	"encoding/json"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/service"
)

func TestAnotherVersionIsToldSoButMayHalt(t *testing.T) {
	s, err := service.Open(t.Context(), service.Options{Home: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	defer s.Close()
	conn := s.Pipe()
	defer conn.Close()

	call := func(r service.Request) (reply service.Reply) {
		require.NoError(t, json.NewEncoder(conn).Encode(r))
		require.NoError(t, json.NewDecoder(conn).Decode(&reply))
		return reply
	}
	assert.Contains(t, call(service.Request{ID: 1, Op: service.Hello, Version: service.Version + 1}).Text, "run `lodestone stop` first")
	assert.Contains(t, call(service.Request{ID: 2, Op: action.Resume.Name}).Text, "hello")
	conn, err = service.DialToHalt(s.Home)
	require.NoError(t, err)
	defer conn.Close()
	assert.Empty(t, call(service.Request{ID: 3, Op: service.Halt}).Text)
	status, _ := s.Board.Status()
	assert.Equal(t, board.Halted, status.State)
}
