package rules

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"lodestone/physical"
)

// pasted undoes what web pages, URLs and word processors do to a FEN.
var pasted = strings.NewReplacer("_", " ", "%20", " ", "%2F", "/", "\u2013", "-", "\u2014", "-", "\u2212", "-")

// ParseFEN reads a FEN as people paste it: quoted, as a PGN tag, from a URL, as an EPD, or without its later fields,
// which then mean White to move, no castling and no en passant. It names the defect of an impossible position.
func ParseFEN(text string) (Position, error) {
	p, err := parseFields(fenFields(text))
	if err == nil {
		err = p.checkPossible()
	}
	if err != nil {
		return Position{}, fmt.Errorf("bad FEN: %w", err)
	}
	return p, nil
}

func fenFields(text string) []string {
	fields := strings.FieldsFunc(pasted.Replace(text), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`[];\u201c\u201d\ufeff", r)
	})
	if len(fields) > 0 && strings.EqualFold(strings.TrimSuffix(fields[0], ":"), "fen") {
		return fields[1:]
	}
	return fields
}

func parseFields(given []string) (p Position, err error) {
	if len(given) == 0 {
		return p, errors.New("it is empty")
	}
	fields := [4]string{"", "w", "-", "-"}
	rest := given[copy(fields[:], given):]
	if p.placement, err = physical.ParsePlacement(strings.TrimSuffix(fields[0], "/")); err != nil {
		return p, err
	}
	switch strings.ToLower(fields[1]) {
	case "w":
	case "b":
		p.turn = physical.Black
	default:
		return p, fmt.Errorf("the side to move is %.20q, not w or b", fields[1])
	}
	for _, check := range []func() error{
		p.checkKings,
		func() error { return p.parseCastling(fields[2]) },
		func() error { return p.parseEnPassant(fields[3]) },
		func() error { return p.parseCounters(rest) },
	} {
		if err := check(); err != nil {
			return p, err
		}
	}
	return p, nil
}

func (p *Position) checkKings() error {
	var kings [2]int
	for _, piece := range p.placement {
		if piece.Kind() == physical.King {
			kings[piece.Colour()]++
		}
	}
	for colour, count := range kings {
		if count != 1 {
			return fmt.Errorf("%v has %d kings, not 1", physical.Colour(colour), count)
		}
	}
	return nil
}

func (p *Position) parseCastling(field string) error {
	if strings.Trim(field, "KQkq-ABCDEFGHabcdefgh") != "" {
		return fmt.Errorf("the castling rights %.20q are not among KQkq", field)
	}
	if strings.Trim(field, "KQkq-") != "" {
		return fmt.Errorf("the castling rights %.20q are Chess960's, and Chess960 is not supported", field)
	}
	for i, c := range castles {
		if strings.IndexByte(field, c.letter) < 0 {
			continue
		}
		if p.placement[c.king] != physical.NewPiece(c.colour, physical.King) ||
			p.placement[c.rook] != physical.NewPiece(c.colour, physical.Rook) {
			return fmt.Errorf("castling right %c needs the %v king on %v and a rook on %v (Chess960 is not supported)",
				c.letter, c.colour, c.king, c.rook)
		}
		p.castling |= 1 << i
	}
	return nil
}

func (p *Position) parseEnPassant(field string) error {
	if field == "-" {
		return nil
	}
	square, err := physical.ParseSquare(field)
	if err != nil {
		return fmt.Errorf("en passant: %w", err)
	}
	mover := p.turn.Other()
	from, _ := physical.SquareAt(square.File(), square.Rank()-forward(mover))
	to, _ := physical.SquareAt(square.File(), square.Rank()+forward(mover))
	if square.Rank() != 2+3*int(mover) || p.placement[to] != physical.NewPiece(mover, physical.Pawn) ||
		p.placement[square] != physical.NoPiece || p.placement[from] != physical.NoPiece {
		return fmt.Errorf("en passant on %v, but no %v pawn has just passed it", square, mover)
	}
	p.offerEnPassant(square)
	return nil
}

// parseCounters reads the counters, or passes over the operations that an EPD has in their place.
func (p *Position) parseCounters(fields []string) error {
	const mostMoves = 1_000_000
	p.fullMoves = 1
	if len(fields) > 0 && isEPDOperation(fields[0]) {
		return nil
	}
	for i, counter := range []*int32{&p.halfMoves, &p.fullMoves} {
		if i >= len(fields) || fields[i] == "-" {
			continue
		}
		n, err := strconv.ParseInt(fields[i], 10, 32)
		if err != nil || n < 0 || n > mostMoves {
			return fmt.Errorf("the move counter %.20q is not a number from 0 to %d", fields[i], mostMoves)
		}
		*counter = int32(n)
	}
	p.fullMoves = max(p.fullMoves, 1)
	if len(fields) > 2 && !isEPDOperation(fields[2]) {
		return fmt.Errorf("%.20q follows its last field", fields[2])
	}
	return nil
}

// isEPDOperation knows the usual operations by name, so that a move list without its keyword is not taken for one.
func isEPDOperation(word string) bool {
	const known = " acd acn acs am bm c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 ce dm eco fmvn hmvc id pm pv sm "
	return strings.Contains(known, " "+word+" ")
}

func (p Position) checkPossible() error {
	for square := range physical.Squares {
		if piece := p.placement[square]; piece.Kind() == physical.Pawn && square.Rank()%7 == 0 {
			return fmt.Errorf("a %s stands on %v, on a back rank", piece.Name(), square)
		}
	}
	if p.kingAttacked(p.turn.Other()) {
		return fmt.Errorf("%v is in check, but %v is to move", p.turn.Other(), p.turn)
	}
	return checkMoveCount(p)
}

// FEN returns the position with all six fields.
func (p Position) FEN() string {
	castling, enPassant := "", "-"
	for i, c := range castles {
		if p.castling&(1<<i) != 0 {
			castling += string(c.letter)
		}
	}
	if castling == "" {
		castling = "-"
	}
	if p.enPassant != 0 {
		enPassant = p.enPassant.String()
	}
	return fmt.Sprintf("%v %c %s %s %d %d", p.placement, "wb"[p.turn], castling, enPassant, p.halfMoves, p.fullMoves)
}
