package view

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/board/gantry"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/coach"
)

const (
	frameTime     = 30 * time.Millisecond // the least between two states
	heartbeatTime = 2 * time.Second
	writeTimeout  = 10 * time.Second // for a viewer that does not read
)

//go:generate go test -run TestThePagesTypesAreCurrent -update

// state is all that the page shows. Its squares are the game's, and its pieces are named by their index in pieces.
type state struct {
	Edition string `json:"edition"` // of the page, which reloads at a change
	tableState
	gantryState
	faultState
	beliefState
	noteState
	Game    gameState     `json:"game"`
	Sensors *sensorState  `json:"sensors"` // nil with none
	Lichess lichessState  `json:"lichess"`
	Coach   *coach.Advice `json:"coach"` // nil unless the game is a local one
	Speech  speechState   `json:"speech"`
}

func (v *View) describe(status game.Status, account lichess.Status, sheets *scoreSheets) state {
	m := v.Config.Machine
	if v.Config.Backend.Simulated() && gantry.MagnetMark(v.Home).IsSet() { // of the home's real board
		status.Board.Fault.MagnetOn = true
	}
	speech, _ := v.Announcer.Status()
	return state{
		Edition:     v.edition,
		tableState:  describeTable(m, status.Board, &status.Game),
		gantryState: describeGantry(status.Board),
		faultState:  describeFault(m, status.Board),
		beliefState: describeBelief(m, status),
		noteState:   describeNotes(m, status, v.portNote),
		Game:        describeGame(status, sheets),
		Coach:       coach.AdviceIn(v.Games),
		Lichess:     describeLichess(account, status, v.Config.Machine),
		Sensors:     v.describeSensors(status),
		Speech:      describeSpeech(speech),
	}
}

// State returns what a page would be sent now.
func State(host *action.Host) any {
	status, _, _ := host.Games.Status()
	account, _ := host.Lichess.Status()
	return (&View{Options: Options{Host: host}}).describe(status, account, new(scoreSheets))
}

// stream sends the latest state whenever it changes. States in between are never queued.
func (v *View) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for sheets := new(scoreSheets); r.Method != http.MethodHead; time.Sleep(frameTime) {
		status, gameChanged, boardChanged := v.Games.Status()
		account, accountChanged := v.Lichess.Status()
		_, announced := v.Announcer.Status()
		text, err := json.Marshal(v.describe(status, account, sheets))
		if err != nil {
			v.Log.Error("the state cannot be sent", "error", err)
			return
		}
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := fmt.Fprintf(w, "data: %s\n\n", text); err != nil || control.Flush() != nil {
			return
		}
		select {
		case <-boardChanged:
		case <-gameChanged:
		case <-accountChanged:
		case <-announced:
		case <-time.After(heartbeatTime):
		case <-r.Context().Done():
			return
		}
	}
}
