package announce

import (
	"slices"
	"time"
)

// maxBacklog bounds what is kept for a listener. The oldest are dropped.
const maxBacklog = 256

// backlog is what a listener has yet to be told, in order.
type backlog []Announcement

// with adds an announcement. A magnet's goes first, and any demand takes the place of its earlier tellings.
func (b backlog) with(a Announcement) backlog {
	b = slices.DeleteFunc(slices.Clone(b[max(0, len(b)-maxBacklog+1):]), func(old Announcement) bool { return a.demand != 0 && old.demand != 0 })
	if a.Kind == Magnet {
		return slices.Insert(b, 0, a)
	}
	return append(b, a)
}

// fresh leaves out old news, and any demand but the one that stands.
func (b backlog) fresh(now time.Time, demand int) backlog {
	return slices.DeleteFunc(slices.Clone(b), func(a Announcement) bool {
		if a.demand != 0 {
			return a.demand != demand
		}
		return now.After(a.staleAt)
	})
}

// caughtUp leaves out the play before the last move and its reply. A voice is slower than a quick game.
func (b backlog) caughtUp() (kept backlog) {
	moves := 0
	for _, a := range slices.Backward(b) {
		overtaken := (a.Kind == Move || a.Kind == Check) && moves >= 2 || a.Kind == Turn && moves > 0
		if a.Kind == Move {
			moves++
		}
		if !overtaken {
			kept = append(kept, a)
		}
	}
	slices.Reverse(kept)
	return kept
}
