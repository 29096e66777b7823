package config

import (
	"cmp"
	"fmt"
	"path/filepath"
)

// formatVersion is the newest version of the machine file. A file without a version is version 1.
const formatVersion = 1

// file is the machine file's shape. Values are read as `any`, so that the reader can name a wrong or missing one in
// the file's own terms.
type file struct {
	Version any `toml:"version"`
	machineTables
	Backend  backendTable  `toml:"backend"`
	Sensors  *sensorsTable `toml:"sensors"`
	Engine   engineTable   `toml:"engine"`
	Lichess  lichessTable  `toml:"lichess"`
	Game     gameTable     `toml:"game"`
	Announce announceTable `toml:"announce"`
	Service  struct {
		AssumeStart any `toml:"assume_start"`
		IdleMinutes any `toml:"idle_minutes"`
		View        any `toml:"view"`
	} `toml:"service"`
}

// Parse reads and checks the text of a machine file. Source names it in errors, and relative paths start beside it.
func Parse(text []byte, source string) (*Config, error) {
	f, err := decode(text)
	var c *Config
	if err == nil {
		c, err = f.config(filepath.Dir(source))
	}
	if err != nil {
		return nil, fmt.Errorf("machine file %s: %w", source, printable(err))
	}
	c.Source = source
	return c, nil
}

func decode(text []byte) (*file, error) {
	var f file
	err := decodeTOML(text, &f, machineForms)
	// The version comes first, as it explains any unknown key.
	return &f, cmp.Or(checkVersion(or(f.Version, int64(formatVersion))), err)
}

// checkVersion tells a newer file from a version that is badly written.
func checkVersion(value any) error {
	switch version, ok := value.(int64); {
	case !ok:
		var r reader
		r.wrong("version", value, fmt.Sprintf("written as in version = %d", formatVersion))
		return r.err
	case version < 1 || version > formatVersion:
		return fmt.Errorf("it is version %d, and this Lodestone reads version %d", version, formatVersion)
	}
	return nil
}
