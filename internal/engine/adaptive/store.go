package adaptive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
)

const version = 1

type file struct {
	Version int `json:"version"`
	Level
}

func path(home string) string { return filepath.Join(home, "adaptive-level.json") }

// Load returns a home's level, which is the first if none has been saved.
func Load(home string) (Level, error) {
	text, err := os.ReadFile(path(home))
	if errors.Is(err, fs.ErrNotExist) {
		return First(), nil
	}
	var f file
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	switch {
	case err != nil:
	case f.Version != version:
		err = fmt.Errorf("its version is %d, and this Lodestone reads %d", f.Version, version)
	case f.Strength < 1 || f.Strength > config.MaxLevel:
		err = fmt.Errorf("its strength is %g, which is not from 1 to %d", f.Strength, config.MaxLevel)
	default:
		return f.Level, nil
	}
	return Level{}, fmt.Errorf("%s cannot be read (delete it to start the adaptive level afresh): %w", path(home), err)
}

// Save replaces a home's level.
func Save(home string, level Level) error {
	text, err := json.Marshal(file{version, level})
	if err != nil {
		return err
	}
	return atomicfile.Write(path(home), append(text, '\n'))
}
