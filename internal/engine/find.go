package engine

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"lodestone/internal/config"
)

// Builtin names the built-in search.
const Builtin = "builtin"

// ChildVariable is set for the engine's process, so that a Lodestone named as its own engine can decline.
const ChildVariable = "LODESTONE_IS_ENGINE"

// Find returns the path of an engine, or Builtin. With no name that is Stockfish, if it is installed. A relative path
// starts in the home.
func Find(home, name string) (string, error) {
	switch name {
	case Builtin:
		return Builtin, nil
	case "":
		if path, err := Find(home, "stockfish"); err == nil {
			return path, nil
		}
		return Builtin, nil
	}
	candidates := []string{config.Program(home, name)}
	if !filepath.IsAbs(candidates[0]) { // a GUI's PATH often lacks these
		for _, dir := range []string{"/usr/games", "/usr/local/bin", "/opt/homebrew/bin"} {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the engine %s is not an installed program", candidates[0])
}
