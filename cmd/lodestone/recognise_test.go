package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"lodestone/internal/dev/long"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecogniseReadsALog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	result := u.run(`position startpos
0 ffff00000000ffff
1000 ffff00000000efff
1500 FFFF00001000EFFF
3000 ffff00000000efff
3500 ffff00000000ffff
5000 ffff00001000efff
position startpos moves e2e4
9000 ffff00001000efff
9500 ffef00011000efff
`, "recognise")
	assert.Equal(t, "1600 move e2e4\n4050 takeback\n5100 move e2e4\n12500 illegal e7a5: the black pawn on e7 has no legal move to a5\n", result.stdout)
	for log, want := range map[string]string{
		"5 ffff00000000ffff\n4 ffff00000000ffff\n": "time runs backwards",
		"0 ffff\n":         "is not a reading",
		"e2e4\n":           "expected a position",
		"position fen x\n": "FEN",
	} {
		result := u.run(log, "recognise")
		assert.NotZero(t, result.code)
		assert.Contains(t, result.stderr, want)
	}
}

func TestTheExampleSensorConforms(t *testing.T) {
	long.Only(t)
	t.Parallel()
	u := newUser(t)
	path := filepath.Join(u.dir, "example"+filepath.Ext(binaryPath))
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "../../examples/sensor").CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, u.must("plugin", "test", path), "ok    refuses a second watcher")
	assert.Contains(t, u.run("", "plugin", "test", "lines").stdout, "FAIL  says what it tells, and sends a reading: refused: the machine file has no sensors.port")
}
