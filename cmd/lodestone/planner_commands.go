package main

type plannerCommands struct {
	Gcode gcodeCommand `cmd:"" help:"Print the GRBL G-code that reaches each position line of standard input."`
}
