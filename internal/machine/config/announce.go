package config

import "slices"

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

type announceTable struct {
	Speak   any `toml:"speak"`
	Voice   any `toml:"voice"`
	Program any `toml:"program"`
}

func (f *file) announce(r *reader, dir string, sensors Sensors) Announce {
	given := f.Announce
	a := Announce{Speak: SpeakOff, Chosen: given.Speak != nil || given.Voice != nil}
	if given.Voice != nil || sensors.Present() && !sensors.Simulated() {
		a.Speak = SpeakAll
	}
	if given.Speak != nil {
		text, _ := given.Speak.(string)
		if a.Speak = Amount(text); !slices.Contains([]Amount{SpeakAll, SpeakAlerts, SpeakOff}, a.Speak) {
			r.wrong("announce.speak", given.Speak, `"all", "alerts" or "off"`)
		}
	}
	if given.Voice != nil {
		a.Voice = r.argv("announce.voice", given.Voice, dir)
	}
	if given.Program != nil {
		a.Program = r.argv("announce.program", given.Program, dir)
	}
	return a
}
