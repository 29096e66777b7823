package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lodestone/internal/chess/rules"
)

func TestAMoveMayBeTypedInCapitals(t *testing.T) {
	for typed, want := range map[string]string{
		"E4": "e4", "B4": "b4", "Exd5": "exd5", "NF3": "Nf3", "BC4": "Bc4", "BXC6+": "Bxc6+", "E8=Q": "e8=q", "B8=N": "b8=n", "E2-E4": "e2-e4",
		"bxc6": "bxc6", "Bxc6": "Bxc6", "B2c3": "B2c3", "O-O": "O-O", "Hello": "Hello", "": "",
	} {
		assert.Equal(t, want, rules.FoldCase(typed), typed)
	}
}
