package main

type replayCommands struct{}
