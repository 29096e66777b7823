package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lodestone/physical"
)

var (
	plainLetters = strings.NewReplacer(
		"♔", "K", "♕", "Q", "♖", "R", "♗", "B", "♘", "N", "♙", "",
		"♚", "K", "♛", "Q", "♜", "R", "♝", "B", "♞", "N", "♟", "",
		"\ufe0e", "", "\ufe0f", "", "×", "x", "\u2013", "-", "\u2014", "-", "\u2011", "-", "e.p.", "", "e.p", "",
	)
	castlingText = regexp.MustCompile(`^[Oo0]-?[Oo0](-?[Oo0])?$`)
	// Its groups: piece, file, rank, capture, destination, promotion.
	algebraicText = regexp.MustCompile(`^([KQRBNP])?([a-h])?([1-8])?(?:([x:])|-)?([a-h][1-8])(?:[=/(]?([QRBNqrbn])\)?)?(?:ep|:)?$`)
)

// ParseMove reads a legal move in UCI, standard algebraic or long algebraic notation, with figurines, zeros for
// castling and marks such as "+" or "!?". Exactly one legal move must fit.
func (p Position) ParseMove(text string) (Move, error) {
	moves := p.Moves()
	uci, uciErr := ParseUCI(text)
	if uciErr == nil && slices.Contains(moves, uci) {
		return uci, nil
	}
	fits := p.matcher(strings.TrimRight(plainLetters.Replace(text), "+#!? "))
	if fits == nil && uciErr != nil {
		return Move{}, fmt.Errorf("%.20q is not a move", text)
	}
	moves = slices.DeleteFunc(moves, func(m Move) bool { return fits == nil || !fits(m) })
	switch {
	case len(moves) == 1:
		return moves[0], nil
	case uciErr == nil:
		return Move{}, fmt.Errorf("illegal move %s: %w", text, p.whyIllegal(uci))
	case len(moves) == 0:
		return Move{}, fmt.Errorf("illegal move %s for %v", text, p.turn)
	}
	readings := make([]string, len(moves))
	for i, m := range moves {
		readings[i] = p.SAN(m)
	}
	return Move{}, fmt.Errorf("ambiguous move %s: it could be %s", text, strings.Join(readings, " or "))
}

// matcher returns a test for the moves that the text could mean, or nil if it is not algebraic notation.
func (p Position) matcher(text string) func(Move) bool {
	if groups := castlingText.FindStringSubmatch(text); groups != nil {
		return func(m Move) bool { return p.isCastling(m) && (m.To < m.From) == (groups[1] != "") }
	}
	groups := algebraicText.FindStringSubmatch(text)
	if groups == nil {
		return nil
	}
	letter, file, rank, capture, to, promotion := groups[1], groups[2], groups[3], groups[4], groups[5], groups[6]
	if letter == "" && (file == "" || rank == "") {
		letter = "P"
	}
	return func(m Move) bool {
		from, kind := m.From.String(), p.placement[m.From].Kind()
		if letter == "P" && file == "" && capture == "" && m.From.File() != m.To.File() {
			return false // a bare "e5" is never a capture
		}
		return m.To.String() == to && strings.HasPrefix(from, file) && strings.HasSuffix(from, rank) &&
			(letter == "" || physical.Piece(letter[0]).Kind() == kind) &&
			(capture == "" || p.Captured(m) != physical.NoPiece) &&
			(promotion == "" || physical.Piece(promotion[0]).Kind() == m.Promotion)
	}
}

func (p Position) isCastling(m Move) bool {
	return p.placement[m.From].Kind() == physical.King && (m.To == m.From+2 || m.From == m.To+2)
}

// SAN returns a legal move in standard algebraic notation.
func (p Position) SAN(m Move) string {
	text := p.plainSAN(m)
	switch next := p.After(m); {
	case !next.InCheck():
		return text
	case len(next.Moves()) == 0:
		return text + "#"
	}
	return text + "+"
}

func (p Position) plainSAN(m Move) string {
	if p.isCastling(m) {
		if m.To < m.From {
			return "O-O-O"
		}
		return "O-O"
	}
	kind, target := p.placement[m.From].Kind(), m.To.String()
	if p.Captured(m) != physical.NoPiece {
		target = "x" + target
	}
	if kind != physical.Pawn {
		return physical.NewPiece(physical.White, kind).String() + p.disambiguation(m) + target
	}
	if m.From.File() != m.To.File() {
		target = m.From.String()[:1] + target
	}
	if m.Promotion != physical.Unknown {
		target += "=" + physical.NewPiece(physical.White, m.Promotion).String()
	}
	return target
}

func (p Position) disambiguation(m Move) string {
	var rival, sameFile, sameRank bool
	for _, other := range p.Moves() {
		if other.To == m.To && other.From != m.From && p.placement[other.From] == p.placement[m.From] {
			rival = true
			sameFile = sameFile || other.From.File() == m.From.File()
			sameRank = sameRank || other.From.Rank() == m.From.Rank()
		}
	}
	switch from := m.From.String(); {
	case !rival:
		return ""
	case !sameFile:
		return from[:1]
	case !sameRank:
		return from[1:]
	default:
		return from
	}
}
