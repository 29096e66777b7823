package service

import (
	"encoding/json"
	"os"
	"path/filepath"

	"lodestone/internal/sys/atomicfile"
)

// lastBoard is the file that names the real board that a home last drove. A GUI's options may have chosen it, and a
// halt must find it without them.
type lastBoard struct {
	Version int    `json:"version"`
	Machine string `json:"machine"`
	Backend string `json:"backend"`
}

func lastBoardPath(home string) string { return filepath.Join(home, "last-board.json") }

func (c Choice) saveAsLastBoard(home string) error {
	if last, ok := LastRealBoard(home); ok && last == c {
		return nil
	}
	text, _ := json.Marshal(lastBoard{1, c.Machine, c.Backend}) // it holds only strings
	return atomicfile.Write(lastBoardPath(home), append(text, '\n'))
}

// LastRealBoard returns the choice with which a home last drove a real board.
func LastRealBoard(home string) (Choice, bool) {
	var r lastBoard
	text, err := os.ReadFile(lastBoardPath(home))
	ok := err == nil && json.Unmarshal(text, &r) == nil && r.Version == 1
	return Choice{r.Machine, r.Backend}, ok
}
