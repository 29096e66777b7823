package main

type plannerCommands struct {
	Gcode gcodeCommand `cmd:"" help:"Print the GRBL G-code that reaches each position line of standard input."`
	Bench benchCommand `cmd:"" help:"Report the gantry seconds per move and per reset of both planners."`
}
