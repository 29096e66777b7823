package archive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/textfile"
)

var errNoGame = errors.New("there is no kept game")

// Entry is a row of the list of games.
type Entry struct {
	*pgn.Game  // its number and its tags, without its moves
	Plies      int
	Unfinished bool
	Damaged    error // why its file is no game; the rest is then empty

	text  []byte
	moves moveText
}

func (a Archive) entry(number int) Entry {
	text, err := os.ReadFile(a.path(number))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w %d", errNoGame, number)
	}
	if err != nil {
		return Entry{Game: &pgn.Game{Number: number}, Damaged: err}
	}
	text = plain(text)
	rest := text
	for bytes.HasPrefix(rest, []byte("[")) {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	game, err := pgn.NewReader(bytes.NewReader(text[:len(text)-len(rest)])).Skim() // which would read the moves too, slowly
	moves := scanMoves(string(rest) + "\n")
	if err != nil || len(game.Tags) == 0 || moves.result == "" || bytes.IndexByte(text, 0) >= 0 {
		return Entry{Game: &pgn.Game{Number: number}, Damaged: fmt.Errorf("the kept game %d is damaged: %s", number, a.path(number))}
	}
	game.Number = number
	return Entry{Game: game, Plies: len(moves.comments), Unfinished: moves.result == "*", text: append(text, "\n\n"...), moves: moves}
}

// plain returns a file's text as UTF-8 with LF line ends, however an editor has saved it.
func plain(file []byte) []byte {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(file))) // what cannot be decoded is replaced
	return bytes.TrimSpace(text)
}

// moveText is the shape of a game's main line, which is much cheaper to find than its moves.
type moveText struct {
	comments []string // one for each ply
	result   string   // empty if the text stops short
	extras   bool     // it has variations or glyphs, or text before or after the moves
}

func endsWord(c rune) bool {
	return c <= ' ' || c == '.' || c == '{' || c == '}' || c == '(' || c == ')' || c == ';'
}

func scanMoves(text string) (m moveText) {
	for depth := 0; ; {
		if text = strings.TrimLeft(text, " \n."); text == "" {
			return m
		}
		end := strings.IndexFunc(text, endsWord) // one follows the last word
		switch word := text[:end]; {
		case text[0] == '{' || text[0] == ';':
			comment, closer := "", "}"
			if text[0] == ';' {
				closer = "\n"
			}
			comment, text, _ = strings.Cut(text[1:], closer)
			if ply := len(m.comments) - 1; ply >= 0 {
				m.comments[ply] += comment
			} else {
				m.extras = true
			}
		case word == "":
			depth += strings.Count(text[:1], "(") - strings.Count(text[:1], ")")
			m.extras, end = true, 1
		case depth > 0, strings.Trim(word, "0123456789") == "":
		case word == "*" || word == "1-0" || word == "0-1" || word == "1/2-1/2":
			m.result, m.extras = word, m.extras || strings.TrimSpace(text[end:]) != ""
			return m
		default:
			m.extras = m.extras || strings.ContainsAny(word, "$!?")
			if word[0] != '$' {
				m.comments = append(m.comments, "")
			}
		}
		text = text[end:]
	}
}

// List returns the newest games, the oldest first, and reads no others. A limit of 0 is none.
func (a Archive) List(limit int) (entries []Entry, err error) {
	numbers, err := a.Numbers()
	if limit > 0 {
		numbers = last(numbers, limit)
	}
	for _, number := range numbers {
		if entry := a.entry(number); !errors.Is(entry.Damaged, errNoGame) {
			entry.text, entry.moves = nil, moveText{}
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Text returns a game's PGN, with a blank line after it.
func (a Archive) Text(number int) ([]byte, error) {
	entry := a.entry(number)
	return entry.text, entry.Damaged
}

// Export writes every game that is sound. Its error names the others.
func (a Archive) Export(w io.Writer) error {
	numbers, problems := a.Numbers()
	for _, number := range numbers {
		text, err := a.Text(number)
		if _, err := w.Write(text); err != nil {
			return err
		}
		if !errors.Is(err, errNoGame) {
			problems = errors.Join(problems, err)
		}
	}
	return problems
}

// Game reads a game with its moves. The number 0 stands for the newest that has any.
func (a Archive) Game(number int) (*pgn.Game, error) {
	if number != 0 {
		return a.entry(number).game()
	}
	numbers, err := a.Numbers()
	if err != nil {
		return nil, err
	}
	for _, number := range slices.Backward(numbers) {
		if game, err := a.Game(number); err == nil && len(game.Moves) > 0 {
			return game, nil
		}
	}
	return nil, errors.New("no game has been kept yet")
}

func (e Entry) played() (moves *rules.Game, result string) {
	game, err := e.game()
	if err != nil {
		return nil, ""
	}
	return game.Played(), e.moves.result
}

func (e Entry) holds(r Record) bool {
	moves, result := e.played()
	return moves != nil && moves.String() == r.Moves.String() && result == cmp.Or(r.Result, "*")
}

func (e Entry) game() (*pgn.Game, error) {
	if e.Damaged != nil {
		return nil, e.Damaged
	}
	game, err := pgn.NewReader(bytes.NewReader(e.text)).Next()
	if err != nil || game.Err != nil {
		return nil, fmt.Errorf("the kept game %d cannot be read", e.Number)
	}
	game.Number = e.Number
	return game, nil
}
