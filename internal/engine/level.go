package engine

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

// MaxLevel is the strongest level. The weakest is 1.
const MaxLevel = config.MaxLevel

// levelTime is the longest that any level thinks. Matches raise it, so that the computer's load decides no move.
var levelTime = 950 * time.Millisecond

// levelNodes bounds the built-in search before levelTime does, on a desktop computer, so that a seed repeats its moves.
const levelNodes = 80_000

// Against a bare king, where there are too many men to solve the ending, a level's errors are smaller, and it rises
// while it makes no progress.
const (
	bareKingCare = 20
	pliesPerRise = 4
)

// A level looks a short way ahead, and misjudges each move by a random amount. So it makes small mistakes often and
// large ones rarely, as a person does. Stockfish's own Skill Level is not used: its lowest setting still beats a
// beginner, and it takes no seed.
type level struct {
	errorCentipawns float64 // the standard deviation
	depth, lines    int     // that a real engine is asked for
	builtinDepth    int
	// A shallow search of lc0's gives most moves the same score. So it plays at first sight instead, drawing a move by
	// its network's liking for each, and more evenly as the temperature rises.
	lc0Nodes       int64 // 0 for no limit
	lc0Temperature float64
}

var levels = [MaxLevel]level{
	{errorCentipawns: 500, depth: 1, lines: 40, builtinDepth: 1, lc0Nodes: 1, lc0Temperature: 2.5},
	{errorCentipawns: 240, depth: 1, lines: 40, builtinDepth: 1, lc0Nodes: 1, lc0Temperature: 1.5},
	{errorCentipawns: 135, depth: 2, lines: 24, builtinDepth: 1, lc0Nodes: 1, lc0Temperature: 1},
	{errorCentipawns: 80, depth: 3, lines: 16, builtinDepth: 2, lc0Nodes: 1, lc0Temperature: 0.7},
	{errorCentipawns: 48, depth: 4, lines: 8, builtinDepth: 2, lc0Nodes: 1, lc0Temperature: 0.45},
	{errorCentipawns: 28, depth: 6, lines: 5, builtinDepth: 3, lc0Nodes: 1, lc0Temperature: 0.2},
	{errorCentipawns: 14, depth: 8, lines: 3, builtinDepth: 4, lc0Nodes: 16},
	{errorCentipawns: 0, depth: 24, lines: 1, builtinDepth: 20}, // its depth ends only simple positions sooner than levelTime
}

func (l *level) limits() uci.Limits {
	limits := uci.MoveTime(levelTime)
	limits.Numbers["depth"] = int64(l.depth)
	return limits
}

// setLevel makes the search that of a level.
func (t *thought) setLevel() {
	t.Level = min(t.Level, MaxLevel)
	number, care := t.Level, 1.0
	if t.position.IsBare(t.position.Turn().Other()) { // or a won game would drag on to the fiftieth move
		number, care = min(MaxLevel, number+t.position.HalfMoves()/pliesPerRise), bareKingCare
	}
	t.level, t.biases = &levels[number-1], map[rules.Move]int{}
	t.asked = t.level.limits()
	random := rand.New(rand.NewPCG(t.Seed, uint64(t.Game.Ply())))
	for _, move := range t.position.Moves() {
		t.biases[move] = int(math.Round(random.NormFloat64() * t.level.errorCentipawns / care))
	}
}

// weaken fits the level to a real engine. It returns false if the engine offers no means.
func (t *thought) weaken(p *process, owners []uci.Setting) (ok bool) {
	multiPV, _ := p.option("MultiPV")
	switch {
	case t.level == nil:
	case p.Strength(owners) != "": // which shows in its bestmove alone
		t.asked.Numbers = levels[MaxLevel-1].limits().Numbers
	case p.isLc0():
		t.temperature, t.asked.Numbers = t.level.lc0Temperature, uci.MoveTime(levelTime).Numbers
		if t.level.lc0Nodes > 0 {
			t.asked.Numbers["nodes"] = t.level.lc0Nodes
		}
	case multiPV.Max() > 1:
		t.lines = min(t.level.lines, multiPV.Max())
	default:
		return t.Level == MaxLevel
	}
	return true
}

// lapses draws lots, which come out true at every move of level 1 and at none of the top level.
func (t *thought) lapses() bool {
	return rand.New(rand.NewPCG(^t.Seed, uint64(t.Game.Ply()))).IntN(MaxLevel-1) >= t.Level-1
}

// favourite returns the candidate that looks best to the level, if there is any. It misjudges no mate.
func (t *thought) favourite() (variation []rules.Move) {
	best := math.MinInt
	for _, rank := range slices.Sorted(maps.Keys(t.candidates)) {
		candidate := t.candidates[rank]
		score := int(candidate.Score)
		if !candidate.Score.IsMate() {
			score += t.biases[t.position.Resolve(candidate.Moves[0])]
		}
		if score > best {
			best, variation = score, candidate.Moves
		}
	}
	return variation
}
