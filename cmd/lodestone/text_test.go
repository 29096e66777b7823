package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTypingGoesOnAfterALineThatIsTooLong(t *testing.T) {
	assert.Equal(t, "e4", <-typedLines(strings.NewReader(strings.Repeat("x", 2*queryLineBytes)+"\ne4\n")))
}
