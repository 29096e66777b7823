package main

import (
	"os"

	"lodestone/internal/game/menu"
)

type cardCommand struct{}

func (*cardCommand) Run() error { return menu.WriteCard(os.Stdout) }
