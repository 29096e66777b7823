package board

import "lodestone/internal/rules"

// continuation finds the history of a game that came without one. Some GUIs send each position as a FEN of its own;
// if that is a move or two on from a known game, it returns that game with those moves. Otherwise it returns the game.
func continuation(game *rules.Game, known ...*rules.Game) *rules.Game {
	root, target := game.At(0).Position(), game.Position()
	for _, earlier := range known {
		if earlier == nil || root == rules.Start() && game.Ply() == 0 {
			continue
		}
		if root.Same(earlier.At(0).Position()) {
			return game
		}
		// A takeback of two plies can look like two quiet moves.
		if earlier.At(earlier.Ply()-2).Position().Same(target) && !earlier.Position().Same(target) {
			return game
		}
		if found := reach(earlier, target, 2); found != nil {
			return found
		}
	}
	return game
}

func reach(game *rules.Game, target rules.Position, plies int) *rules.Game {
	position := game.Position()
	if position.Same(target) {
		return game
	}
	if plies == 0 {
		return nil
	}
	wanted, present := target.Placement(), position.Placement()
	for _, move := range position.Moves() {
		if wanted[move.From] == present[move.From] {
			continue // that piece has not moved
		}
		if next, err := game.Play(move); err == nil {
			if found := reach(next, target, plies-1); found != nil {
				return found
			}
		}
	}
	return nil
}
