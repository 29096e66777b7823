package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"lodestone/internal/chess/rules"
)

// stockfish is a running engine. The tool is run by a developer, so any failure of it ends the program.
type stockfish struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Scanner
}

// line is one of the engine's choices, as the side to move sees it.
type line struct {
	move       rules.Move
	centipawns int
	mateIn     int // negative if it is mated, and 0 with no mate in sight
}

// chances returns the winning chances, from -1 to 1, by Lichess's formula.
func (l line) chances() float64 {
	if l.mateIn != 0 {
		return math.Copysign(1, float64(l.mateIn))
	}
	return 2/(1+math.Exp(-0.00368208*float64(l.centipawns))) - 1
}

func startStockfish(program string) (*stockfish, error) {
	process := exec.Command(program)
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &stockfish{process, in, bufio.NewScanner(out)}, process.Start()
}

func (s *stockfish) close() {
	s.in.Close()
	_ = s.process.Wait()
}

var infoLine = regexp.MustCompile(`multipv (\d+) score (cp|mate) (-?\d+) nodes .* pv (\S+)`)

// best returns up to so many of the best moves, best first. The limits are those of a go command.
func (s *stockfish) best(p rules.Position, count int, limits string) (lines []line) {
	fmt.Fprintf(s.in, "setoption name MultiPV value %d\nposition fen %s\ngo %s\n", count, p.FEN(), limits)
	for s.out.Scan() {
		if strings.HasPrefix(s.out.Text(), "bestmove") {
			return lines
		}
		found := infoLine.FindStringSubmatch(s.out.Text())
		if found == nil {
			continue
		}
		var l line
		l.move, _ = rules.ParseUCI(found[4])
		if score, _ := strconv.Atoi(found[3]); found[2] == "mate" {
			l.mateIn = score
		} else {
			l.centipawns = score
		}
		if found[1] == "1" {
			lines = nil
		}
		lines = append(lines, l)
	}
	log.Fatal("the engine has ended")
	return nil
}
