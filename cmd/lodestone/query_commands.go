package main

type queryCommands struct{}
