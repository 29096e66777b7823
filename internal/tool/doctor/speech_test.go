package doctor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
	"lodestone/internal/tool/doctor"
	"lodestone/plugins/motion"
)

func TestSpeechIsTriedAndItsLackIsAWarning(t *testing.T) {
	tee, err := exec.LookPath("tee")
	if err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	only := func(settings config.Announce) motion.Finding {
		findings := doctor.Speech(t.Context(), settings)
		require.Len(t, findings, 1)
		return findings[0]
	}
	assert.Empty(t, doctor.Speech(t.Context(), config.Announce{Speak: config.SpeakOff}))

	none := only(config.Announce{Speak: config.SpeakAll})
	assert.Equal(t, motion.Warning, none.Severity)
	assert.Contains(t, none.Fix, "install espeak-ng")

	said := filepath.Join(dir, "said")
	assert.Equal(t, motion.Fine, only(config.Announce{Speak: config.SpeakAll, Voice: []string{tee, said}}).Severity)
	text, err := os.ReadFile(said)
	require.NoError(t, err)
	assert.Equal(t, "This is Lodestone. Knight f3, check.\n", string(text))

	assert.Contains(t, only(config.Announce{Speak: config.SpeakAll, Voice: []string{tee, dir}}).Message, "the voice has failed")
	assert.Equal(t, motion.Problem, only(config.Announce{Speak: config.SpeakAll, Voice: []string{"missing"}}).Severity)
	assert.Equal(t, motion.Problem, only(config.Announce{Speak: config.SpeakOff, Program: []string{said}}).Severity)
}
