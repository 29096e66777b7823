package main

type boardCommands struct{}
