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
	"lodestone/internal/game/words"
)

// ReadPGN lists the games of a text, and moves nothing.
var ReadPGN = query("read-pgn", LargeBody, readPGN)

const maxListed = 500

var errNoGames = errors.New("there is no game in this text: it should be PGN, as in “1. e4 e5 2. Nf3”")

// GameList is a list of games to choose from.
type GameList struct {
	Games []ListedGame `json:"games"` // at most 500
	More  bool         `json:"more"`  // there are more than those
	Total int          `json:"total"` // of the kept games; those of a text are counted only as far as they are listed
}

// ListedGame is a row of a GameList.
type ListedGame struct {
	Number     int    `json:"number"`
	Players    string `json:"players"`
	Details    string `json:"details"`
	Unfinished bool   `json:"unfinished"` // it is a kept game that can be taken up
	Damaged    bool   `json:"damaged"`
}

func listed(g *pgn.Game, details ...string) ListedGame {
	for _, name := range []string{"Result", "Event", "Date", "Time"} {
		if value := g.Tag(name); value != "" {
			details = append(details, strings.ReplaceAll(value, ".??", ""))
		}
	}
	name := func(side string) string { return cmp.Or(strings.Trim(g.Tags[side], "?"), side) }
	return ListedGame{Number: g.Number, Players: name("White") + " – " + name("Black"), Details: strings.Join(details, " · ")}
}

// ListKept puts the newest first. A game that cannot be read costs no other.
func ListKept(kept archive.Archive) (GameList, error) {
	games, err := kept.List(maxListed)
	if err != nil && len(games) == 0 {
		return GameList{}, err
	}
	list := GameList{Games: []ListedGame{}, Total: len(games)}
	if numbers, _ := kept.Numbers(); len(numbers) > maxListed {
		list.More, list.Total = true, len(numbers)
	}
	for _, entry := range slices.Backward(games) {
		list.Games = append(list.Games, listedEntry(entry))
	}
	return list, nil
}

func listedEntry(entry archive.Entry) ListedGame {
	if entry.Damaged != nil {
		return ListedGame{Number: entry.Number, Players: "A damaged file", Details: entry.Damaged.Error(), Damaged: true}
	}
	details := []string{Length(entry)}
	if entry.Unfinished {
		details = append(details, "unfinished")
	}
	row := listed(entry.Game, details...)
	row.Unfinished = entry.Unfinished
	return row
}

// Length says how long a kept game is, in whole moves.
func Length(entry archive.Entry) string { return words.Count((entry.Plies+1)/2, "move") }

// PGNBody is a text of games, or one game of it.
type PGNBody struct {
	PGN  string `json:"pgn"`
	File []byte `json:"file"` // in place of pgn: in base64, in whatever encoding it has
	Kept int    `json:"kept"` // in place of either
	Game int    `json:"game"` // of the text, from 1
}

func (b PGNBody) text() io.Reader {
	if b.File != nil {
		return bytes.NewReader(b.File)
	}
	return strings.NewReader(b.PGN)
}

func readPGN(_ Call, body PGNBody) (GameList, error) {
	games, more, err := pgn.List(body.text(), maxListed)
	if err == nil && len(games) == 0 {
		err = errNoGames
	}
	list := GameList{More: more, Total: len(games)}
	for _, g := range games {
		list.Games = append(list.Games, listed(g))
	}
	return list, err
}

func (b PGNBody) chosen() (g *pgn.Game, err error) {
	reader := pgn.NewReader(b.text())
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
