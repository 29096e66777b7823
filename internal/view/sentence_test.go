package view

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPluginsAdviceReachesThePageWithoutBackticks(t *testing.T) {
	assert.Equal(t, "Run “lodestone ports”, then “lodestone doctor --move”.", sentence("run `lodestone ports`, then `lodestone doctor --move`"))
}
