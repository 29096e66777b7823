package rules

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"lodestone/physical"
)

// ParseFEN reads a FEN as people paste it: quoted, as a PGN tag, in a web address, as an EPD, or without its later
// fields, which then mean White to move, no castling and no en passant. It names the defect of an impossible position.
// Editors often leave castling rights and an en passant square that the pieces belie. Those are dropped; see Note.
func ParseFEN(text string) (Position, error) {
	p, _, err := parseFEN(text)
	if err != nil {
		return Position{}, fmt.Errorf("bad FEN: %w", err)
	}
	return p, nil
}

// Note returns what to tell the user about a text that ParseFEN, ParseSetup or ParseGame has accepted. That is usually
// nothing.
func Note(text string) string {
	words := strings.Fields(text)
	if i := indexOfMoves(words); i >= 0 {
		text = strings.Join(words[:i], " ")
	}
	_, notes, _ := parseFEN(text)
	return strings.Join(notes, "; ")
}

func parseFEN(text string) (p Position, notes []string, err error) {
	given, err := fenFields(text)
	if err != nil {
		return p, nil, err
	}
	if len(given) == 0 {
		return p, nil, errors.New("it is empty")
	}
	fields := [4]string{"", "w", "-", "-"}
	counters := given[copy(fields[:], given):]
	placement, err := physical.ParsePlacement(strings.TrimSuffix(fields[0], "/"))
	if err != nil {
		return p, nil, err
	}
	p.putAll(placement)
	if err := cmp.Or(p.parseTurn(fields[1]), p.checkKings()); err != nil { // what follows needs the kings
		return p, nil, err
	}
	lostRights, castlingErr := p.parseCastling(fields[2])
	if lostRights != "" {
		notes = append(notes, "the castling rights "+lostRights+" were dropped, as their king or rook has moved")
	}
	lostEnPassant, enPassantErr := p.parseEnPassant(fields[3])
	if lostEnPassant {
		notes = append(notes, fmt.Sprintf("en passant on %s was dropped, as no %v pawn has just passed it", fields[3], p.turn.Other()))
	}
	if err := cmp.Or(castlingErr, enPassantErr, p.parseCounters(counters), p.checkPossible()); err != nil {
		return p, nil, err
	}
	return p, notes, nil
}

func (p *Position) parseTurn(field string) error {
	switch strings.ToLower(field) {
	case "w":
	case "b":
		p.turn = physical.Black
	default:
		return fmt.Errorf("the side to move is %.20q, not w or b", field)
	}
	return nil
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

func (p *Position) parseEnPassant(field string) (dropped bool, err error) {
	if field == "-" {
		return false, nil
	}
	square, err := physical.ParseSquare(field)
	if err != nil {
		return false, fmt.Errorf("en passant: %w", err)
	}
	mover := p.turn.Other()
	from, to := square-8, square+8
	if mover == physical.Black {
		from, to = to, from
	}
	if square.Rank() != 2+3*int(mover) || p.placement[to] != physical.NewPiece(mover, physical.Pawn) ||
		p.placement[square] != physical.NoPiece || p.placement[from] != physical.NoPiece {
		return true, nil
	}
	p.offerEnPassant(square)
	return false, nil
}

func (p *Position) parseCounters(fields []string) error {
	const maxMoves = 1_000_000
	p.fullMoves = 1
	for i, counter := range []*int32{&p.halfMoves, &p.fullMoves} {
		if i >= len(fields) || fields[i] == "-" {
			continue
		}
		n, err := strconv.ParseInt(fields[i], 10, 32)
		if err != nil || n < 0 || n > maxMoves {
			return fmt.Errorf("the move counter %.20q is not a number from 0 to %d", fields[i], maxMoves)
		}
		*counter = int32(n)
	}
	p.fullMoves = max(p.fullMoves, 1)
	if len(fields) > 2 {
		return fmt.Errorf("%.20q follows its last field", fields[2])
	}
	return nil
}

func (p *Position) checkPossible() error {
	for square := range backRanks.All() {
		if piece := p.placement[square]; piece.Kind() == physical.Pawn {
			return fmt.Errorf("a %s stands on %v, on a back rank", piece.Name(), square)
		}
	}
	if p.kingAttacked(p.turn.Other()) {
		return fmt.Errorf("%v is in check, but %v is to move", p.turn.Other(), p.turn)
	}
	return checkMoveCount(*p)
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
