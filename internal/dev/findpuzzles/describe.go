package main

import (
	"fmt"
	"math"
	"slices"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

func countPieces(p rules.Position, kinds ...physical.Kind) (count int) {
	for _, piece := range p.Placement() {
		if slices.Contains(kinds, piece.Kind()) {
			count++
		}
	}
	return count
}

// quietMoves counts the solver's moves that neither check, capture nor promote.
func quietMoves(p puzzle.Puzzle) (count int) {
	for ply := 1; ply < len(p.Line); ply += 2 {
		if m := p.Line[ply]; !p.At(ply+1).InCheck() && p.At(ply).Captured(m) == physical.NoPiece && m.Promotion == physical.Unknown {
			count++
		}
	}
	return count
}

// estimateRating guesses the rating that a puzzle would have on Lichess. The weights are a least-squares fit to 999 of
// Lichess's puzzles, whose ratings it misses by 405 points (root mean square).
func estimateRating(p puzzle.Puzzle) int {
	pieces := 2 + countPieces(p.End(), physical.Pawn, physical.Knight, physical.Bishop, physical.Rook, physical.Queen)
	rating := 890 + 450*math.Log(float64(len(p.Line)/2)) + 225*float64(min(quietMoves(p), 2)) + 11*float64(pieces)
	if p.End().Mated() {
		rating -= 215
	}
	if !p.At(2).InCheck() {
		rating += 80
	}
	return 10 * int(math.Round(rating/10))
}

// themesOf names what can be told from the moves alone, in Lichess's words.
func themesOf(p puzzle.Puzzle) (themes []string) {
	add := func(theme string, holds bool) {
		if holds && !slices.Contains(themes, theme) {
			themes = append(themes, theme)
		}
	}
	moves, mate := len(p.Line)/2, p.End().Mated()
	add("mate", mate)
	add(fmt.Sprint("mateIn", moves), mate)
	add("advantage", !mate)
	add([]string{"oneMove", "short", "long", "veryLong"}[min(moves, 4)-1], true)
	officers := countPieces(p.Start, physical.Knight, physical.Bishop, physical.Rook, physical.Queen)
	add("endgame", officers <= 6)
	add("opening", officers > 10 && p.Start.FullMoves() <= 12)
	add("middlegame", officers > 6 && !slices.Contains(themes, "opening"))
	add("hangingPiece", moves == 1 && !mate)
	add("quietMove", quietMoves(p) > 0)
	for ply := 1; ply < len(p.Line); ply += 2 {
		add("promotion", p.Line[ply].Promotion != physical.Unknown)
		add("sacrifice", p.At(ply).Lead(p.Solver()) <= p.At(1).Lead(p.Solver())-2)
		add("fork", ply+2 < len(p.Line) && forks(p, ply))
	}
	slices.Sort(themes)
	return themes
}

// forks reports whether a move checks with a piece that thereby attacks another, which it takes next.
func forks(p puzzle.Puzzle, ply int) bool {
	check, reply, take := p.Line[ply], p.Line[ply+1], p.Line[ply+2]
	return p.At(ply+1).InCheck() && take.From == check.To && take.To != reply.To &&
		p.At(ply + 1).Placement()[take.To].Kind() > physical.Pawn && p.At(ply + 1).Placement()[take.To].Kind() != physical.King &&
		!p.At(ply+3).Mated()
}
