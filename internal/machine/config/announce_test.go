package config_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func TestAnnounce(t *testing.T) {
	dir := t.TempDir()
	preset, _ := config.PresetText("lanes")
	parse := func(tables string) (*config.Config, error) {
		return config.Parse([]byte(string(preset)+"\n"+tables), filepath.Join(dir, "machine.toml"))
	}
	const sensors = "[sensors]\nname = \"lines\"\nport = \"/dev/ttyUSB1\"\n"
	for tables, want := range map[string]config.Announce{
		"":                                     {Speak: config.SpeakOff},
		"[sensors]\nname = \"sim\"":            {Speak: config.SpeakOff},
		sensors:                                {Speak: config.SpeakAll},
		sensors + "[announce]\nspeak = 'off'":  {Speak: config.SpeakOff, Chosen: true},
		"[announce]\nspeak = 'alerts'":         {Speak: config.SpeakAlerts, Chosen: true},
		"[announce]\nvoice = ['flite']":        {Speak: config.SpeakAll, Chosen: true, Voice: []string{"flite"}},
		"[announce]\nprogram = ['./led', '1']": {Speak: config.SpeakOff, Program: []string{filepath.Join(dir, "led"), "1"}},
	} {
		c, err := parse(tables)
		require.NoError(t, err, tables)
		assert.Equal(t, want, c.Announce, tables)
	}
	for line, want := range map[string]string{
		"speak = true":        `announce.speak is true: it must be "all", "alerts" or "off"`,
		"program = './led 1'": "announce.program is the text \"./led 1\": it must be a program and its arguments",
		"voice = []":          "announce.voice is []",
	} {
		_, err := parse("[announce]\n" + line)
		assert.ErrorContains(t, err, want)
	}
}
