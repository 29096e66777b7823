package sketch

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/motion"
)

func TestCheckNamesWhatTheFirmwareLacks(t *testing.T) {
	for kind, want := range map[string][]string{
		"example": nil,
		"patzer":  {"has no stop", "does not say where the head is", "chooses its own speeds"},
		"polled":  {"does not say where the head is", "computer or the cable fails", "chooses its own speeds"},
	} {
		onBench(t, kind, "", func(t *testing.T, b *bench) {
			findings, err := b.backend.(motion.Checker).Check(b.ctx, b.config)
			require.NoError(t, err)
			require.Len(t, findings, 1+len(want))
			for i, text := range want {
				assert.Contains(t, findings[i+1].Message, text)
			}
			require.NoError(t, b.backend.Close(b.ctx))
			assert.Equal(t, motion.Point{}, b.at())
		})
	}
}

func TestBadOptionsAreNamedBeforeThePortIsOpened(t *testing.T) {
	for want, change := range map[string]map[string]string{
		"wiat is not an option":        {"wiat": "wait", "wait": ""},
		"go needs {x} and {y}":         {"go": "goto {x}"},
		"or else {dx} and {dy}":        {"go": "goto {x} {dy}"},
		"go holds {z}":                 {"go": "goto {x} {y} {z}"},
		"home must be one line":        {"home": "a\nb"},
		"needs wait_reply":             {"wait_reply": ""},
		"answer to wait":               {"wait": ""},
		"when a move has ended":        {"wait": "", "wait_reply": ""},
		"when homing has ended":        {"wait": "", "wait_reply": "", "go_reply": "ok"},
		"that the magnet is off":       {"wait": "", "wait_reply": "", "go_reply": "ok", "home_reply": "ok"},
		"wait_reply matches every":     {"wait_reply": "*"},
		"once each":                    {"wait_reply": "at {x}"},
		"home is missing":              {"home": ""},
		"cannot be 0":                  {"y_unit_mm": "0"},
		`unit_mm is "NaN"`:             {"unit_mm": "NaN"},
		"rounds a place to 4.8 mm":     {"decimals": "1"},
		"decimals is 2.5":              {"decimals": "2.5"},
		"stray_mm is -1":               {"stray_mm": "-1"},
		`line_end is ";"`:              {"line_end": ";"},
		"it must be true or false":     {"coil_timeout": "20"},
		"greeting is not plain text: ": {"greeting": "\xff"},
	} {
		onBench(t, "patzer", want, func(t *testing.T, b *bench) {
			maps.Copy(b.config.Options, change)
			_, err := b.backend.Open(b.ctx, b.config)
			assert.ErrorContains(t, err, want)
			assert.Zero(t, b.opens)
		})
	}
}

func TestAnotherFirmwareIsQuoted(t *testing.T) {
	onBench(t, "example", "", func(t *testing.T, b *bench) {
		b.run = polled
		_, err := b.backend.Open(b.ctx, b.config)
		assert.ErrorContains(t, err, `the controller said "OK"`)
	})
}
