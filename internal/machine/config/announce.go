package config

import "lodestone/internal/machine/tomlfile"

// Amount is how much is said aloud.
type Amount string

// The amounts.
const (
	SpeakAll    Amount = "all"
	SpeakAlerts Amount = "alerts" // all but the moves, and whose turn it is
	SpeakOff    Amount = "off"
)

// Announce says who is told what happens on the board.
type Announce struct {
	Speak   Amount
	Chosen  bool     // the file names an amount or a voice, so that a missing voice is a problem
	Voice   []string // speaks its standard input; nil for whichever is installed
	Program []string // gets every announcement as a line of JSON; nil for none
}

func readAnnounce(t *tomlfile.Table, dir string, sensors Sensors) Announce {
	speak, voice, program := t.Key("speak"), t.Key("voice"), t.Key("program")
	usual := SpeakOff
	if voice.Given() || sensors.Present() && !sensors.Simulated() {
		usual = SpeakAll
	}
	a := Announce{Speak: Amount(speak.Or(string(usual)).OneOf("all", "alerts", "off")), Chosen: speak.Given() || voice.Given()}
	if voice.Given() {
		a.Voice = readArgv(voice, dir)
	}
	if program.Given() {
		a.Program = readArgv(program, dir)
	}
	return a
}
