package uci

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lodestone/internal/chess/rules"
)

// Split returns a line's first word in lower case, and the rest.
func Split(line string) (command, arguments string) {
	line = strings.TrimSpace(line)
	if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		line, arguments = line[:i], strings.TrimSpace(line[i:])
	}
	return strings.ToLower(line), arguments
}

// Info is what an info line says of one variation.
type Info struct {
	Rank   int // 1 for the best variation
	Depth  int
	Nodes  int64
	Scored bool
	Score  Score        // for the side to move
	Moves  []rules.Move // not checked
	Bound  bool         // the score is only a bound, from a depth that is not finished
}

// ParseInfo reads an info line, and passes over whatever it does not know.
func ParseInfo(line string) Info {
	words := strings.Fields(line)
	if i := slices.Index(words, "string"); i >= 0 {
		words = words[:i]
	}
	after := func(keyword string) []string {
		if i := slices.Index(words, keyword); i >= 0 {
			return words[i+1:]
		}
		return nil
	}
	number := func(keyword string) (int, bool) {
		if rest := after(keyword); len(rest) > 0 {
			n, err := strconv.ParseInt(rest[0], 10, 32)
			return int(n), err == nil
		}
		return 0, false
	}
	var info Info
	nodes, _ := number("nodes")
	info.Nodes = int64(nodes)
	info.Depth, _ = number("depth")
	info.Rank, _ = number("multipv")
	info.Rank = max(info.Rank, 1)
	if centipawns, ok := number("cp"); ok {
		info.Score, info.Scored = max(-Checkmate/2, min(Score(centipawns), Checkmate/2)), true
	} else if moves, ok := number("mate"); ok {
		info.Score, info.Scored = MateIn(moves), true
	}
	info.Bound = after("lowerbound") != nil || after("upperbound") != nil
	for _, word := range after("pv") {
		move, err := rules.ParseUCI(word)
		if err != nil {
			break
		}
		info.Moves = append(info.Moves, move)
	}
	return info
}
