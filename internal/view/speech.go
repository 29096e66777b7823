package view

import "lodestone/internal/game/announce"

// speechState is what the page may say aloud.
type speechState struct {
	Said     []utterance `json:"said"`     // what is still worth hearing, the most urgent first
	Problems []string    `json:"problems"` // of the host's voice and the owner's program
}

type utterance struct {
	Number int    `json:"number"` // rises with each, from 1 at the service's start
	Kind   string `json:"kind"`
	Text   string `json:"text"`
}

func describeSpeech(s announce.Status) speechState {
	return speechState{
		Said:     each(s.Recent, func(a announce.Announcement) utterance { return utterance{a.Number, string(a.Kind), a.Text} }),
		Problems: each(s.Problems, sentence),
	}
}
