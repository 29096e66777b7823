package doctor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
	"lodestone/internal/tool/doctor"
	"lodestone/plugins/motion"
)

func geometryOf(t *testing.T, preset string, changes ...string) []motion.Finding {
	t.Helper()
	text, _ := config.PresetText(preset)
	c, err := config.Parse([]byte(strings.NewReplacer(changes...).Replace(string(text))), "test.toml")
	require.NoError(t, err)
	return doctor.Geometry(c)
}

func TestGeometryNamesTheTravelThatALagNeedsAndItsFixWorks(t *testing.T) {
	lagging := func(low, high string) []motion.Finding {
		return geometryOf(t, "lanes", "[magnet]", "[magnet]\nlag_mm = 5", "[0.0, 0.0]", low, "[600.0, 400.0]", high)
	}
	findings := lagging("[23, 23]", "[577, 377]")
	require.Len(t, findings, 1)
	assert.Equal(t, motion.Problem, findings[0].Severity)
	assert.Equal(t, "set gantry.min_mm to [20, 20] and gantry.max_mm to [580, 380], if the head can go that far; "+
		"if not, magnet.lag_mm must come down to 2", findings[0].Fix)

	findings = lagging("[20, 20]", "[580, 380]")
	require.Len(t, findings, 1)
	assert.Equal(t, motion.Fine, findings[0].Severity)
}

func TestGeometryNamesAMagnetThatMayNotStayOnLongEnough(t *testing.T) {
	findings := geometryOf(t, "lanes", "grab_ms = 100", "grab_ms = 900\nmax_on_s = 1")
	assert.Equal(t, motion.Problem, findings[0].Severity)
	assert.Contains(t, findings[0].Fix, "magnet.max_on_s")
}

func TestGeometrySaysWhenAPersonWillBeAsked(t *testing.T) {
	findings := geometryOf(t, "bin")
	require.Len(t, findings, 2)
	assert.Equal(t, motion.Fine, max(findings[0].Severity, findings[1].Severity))
	assert.Contains(t, findings[1].Message, "go in a bin")

	findings = geometryOf(t, "bin", "[[bin]]", "", "from_mm", "#", "to_mm", "#")
	require.Len(t, findings, 2)
	assert.Equal(t, motion.Warning, findings[1].Severity)
	assert.Contains(t, findings[1].Message, "up to 30 of the captured pieces")

	findings = geometryOf(t, "bin", "[[bin]]", "[[storage]]\nfirst_mm = [4.0, 18.75]\ncolumns = 1\nrows = 8\npitch_mm = [37.5, 37.5]\ncolour = \"white\"",
		"from_mm", "#", "to_mm", "#")
	assert.Contains(t, findings[1].Message, "up to 22 of the captured pieces")
}

func TestTheSquareAndTheBaseThatAreNamedEndTheNudging(t *testing.T) {
	t.Parallel()
	nudging := func(squareMM, baseMM float64) string {
		text, err := config.Draft{SquareMM: squareMM, BaseMM: baseMM}.Text()
		require.NoError(t, err)
		c, err := config.Parse(text, "test.toml")
		require.NoError(t, err)
		return doctor.Nudging(c.Machine)
	}
	assert.Regexp(t, `^in \d+% of the moves .*; squares of 63 mm, or bases of 23.5 mm, would end that`, nudging(50, 30))
	assert.Contains(t, nudging(63, 30), "no piece")
	assert.Contains(t, nudging(50, 23.5), "no piece")
}
