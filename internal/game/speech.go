package game

import "lodestone/physical"

// Speech is what is announced of an event of a mode's or a feature's own kind. It may be the event's News itself.
type Speech struct {
	Text    string            // a short sentence for the ear. Moves in it may be in SAN or UCI
	Squares []physical.Square // of the game, that it is about
	// Stands makes it an instruction, which is repeated for as long as this holds. It must change nothing.
	Stands func(Status) bool
}

// Speaker is News that is announced, under the kind of its event.
type Speaker interface{ Speech() Speech }

// Speech implements Speaker.
func (s Speech) Speech() Speech { return s }
