package main

type plannerCommands struct{}
