// Findpuzzles makes the puzzles that Lodestone ships. It has Stockfish play games against itself, and keeps
// the positions in which a mistake can be punished in exactly one way.
//
//	go run ./internal/dev/findpuzzles -seed 3 -least 1500 >> internal/game/modes/puzzles/stock/builtin.csv
//
// Hard puzzles are rare: -least spends no time on proving easier ones. Give each run a seed of its own.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
)

// The ratings are cut into bands, each with a quota, so that the commonest kinds of puzzle do not crowd out the rest.
const (
	lowestBand, highestBand = 700, 2100
	bandWidth               = 200
)

func main() {
	program := flag.String("engine", "stockfish", "the Stockfish to run")
	seed := flag.Uint64("seed", 1, "decides the games")
	games := flag.Int("games", 300, "how many games to play")
	quota := flag.Int("quota", 50, "the most puzzles in each band of 200 rating points")
	least := flag.Int("least", 0, "the lowest rating that is wanted")
	officers := flag.Int("officers", 7, "how many pieces each side starts with, beside its king and pawns; fewer give endings")
	flag.Parse()

	engine, err := startStockfish(*program)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.close()
	random := rand.New(rand.NewPCG(*seed, 0))
	kept, total := map[int]int{}, 0
	f := finder{engine: engine, wanted: func(p puzzle.Puzzle) bool { return estimateRating(p) >= *least && kept[band(p)] < *quota }}
	for game := range *games {
		for _, p := range f.playGame(startWith(*officers, random), random) {
			kept[band(p)]++
			total++
			fmt.Printf("L%d%03d,%s,%s,%d,%s\n", *seed, total, p.Start.FEN(), rules.UCI(p.Line), estimateRating(p), strings.Join(themesOf(p), " "))
		}
		if game%50 == 49 {
			log.Printf("%d games, %d puzzles: %v", game+1, total, kept)
		}
	}
}

func band(p puzzle.Puzzle) int {
	return (min(max(estimateRating(p), lowestBand), highestBand)-lowestBand)/bandWidth*bandWidth + lowestBand
}
