package archive

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
)

const (
	idTag      = "LodestoneGame"
	sumTag     = "LodestoneSum" // by which an edit of the file is noticed
	unsummed   = "00000000"
	dateLayout = "2006.01.02"
	andThen    = " / " // between those who played one side
)

var (
	sideTags = [2]string{"White", "Black"}
	// ownComment matches those that Record.text makes.
	ownComment = regexp.MustCompile(`^(?:\[%clk (\d+):(\d\d):([\d.]+)\])? ?(?:(.*) takes over)?$`)
)

// Key says which game a file holds.
type Key struct {
	Number int       // where it was last found, if that is known
	ID     string    // empty for a game that was kept before games had one: Began then tells it apart
	Began  time.Time // to the second
}

// Record is one game.
type Record struct {
	Key
	Tags   []pgn.Tag
	Names  [2]string // of those who have the seats, by colour
	Moves  *rules.Game
	Notes  []Note // of its first plies
	Result string
}

// Note is what is known of one ply.
type Note struct {
	By   string        `json:"by,omitempty"`      // who played it; empty for whoever has the seat
	Left time.Duration `json:"left_ns,omitempty"` // on their clock after it; 0 if that is not known
}

func (k Key) matches(e Entry) bool {
	return e.Damaged == nil && e.Tags[idTag] == k.ID && (k.ID != "" || e.Tags["Date"]+e.Tags["Time"] == k.Began.Format(dateLayout+time.TimeOnly))
}

// readNote reads a comment that Record.text made. By is empty unless somebody took over.
func readNote(comment string) (note Note, own bool) {
	parts := ownComment.FindStringSubmatch(strings.Join(strings.Fields(comment), " "))
	if parts == nil {
		return note, false
	}
	left, _ := time.ParseDuration(parts[1] + "h" + parts[2] + "m" + parts[3] + "s") // none is 0
	return Note{parts[4], left}, true
}

func sumLine(sum string) []byte { return fmt.Appendf(nil, "[%s %q]", sumTag, sum) }

// checksum leaves out the spaces and line ends, which an editor may change unasked.
func checksum(text []byte) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(bytes.Join(bytes.Fields(plain(text)), nil)))
}

// edited reports whether somebody has changed the file. In one from before sumTag, only notes among the moves show.
func (e Entry) edited() bool {
	if sum, ok := e.Tags[sumTag]; ok {
		return sum != checksum(bytes.Replace(e.text, sumLine(sum), sumLine(unsummed), 1))
	}
	return e.moves.extras || slices.ContainsFunc(e.moves.comments, func(comment string) bool {
		_, own := readNote(comment)
		return !own
	})
}

// Key returns that of the entry's game.
func (e Entry) Key() Key {
	began, _ := time.ParseInLocation(dateLayout+time.TimeOnly, e.Tags["Date"]+e.Tags["Time"], time.Local) // else it matches no file
	return Key{e.Number, e.Tags[idTag], began}
}

// text credits a side to all who moved for it, and says in a comment where each took over.
func (r Record) text() ([]byte, error) {
	var credits [2][]string
	var movers [2]string
	annotations := make([]pgn.Annotation, r.Moves.Ply())
	for ply, side := 0, r.Moves.At(0).Position().Turn(); ply < len(annotations); ply, side = ply+1, side.Other() {
		var note Note
		if ply < len(r.Notes) {
			note = r.Notes[ply]
		}
		if tenths := note.Left / (time.Second / 10); note.Left > 0 {
			reading := fmt.Sprintf("%d:%02d:%02d.%d", tenths/36000, tenths/600%60, tenths/10%60, tenths%10)
			annotations[ply].Comment = "[%clk " + strings.TrimSuffix(reading, ".0") + "] "
		}
		by := cmp.Or(note.By, r.Names[side])
		if movers[side] != "" && movers[side] != by {
			annotations[ply].Comment += by + " takes over"
		}
		if movers[side] = by; !slices.Contains(credits[side], by) {
			credits[side] = append(credits[side], by)
		}
	}
	tags := []pgn.Tag{{Name: "Date", Value: r.Began.Format(dateLayout)}, {Name: "Time", Value: r.Began.Format(time.TimeOnly)}}
	for side, name := range sideTags {
		tags = append(tags, pgn.Tag{Name: name, Value: cmp.Or(strings.Join(credits[side], andThen), r.Names[side])})
	}
	tags = slices.Concat(tags, r.Tags, []pgn.Tag{{Name: idTag, Value: r.ID}, {Name: sumTag, Value: unsummed}})
	var text bytes.Buffer
	err := pgn.Write(&text, tags, r.Moves, r.Result, annotations...)
	return bytes.Replace(text.Bytes(), sumLine(unsummed), sumLine(checksum(text.Bytes())), 1), err
}

// Reopen reads a game so that it can be played on, with the tags apart. A game that somebody has edited gets no key,
// so that its file stays as it is.
func (a Archive) Reopen(number int) (r Record, tags map[string]string, err error) {
	entry := a.entry(number)
	game, err := entry.game()
	if err != nil {
		return r, nil, err
	}
	r = Record{Key: entry.Key(), Moves: game.Played(), Result: entry.moves.result}
	for side, name := range sideTags {
		r.Names[side], _, _ = strings.Cut(game.Tags[name], andThen)
	}
	side := game.Start.Turn()
	for _, comment := range entry.moves.comments[:min(entry.Plies, r.Moves.Ply())] {
		note, _ := readNote(comment)
		r.Names[side] = cmp.Or(note.By, r.Names[side])
		r.Notes, side = append(r.Notes, Note{r.Names[side], note.Left}), side.Other()
	}
	if entry.edited() || entry.Plies != r.Moves.Ply() || r.Began.IsZero() {
		r.Key = Key{Began: time.Now()}
	}
	return r, game.Tags, nil
}
