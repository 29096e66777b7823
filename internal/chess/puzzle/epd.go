package puzzle

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"lodestone/internal/chess/rules"
)

var (
	// epdOperation finds an operation that gives a solution, or is often taken for one.
	epdOperation = regexp.MustCompile(`[\s;](bm|pv|am|dm)\s`)
	// epdRecord parts a line into its position, which may have a FEN's counters, and its operations.
	epdRecord = regexp.MustCompile(`^\s*((?:\S+\s+){3}[^\s;]+(?:\s+\d+){0,2})[\s;]+(.*)$`)
	operation = regexp.MustCompile(`(\w+)\s+((?:"[^"]*"|[^;])*)`)
)

var errNoSolution = errors.New("the position has no solution: give it a bm or a pv")

// parseEPD takes the solution from pv, or else from bm. Every move of bm is right.
func parseEPD(line string) (p Puzzle, err error) {
	record := epdRecord.FindStringSubmatch(line)
	if record == nil {
		return p, errors.New("the operations do not follow a position of four fields")
	}
	operands := map[string]string{}
	for _, found := range operation.FindAllStringSubmatch(record[2], -1) {
		operands[found[1]] = strings.Trim(found[2], " \t\"“”")
	}
	moves := func(opcode string) []string { return strings.Fields(strings.ReplaceAll(operands[opcode], ",", " ")) }
	best, solution := moves("bm"), moves("pv")
	switch {
	case len(solution) > 0:
		solution = solution[:len(solution)-1+len(solution)%2] // the opponent's last move asks nothing
	case len(best) > 0:
		solution = best[:1]
	default:
		return p, errNoSolution
	}
	p.ID = operands["id"]
	err = p.parse(record[1], strings.Join(solution, " "), strings.Join(best, " "))
	p.Also = slices.DeleteFunc(p.Also, func(m rules.Move) bool { return m == p.Line[0] })
	return p, err
}
