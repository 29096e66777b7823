package service

// What service.assume_start says of the pieces. A game on Lichess is the exception to it: the gantry takes that up
// unasked, so a wrong guess either way would drive one piece into another.

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/sys/atomicfile"
)

// sittingTime is how long after the last move of a game on Lichess its pieces are taken to stand as they were left.
const sittingTime = time.Hour

// assumeStart reports whether the pieces are in the start position, or whether only a person can say. If neither,
// they stand as recorded.
func (s *Service) assumeStart(savedGame string) (tidy, ask bool) {
	switch o := s.options; {
	case !s.Config.Service.AssumeStart, o.KeepLayout, o.Mode == Inspect:
		return false, false
	case o.Mode == Private, !remote.SavedInPlay(savedGame):
		return true, false
	}
	// A computer with no real-time clock boots with the time of its last shutdown, or an earlier one.
	last, _ := os.ReadFile(s.bootPath())
	age := time.Since(atomicfile.WrittenAt(savedGame))
	if !bytes.Equal(last, thisBoot()) || age < 0 {
		return false, true
	}
	return age >= sittingTime, false
}

// recordBoot waits for the answer to any question, which the next service must otherwise ask again.
func (s *Service) recordBoot(asked bool, savedGame string) {
	if !s.Config.Service.AssumeStart || !s.options.Mode.serves() {
		return
	}
	record := func() { _ = atomicfile.Write(s.bootPath(), thisBoot()) } // without it, the next service asks
	if !asked {
		record()
		return
	}
	_ = os.Remove(s.bootPath())
	s.Games.Go(func(ctx context.Context) {
		if _, err := s.Games.Await(ctx, func(now game.Status) bool { return !now.Board.Fault.Stands() }); err == nil {
			_ = os.Chtimes(savedGame, time.Time{}, time.Now()) // the sitting begins again
			record()
		}
	})
}

func (s *Service) bootPath() string { return board.StatePath(s.Home, s.Config, "boot") + ".json" }

// thisBoot returns the text of the file that names a boot. Only Linux has an id: other systems have a real-time clock.
func thisBoot() []byte {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return fmt.Appendf(nil, "{\"version\": 1, \"id\": %q}\n", bytes.TrimSpace(id))
}
