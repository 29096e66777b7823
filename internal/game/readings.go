package game

import (
	"fmt"
	"strings"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
)

const (
	maxLogEntries = 8192
	logRest       = 5 * time.Second // at the end of a log, so that its last reading is judged
)

// readingLog is what the recogniser has lately been given.
type readingLog []logEntry

// logEntry is a reading, or else the game that the recogniser was reset to.
type logEntry struct {
	at      time.Time
	reading sense.Reading
	game    *rules.Game
}

func (l *readingLog) begin(game *rules.Game) { l.append(logEntry{at: time.Now(), game: game}) }
func (l *readingLog) add(u sense.Update)     { l.append(logEntry{at: u.At, reading: u.Reading}) }

// append drops the oldest entries a game at a time. A game that fills the log alone keeps its beginning.
func (l *readingLog) append(entry logEntry) {
	for i := 1; len(*l) >= maxLogEntries && i < len(*l); i++ {
		if (*l)[i].game != nil {
			*l = (*l)[i:]
			break
		}
	}
	if len(*l) < maxLogEntries || entry.game != nil {
		*l = append(*l, entry)
	}
}

// SensorLog returns the latest readings as `lodestone recognise` reads them, with a position line wherever the gantry
// has moved.
func (m *Manager) SensorLog() (string, error) {
	if !m.table.Config.Sensors.Present() {
		return "", ErrNoSensors
	}
	m.mu.Lock()
	log := m.table.reader.log
	m.mu.Unlock()
	var text strings.Builder
	var ms int64
	for i, entry := range log {
		if entry.game != nil {
			fmt.Fprintln(&text, "position", entry.game)
			continue
		}
		ms = max(ms, entry.at.Sub(log[0].at).Milliseconds())
		fmt.Fprintln(&text, ms, entry.reading)
		if i == len(log)-1 {
			fmt.Fprintln(&text, ms+logRest.Milliseconds(), entry.reading)
		} else if next := log[i+1]; next.game != nil {
			ms = max(ms, next.at.Sub(log[0].at).Milliseconds())
			fmt.Fprintln(&text, ms, entry.reading)
		}
	}
	return text.String(), nil
}
