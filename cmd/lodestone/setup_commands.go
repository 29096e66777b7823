package main

type setupCommands struct {
	Init      initCommand      `cmd:"" help:"Write a commented machine file, from a preset or a few measurements."`
	Ports     portsCommand     `cmd:"" help:"List the serial ports."`
	Calibrate calibrateCommand `cmd:"" help:"Map the board to the controller, by jogging the head under three corners."`
	Doctor    doctorCommand    `cmd:"" help:"Check the whole set-up, and say how to fix what is wrong."`
}
