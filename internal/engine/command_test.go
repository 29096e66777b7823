//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

func TestCommandsAreReadWithNoShell(t *testing.T) {
	home := t.TempDir()
	spaced := filepath.Join(home, "Bob's engine")
	require.NoError(t, os.WriteFile(spaced, nil, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "plain"), nil, 0o700))
	for text, want := range map[string][]string{
		spaced:                               {"Bob's engine"},
		spaced + " --uci":                    {"Bob's engine", "--uci"},
		`"./Bob's engine" "a b" ''`:          {"Bob's engine", "a b", ""},
		`./Bob\'s\ engine -x`:                {"Bob's engine", "-x"},
		`./plain --net="a b" C:\x $HOME; >*`: {"plain", "--net=a b", `C:\x`, "$HOME;", ">*"},
		`"plain --uci"`:                      {"plain", "--uci"},
	} {
		found, err := findCommand(home, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, append([]string{filepath.Base(found.path)}, found.arguments...), text)
	}
}

func TestTheRealCauseIsNamed(t *testing.T) {
	defer func(usual time.Duration) { exitTimeout = usual }(exitTimeout)
	exitTimeout = time.Minute
	home := t.TempDir()
	for name, text := range map[string]string{
		"dies":    "#!/bin/sh\necho 'no \033weights' >&2; exit 3",
		"crashes": "#!/bin/sh\necho banner; echo uciok; read a; read b; echo info string out of memory; kill -KILL $$",
		"foreign": "\x00\x01", "dos": "#!/bin/sh\r\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o700))
	}
	require.NoError(t, os.WriteFile(filepath.Join(home, "just downloaded"), nil, 0o600))
	require.NoError(t, os.Symlink("gone", filepath.Join(home, "link")))
	for command, cause := range map[string]string{
		"./dies":                  "has ended (exit status 3), after saying: no weights",
		"./crashes":               "has ended (signal: killed), after saying: out of memory",
		"./foreign":               "another kind of computer",
		"./dos":                   "interpreter",
		"./just downloaded --uci": "chmod +x",
		"./link":                  "a link to gone",
		home:                      "is a folder",
		"./no such engine":        "no such engine is not an installed program",
		`./dies "oops`:            "never closed",
	} {
		e := Open(home, config.Engine{Command: command})
		line := e.Think(t.Context(), Job{Game: rules.NewGame(rules.Start()), Limits: uci.Limits{Numbers: map[string]int64{"depth": 1}}})
		assert.Contains(t, rules.Start().Moves(), line[0])
		assert.ErrorContains(t, e.Fallback(), cause)
		e.Close()
	}
}
