package archive

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"lodestone/internal/chess/pgn"
)

// Game reads a game with its moves. The number 0 stands for the newest that has any.
func (a Archive) Game(number int) (*pgn.Game, error) {
	if number == 0 {
		return a.newest()
	}
	text, err := a.Text(number)
	if err != nil {
		return nil, err
	}
	game, err := pgn.NewReader(bytes.NewReader(text)).Next()
	if err != nil || game.Err != nil {
		return nil, fmt.Errorf("the kept game %d cannot be read", number)
	}
	game.Number = number
	return game, nil
}

func (a Archive) newest() (*pgn.Game, error) {
	numbers, err := a.Numbers()
	if err != nil {
		return nil, err
	}
	for _, number := range slices.Backward(numbers) {
		if game, err := a.Game(number); err == nil && len(game.Moves) > 0 {
			return game, nil
		}
	}
	return nil, errors.New("no game has been kept yet")
}
