package main

type playCommands struct {
	UCI    uciCommand    `cmd:"" name:"uci" default:"withargs" help:"Speak UCI on standard input and output. This is the default."`
	Script scriptCommand `cmd:"" help:"Play scripted protocol sessions on the simulator."`
}
