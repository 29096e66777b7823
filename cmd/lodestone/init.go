package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
	"lodestone/internal/tool/doctor"
	"lodestone/plugins/motion"
)

type initCommand struct {
	Preset   string  `help:"Start from a preset: lanes, tournament, compact, corexy, magnetic or bin. By default lanes." placeholder:"NAME"`
	SquareMM float64 `name:"square-mm" help:"In place of a preset: the side of a square." placeholder:"MM"`
	BaseMM   float64 `name:"base-mm" help:"With --square-mm: the diameter of the widest base." placeholder:"MM"`
	Storage  string  `default:"sides" enum:"sides,ends,bin" help:"With --square-mm: captured pieces go beside the board (sides), behind the back ranks (ends), or down a chute (bin)."`

	Speed        float64 `name:"speed-mm-s" aliases:"speed" help:"The top speed of each motor." placeholder:"N"`
	DragSpeed    float64 `name:"drag-speed-mm-s" aliases:"drag-speed" help:"The speed with a piece. With --speed-mm-s, by default three fifths of that." placeholder:"N"`
	Acceleration float64 `name:"acceleration-mm-s2" aliases:"acceleration" help:"The acceleration of each motor." placeholder:"N"`
	Kinematics   string  `default:"" enum:",cartesian,corexy" help:"cartesian, or corexy, also for an H-bot." placeholder:"KIND"`

	Backend   string `help:"sim, grbl, marlin, sketch, or a plugin's name or path. By default sim." placeholder:"NAME"`
	Port      string `help:"The controller's serial port, or tcp://host:port."`
	Home      bool   `default:"true" negatable:"" help:"Whether the machine has homing switches."`
	MagnetOn  string `help:"The G-code that switches the magnet on." placeholder:"GCODE"`
	MagnetOff string `help:"The G-code that switches it off." placeholder:"GCODE"`
	Output    string `short:"o" aliases:"machine" help:"Where to write. By default machine.toml in the Lodestone home." placeholder:"FILE"`
	Force     bool   `help:"Overwrite the file if it exists."`
}

func (c *initCommand) Run(env *environment) error {
	path, err := filepath.Abs(cmp.Or(c.Output, config.DefaultPath(env.home)))
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil && !c.Force {
		return fmt.Errorf("%s exists; add --force to overwrite it", path)
	}
	if c.Port != "" && c.Backend == "" {
		return fmt.Errorf("say what is on %s: --backend grbl, marlin or sketch", c.Port)
	}
	text, err := config.Draft{
		Preset: c.Preset, SquareMM: c.SquareMM, BaseMM: c.BaseMM, Storage: c.Storage,
		SpeedMMS: c.Speed, DragSpeedMMS: c.DragSpeed, AccelerationMMS2: c.Acceleration, Kinematics: c.Kinematics,
		Backend: typedProgram(c.Backend), Port: c.Port, Home: c.Home, MagnetOn: c.MagnetOn, MagnetOff: c.MagnetOff,
	}.Text()
	if err != nil {
		return err
	}
	drafted, err := config.Parse(text, path)
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	if err := atomicfile.Write(path, text); err != nil {
		return err
	}
	for _, f := range doctor.Geometry(drafted) {
		finding := strings.TrimSuffix(f.Message+"; "+f.Fix, "; ")
		if f.Severity == motion.Problem {
			return fmt.Errorf("%s was written, but needs changing: %s", path, finding)
		}
		fmt.Printf("Geometry: %s.\n", finding)
	}
	fmt.Printf("Geometry: %s.\n", doctor.Nudging(drafted.Machine))
	fmt.Printf("Wrote %s. `lodestone plan -o table.svg` draws it to build from, and `lodestone doctor` checks it.\n", path)
	return nil
}
