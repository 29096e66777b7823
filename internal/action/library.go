package action

// The games that can be replayed: those that are kept, and those in a PGN text that the page sends.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/game/archive"
)

// ReadPGN lists the games of a text, and moves nothing.
var ReadPGN = query("read-pgn", LargeBody, readPGN)

const maxListed = 500

var errNoGames = errors.New("there is no game in this text: it should be PGN, as in “1. e4 e5 2. Nf3”")

// GameList is a list of games to choose from.
type GameList struct {
	Games []ListedGame `json:"games"` // at most 500
	Total int          `json:"total"`
}

// ListedGame is a row of a GameList.
type ListedGame struct {
	Number  int    `json:"number"`
	Players string `json:"players"`
	Details string `json:"details"`
}

func listed(g *pgn.Game) ListedGame {
	var details []string
	for _, name := range []string{"Result", "Event", "Date", "Time"} {
		if value := g.Tags[name]; strings.Trim(value, "?.*-") != "" {
			details = append(details, strings.ReplaceAll(value, ".??", ""))
		}
	}
	name := func(side string) string { return cmp.Or(strings.Trim(g.Tags[side], "?"), side) }
	return ListedGame{g.Number, name("White") + " – " + name("Black"), strings.Join(details, " · ")}
}

// ListKept puts the newest first. A game that cannot be read costs no other.
func ListKept(kept archive.Archive) (GameList, error) {
	games, err := kept.List(maxListed)
	if err != nil && len(games) == 0 {
		return GameList{}, err
	}
	list := GameList{Games: []ListedGame{}, Total: len(games)}
	if numbers, _ := kept.Numbers(); len(numbers) > maxListed {
		list.Total = len(numbers)
	}
	for _, entry := range slices.Backward(games) {
		row := listed(entry.Game)
		if entry.Damaged != nil {
			row.Players = "A damaged file"
		}
		list.Games = append(list.Games, row)
	}
	return list, nil
}

// PGNBody is a text of games, or one game of it.
type PGNBody struct {
	PGN  string `json:"pgn"`
	File []byte `json:"file"` // in place of pgn: in base64, in whatever encoding it has
	Kept int    `json:"kept"` // in place of either
	Game int    `json:"game"` // of the text, from 1
}

func (b PGNBody) reader() *pgn.Reader {
	if b.File != nil {
		return pgn.NewReader(bytes.NewReader(b.File))
	}
	return pgn.NewReader(strings.NewReader(b.PGN))
}

func readPGN(_ Call, body PGNBody) (list GameList, err error) {
	for reader := body.reader(); ; list.Total++ {
		g, err := reader.Skim()
		switch {
		case errors.Is(err, io.EOF) && list.Total == 0:
			return list, errNoGames
		case errors.Is(err, io.EOF):
			return list, nil
		case err != nil:
			return list, err
		case list.Total < maxListed:
			list.Games = append(list.Games, listed(g))
		}
	}
}

func (b PGNBody) chosen() (g *pgn.Game, err error) {
	reader := b.reader()
	for skipped := 1; skipped < b.Game && err == nil; skipped++ {
		_, err = reader.Skim()
	}
	if err == nil {
		g, err = reader.Next()
	}
	switch {
	case b.Game < 0, errors.Is(err, io.EOF) && b.Game > 1:
		return nil, fmt.Errorf("there is no game %d in this text", b.Game)
	case errors.Is(err, io.EOF):
		return nil, errNoGames
	case err == nil && len(g.Moves) == 0:
		return nil, cmp.Or(g.Err, errors.New("the game has no moves"))
	}
	return g, err
}
