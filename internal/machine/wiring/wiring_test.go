package wiring

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func TestABadFileIsRefusedByName(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, Save(home, Regular(0)))
	good, err := os.ReadFile(Path(home))
	require.NoError(t, err)
	for want, change := range map[string][2]string{
		"it is version 2":      {"version = 1", "version = 2\nnew = true"},
		"as in version = 1":    {"version = 1", ""},
		"lists 63 squares":     {"63,", ""},
		"from -1 to 63":        {"63,", "64,"},
		"names input 62 twice": {"63,", "62,"},
		"sensors.slots is 0":   {"slots = [", "slots = [64"},
	} {
		require.NoError(t, os.WriteFile(Path(home), []byte(strings.Replace(string(good), change[0], change[1], 1)), 0o600))
		_, err := Load(home, config.Sensors{Name: "lines"})
		assert.ErrorContains(t, err, want)
	}
	_, err = Load(home, config.Sensors{Name: config.Simulator})
	assert.NoError(t, err, "simulated sensors do not read it")
}
