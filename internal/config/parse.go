package config

import (
	"fmt"
	"path/filepath"
)

// formatVersion is the newest version of the machine file. A file without a version is version 1.
const formatVersion = 1

// file is the machine file's shape. Values are read as `any`, so that the reader can name a wrong or missing one in
// the file's own terms.
type file struct {
	Version any `toml:"version"`
	Board   struct {
		Square any `toml:"square_mm"`
		A1     any `toml:"a1_mm"`
	} `toml:"board"`
	Pieces struct {
		Base      struct{ King, Queen, Rook, Bishop, Knight, Pawn any } `toml:"base_mm"`
		Clearance any                                                   `toml:"clearance_mm"`
	} `toml:"pieces"`
	Storage []struct {
		First   any `toml:"first_mm"`
		Columns any `toml:"columns"`
		Rows    any `toml:"rows"`
		Pitch   any `toml:"pitch_mm"`
	} `toml:"storage"`
	Spare []struct {
		Piece any `toml:"piece"`
		At    any `toml:"at_mm"`
	} `toml:"spare"`
	Gantry struct {
		Min               any `toml:"min_mm"`
		Max               any `toml:"max_mm"`
		Speed             any `toml:"speed_mm_s"`
		DragSpeed         any `toml:"drag_speed_mm_s"`
		Acceleration      any `toml:"acceleration_mm_s2"`
		JunctionDeviation any `toml:"junction_deviation_mm"`
	} `toml:"gantry"`
	Magnet struct {
		On      any `toml:"on"`
		Off     any `toml:"off"`
		Grab    any `toml:"grab_ms"`
		Release any `toml:"release_ms"`
		Lag     any `toml:"lag_mm"`
		MaxOn   any `toml:"max_on_s"`
	} `toml:"magnet"`
	Backend struct {
		Name          any            `toml:"name"`
		Port          any            `toml:"port"`
		Baud          any            `toml:"baud"`
		Home          any            `toml:"home"`
		RehomeDrags   any            `toml:"rehome_drags"`
		TimeoutFactor any            `toml:"timeout_factor"`
		TimeScale     any            `toml:"time_scale"`
		Options       map[string]any `toml:"options"`
	} `toml:"backend"`
	Engine struct {
		Path any `toml:"path"`
	} `toml:"engine"`
	Service struct {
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
		return nil, fmt.Errorf("machine file %s: %w", source, err)
	}
	c.Source = source
	return c, nil
}

func decode(text []byte) (*file, error) {
	var f file
	err := decodeTOML(text, &f)
	// The version comes first, as it explains any unknown key.
	if version, ok := f.Version.(int64); f.Version != nil && (!ok || version < 1 || version > formatVersion) {
		return nil, fmt.Errorf("it is version %v, and this Lodestone reads version %d", f.Version, formatVersion)
	}
	return &f, err
}
