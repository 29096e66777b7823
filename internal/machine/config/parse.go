package config

import (
	"fmt"
	"path/filepath"

	"lodestone/internal/machine/tomlfile"
)

var format = tomlfile.Format{Version: 1, VersionOptional: true, Forms: forms}

// Parse reads and checks the text of a machine file. Source names it in errors, and relative paths start beside it.
func Parse(text []byte, source string) (*Config, error) {
	c := &Config{Source: source}
	err := format.Decode(text, c.read)
	if err == nil {
		c.Machine.Magnet.SwitchSeconds = c.switchSeconds()
		err = c.Machine.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("machine file %s: %w", source, err)
	}
	return c, nil
}

func (c *Config) read(file *tomlfile.Table) {
	dir := filepath.Dir(c.Source)
	backend, magnet, service := file.Key("backend").Table(), file.Key("magnet").Table(), file.Key("service").Table()
	c.Backend = readBackend(backend, dir)
	c.Machine = readMachine(file, magnet, c.Backend)
	c.Magnet = readMagnet(magnet, dir, c.Backend)
	c.Engine = readEngine(file.Key("engine").Table(), dir)
	c.Lichess = readLichess(file.Key("lichess").Table())
	c.Game.Level = file.Key("game").Table().Key("level").Or(MaxLevel).Whole(1, MaxLevel)
	c.Service = Service{
		AssumeStart: service.Key("assume_start").Or(false).Flag(),
		IdleMinutes: service.Key("idle_minutes").Or(60).Number(0.001, 1e6),
		ViewAddress: service.Key("view").Or("").Text(),
	}
	if sensors := file.Key("sensors"); sensors.Given() {
		c.Sensors = readSensors(sensors.Table(), dir, c)
	}
	c.Announce = readAnnounce(file.Key("announce").Table(), dir, c.Sensors)
	if c.Backend.plansForSketch() {
		allowForStray(c.Machine, backend.Key("options").Entries()["stray_mm"])
	}
}
