package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lodestone/physical"
)

// TrimMarks removes the annotations that follow a move and do not change its meaning, such as "+", "!?", "+/=" and "→".
func TrimMarks(text string) string { return strings.TrimRightFunc(text, isMark) }

// isMark takes any symbol, since annotators have dozens, but not one that may stand for a piece: a figurine, the
// Latin-1 signs that chess fonts draw as figurines, or a character that could not be decoded.
func isMark(r rune) bool {
	const firstSymbol = '\u2000'
	if r < firstSymbol {
		return strings.ContainsRune("+#!?=/-~<>^| ±²³µ÷©°«»Δ", r)
	}
	return (r < '♔' || r > '♟') && r != unicode.ReplacementChar && unicode.In(r, unicode.S, unicode.P, unicode.Variation_Selector)
}

var (
	plainLetters = strings.NewReplacer(
		"♔", "K", "♕", "Q", "♖", "R", "♗", "B", "♘", "N", "♙", "P",
		"♚", "K", "♛", "Q", "♜", "R", "♝", "B", "♞", "N", "♟", "P",
		"\ufe0e", "", "\ufe0f", "", "×", "x", "X", "x",
		"\u2010", "-", "\u2011", "-", "\u2013", "-", "\u2014", "-", "\u2212", "-", "e.p.", "ep", "e.p", "ep",
	)
	castlingText = regexp.MustCompile(`^[Oo0]-?[Oo0](-?[Oo0])?$`)
	// Its groups: piece, file, rank, capture, destination, promotion. A small b is always a file.
	algebraicText = regexp.MustCompile(
		`^([KQRBNPkqrn])?([a-h])?([1-8])?(?:([x:])|-)?([a-h][1-8])(?:[=/(]?([QRBNqrbn])\)?)?(?:[+# ]*ep|:)?$`)
)

// IsMoveText reports whether ParseMove could read the text as a move in some position.
func IsMoveText(text string) bool {
	_, err := ParseUCI(text)
	return err == nil || Start().matcher(text) != nil
}

// ParseMove reads a legal move in UCI, standard algebraic or long algebraic notation, with figurines, zeros for
// castling and marks such as "+" or "!?". Exactly one legal move must fit.
func (p Position) ParseMove(text string) (Move, error) {
	// Algebraic notation comes first: "B2c3" moves a bishop from the second rank, whatever stands on b2.
	if m, err := ParseUCI(text); err == nil && (text[0] != 'B' || p.matcher(text) == nil) {
		if m = p.Resolve(m); !p.Allows(m) {
			return Move{}, fmt.Errorf("illegal move %s: %w", text, p.whyIllegal(m))
		}
		return m, nil
	}
	fits := p.matcher(text)
	if fits == nil {
		return Move{}, fmt.Errorf("%.20q is not a move", text)
	}
	moves := slices.DeleteFunc(p.Moves(), func(m Move) bool { return !fits(m) })
	switch len(moves) {
	case 1:
		return moves[0], nil
	case 0:
		return Move{}, fmt.Errorf("illegal move %.20s for %v", text, p.turn)
	}
	readings := make([]string, len(moves))
	for i, m := range moves {
		readings[i] = p.SAN(m)
	}
	return Move{}, fmt.Errorf("ambiguous move %.20s: it could be %s", text, strings.Join(readings, " or "))
}

// matcher returns a test for the moves that the text could mean, or nil if it is not algebraic notation.
func (p Position) matcher(text string) func(Move) bool {
	text = TrimMarks(plainLetters.Replace(text))
	groups := algebraicText.FindStringSubmatch(text)
	if groups == nil {
		if groups = castlingText.FindStringSubmatch(text); groups == nil {
			return nil
		}
		return func(m Move) bool { return p.isCastling(m) && (m.To < m.From) == (groups[1] != "") }
	}
	letter, file, rank, capture, promotion := groups[1], groups[2], groups[3], groups[4], groups[6]
	to, _ := physical.ParseSquare(groups[5])
	long := file != "" && rank != ""
	if from, err := physical.ParseSquare(file + rank); err == nil {
		to = p.Resolve(Move{From: from, To: to}).To
	}
	if letter == "" && !long {
		letter = "P"
	}
	return func(m Move) bool {
		switch {
		case m.To != to, p.isCastling(m) && !long:
			return false
		case letter == "P" && file == "" && capture == "" && m.From.File() != m.To.File():
			return false // a bare "e5" is never a capture
		}
		return strings.HasPrefix(m.From.String(), file) && strings.HasSuffix(m.From.String(), rank) &&
			(letter == "" || physical.Piece(letter[0]).Kind() == p.placement[m.From].Kind()) &&
			(capture == "" || p.Captured(m) != physical.NoPiece) &&
			(promotion == "" || physical.Piece(promotion[0]).Kind() == m.Promotion)
	}
}

// Pass returns the position after a null move, which annotators use to give the other side the move.
func (p Position) Pass() (Position, error) {
	if p.InCheck() {
		return p, errors.New("illegal null move: the king is in check")
	}
	p.halfMoves++
	p.fullMoves += int32(p.turn)
	p.turn, p.enPassant = p.turn.Other(), 0
	return p, checkMoveCount(p)
}

// MoveNumber returns the number of the move to be played as a score sheet shows it: "12." or, for Black, "12...".
func (p Position) MoveNumber() string {
	return fmt.Sprint(p.fullMoves, [...]string{physical.White: ".", physical.Black: "..."}[p.turn])
}

// SAN returns a legal move in standard algebraic notation.
func (p Position) SAN(m Move) string {
	switch text, next := p.plainSAN(m), p.After(m); {
	case next.Mated():
		return text + "#"
	case next.InCheck():
		return text + "+"
	default:
		return text
	}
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
	for other := range physical.Squares {
		if other != m.From && p.placement[other] == p.placement[m.From] && p.Allows(Move{From: other, To: m.To}) {
			rival = true
			sameFile = sameFile || other.File() == m.From.File()
			sameRank = sameRank || other.Rank() == m.From.Rank()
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
