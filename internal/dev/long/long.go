// Package long keeps plain `go test ./...` under three minutes. With LODESTONE_REQUIRE_TOOLS=1, as in CI, every test
// runs in full, and one that lacks a program fails.
package long

import (
	"os"
	"testing"
)

// Wanted reports whether every test runs in full.
func Wanted() bool { return os.Getenv("LODESTONE_REQUIRE_TOOLS") == "1" }

// Only skips a test unless every test runs in full.
func Only(t testing.TB) {
	t.Helper()
	if !Wanted() {
		t.Skip("it is long, and runs with LODESTONE_REQUIRE_TOOLS=1")
	}
}

// Count returns how many random cases to try. It takes a test because Go's cache of results sees only the variables that
// are read while one runs, and would else pass a quick run off as a full one.
func Count(_ testing.TB, quick, full int) int {
	if Wanted() {
		return full
	}
	return quick
}
