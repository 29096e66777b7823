package main

type playCommands struct{}
