package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/rules"
	"lodestone/physical"
)

const (
	frameTime     = 30 * time.Millisecond // the least between two states
	heartbeatTime = 5 * time.Second
	patienceTime  = 10 * time.Second // with a viewer that does not read
	mostPlies     = 600              // of the move list
)

// state is all that the page shows. page/types.js describes the same fields.
type state struct {
	Edition string       `json:"edition"`
	Pieces  [][2]float64 `json:"pieces"`
	Head    [2]float64   `json:"head"`
	Aside   []int        `json:"aside"`
	Drags   []path       `json:"drags"`
	Motion  *motion      `json:"motion"`
	Speed   float64      `json:"speed"`

	Activity    string  `json:"activity"`
	DragsDone   int     `json:"dragsDone"`
	Seconds     float64 `json:"seconds"`
	SecondsLeft float64 `json:"secondsLeft"`

	Fault   string      `json:"fault"`
	Doubt   *int        `json:"doubt"`
	AskedAt [2]float64  `json:"askedAt"`
	Notes   []string    `json:"notes"`
	Game    gameSummary `json:"game"`
}

type path [][2]float64

type motion struct {
	Path         path    `json:"path"`
	Piece        *int    `json:"piece"`
	Elapsed      float64 `json:"elapsed"` // in the gantry's seconds, as are the rest
	Seconds      float64 `json:"seconds"`
	Grab         float64 `json:"grab"`
	Release      float64 `json:"release"`
	Acceleration float64 `json:"acceleration"`
	LagMM        float64 `json:"lag"`
}

type gameSummary struct {
	Moves    [][2]string `json:"moves"` // each its number, such as "12...", and its notation
	Last     string      `json:"last"`
	Legal    []string    `json:"legal"` // that the visitor may play now
	Caption  string      `json:"caption"`
	Playable bool        `json:"playable"`
	Watching bool        `json:"watching"`
}

// stream sends the latest state whenever it changes. States in between are never queued.
func (v *View) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for sheet := new(scoreSheet); r.Method != http.MethodHead; time.Sleep(frameTime) {
		status, boardChanged := v.Owner.Status()
		s := v.describe(status)
		visitorChanged := v.visitor.describe(status, &s)
		s.Game.Moves = sheet.follow(status.Game)
		text, err := json.Marshal(s)
		if err != nil {
			return
		}
		_ = control.SetWriteDeadline(time.Now().Add(patienceTime))
		if _, err := fmt.Fprintf(w, "data: %s\n\n", text); err != nil || control.Flush() != nil {
			return
		}
		select {
		case <-boardChanged:
		case <-visitorChanged:
		case <-time.After(heartbeatTime):
		case <-r.Context().Done():
			return
		}
	}
}

func (v *View) describe(status board.Status) state {
	m := v.Config.Machine
	s := state{
		Edition: v.edition, Head: pair(status.Layout.Head), Aside: []int{}, Drags: []path{}, Speed: status.Speed,
		Activity: activity(status), DragsDone: status.DragsDone, Seconds: status.Seconds, SecondsLeft: status.SecondsLeft,
		Fault: status.Fault, Doubt: status.Doubt, AskedAt: pair(status.AskedAt), Notes: append([]string{}, status.Errands...),
	}
	for i, p := range status.Layout.Pieces {
		s.Pieces = append(s.Pieces, pair(p.At))
		_, onSquare := m.SquareUnder(p.At)
		if _, onSlot := m.SlotUnder(p.At); !onSquare && !onSlot {
			s.Aside = append(s.Aside, i)
		}
	}
	for _, drag := range status.Drags {
		s.Drags = append(s.Drags, pairs(drag.Path))
	}
	if now := status.Motion; now != nil {
		s.Motion = &motion{
			Path: pairs(now.Path), Piece: now.Piece, Elapsed: time.Since(now.Began).Seconds() * status.Speed, Seconds: now.Seconds,
			Acceleration: m.Gantry.AccelerationMMS2, LagMM: m.Magnet.LagMM,
		}
		if now.Piece != nil {
			s.Motion.Grab, s.Motion.Release = m.Magnet.DwellSeconds()
		}
	}
	if status.Stuck != "" {
		s.Notes = append(s.Notes, status.Stuck)
	}
	for _, square := range status.StandIns {
		s.Notes = append(s.Notes, fmt.Sprintf("the pawn on %v stands in for another piece", square))
	}
	return s
}

func activity(status board.Status) string {
	switch {
	case status.Halted:
		return "Halted"
	case status.Fault != "":
		return "Needs you"
	case status.Link == board.Connecting:
		return "Connecting"
	case status.Jobs > 0:
		return "Moving"
	}
	return "At rest"
}

// describe adds the visitor's part, and returns a channel that is closed when that next changes.
func (v *visitor) describe(status board.Status, s *state) <-chan struct{} {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.notice != "" {
		s.Notes = append(s.Notes, v.notice)
	}
	game, err := v.playable(status)
	g := gameSummary{Legal: []string{}, Playable: err == nil, Watching: v.watching() && err == nil}
	if status.Game != nil && status.Game.Ply() > 0 {
		g.Last, g.Caption = status.Game.Last().String(), outcome(status.Game)
	}
	switch {
	case status.Fault != "":
		g.Caption = "Waiting for the board"
	case status.Players > 0:
		g.Caption = cmp.Or(g.Caption, "Following a GUI")
	case err != nil:
		g.Caption = "Reset the board to play"
	case g.Watching:
		g.Caption = cmp.Or(g.Caption, "The engine plays itself")
	case outcome(game) != "":
		g.Caption = outcome(game)
	case game == v.game && v.enginePlays[game.Position().Turn()]:
		g.Caption = "The engine is thinking"
	default:
		g.Caption = "Your move: pick a " + game.Position().Turn().String() + " piece"
		for _, move := range game.Position().Moves() {
			g.Legal = append(g.Legal, move.String())
		}
	}
	s.Game = g
	return v.changed
}

// scoreSheet keeps a game's notation, so that each new move costs only itself.
type scoreSheet struct {
	game  *rules.Game
	moves [][2]string
}

func (s *scoreSheet) follow(game *rules.Game) [][2]string {
	if game == nil {
		return [][2]string{}
	}
	if s.game == nil || !game.Extends(s.game) {
		s.game, s.moves = game.At(game.Ply()-mostPlies), [][2]string{}
	}
	for _, step := range game.Since(s.game.Ply()) {
		before := s.game.Position()
		s.game, s.moves = step, append(s.moves, [2]string{before.MoveNumber(), before.SAN(step.Last())})
	}
	s.moves = s.moves[max(0, len(s.moves)-mostPlies):]
	return s.moves
}

func pair(p physical.Point) [2]float64 { return [2]float64{p.X, p.Y} }

func pairs(points []physical.Point) path {
	converted := make(path, len(points))
	for i, p := range points {
		converted[i] = pair(p)
	}
	return converted
}
