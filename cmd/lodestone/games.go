package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"lodestone/internal/action"
	"lodestone/internal/game/archive"
	"lodestone/internal/sys/textfile"
)

type gamesCommand struct {
	Numbers []int `arg:"" optional:"" name:"number" help:"With --pgn: only these games."`
	PGN     bool  `name:"pgn" help:"Print the games as PGN."`
}

func (c *gamesCommand) Run(env *environment) error {
	kept := archive.In(env.home)
	if !c.PGN && len(c.Numbers) == 0 {
		return listGames(kept)
	}
	if len(c.Numbers) == 0 {
		return kept.Export(os.Stdout)
	}
	for _, number := range c.Numbers {
		text, err := kept.Text(number)
		if err == nil {
			_, err = os.Stdout.Write(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func listGames(kept archive.Archive) error {
	games, err := kept.List(0)
	var list strings.Builder
	for _, game := range games {
		if err = errors.Join(err, game.Damaged); game.Damaged == nil {
			fmt.Fprintln(&list, keptTitle(game))
		}
	}
	fmt.Print(list.String())
	if len(games) == 0 && err == nil {
		fmt.Fprintln(os.Stderr, "No game has been kept yet.")
	}
	return err
}

func keptTitle(entry archive.Entry) string {
	tag := func(name string) string { return textfile.Excerpt(cmp.Or(entry.Tags[name], "?"), 80) }
	result := tag("Result")
	if entry.Unfinished {
		result = "unfinished"
	}
	return fmt.Sprintf("Game %d: %s - %s, %s, %s, %s", entry.Number, tag("White"), tag("Black"), tag("Date"), action.Length(entry), result)
}
