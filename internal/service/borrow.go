package service

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/game/words"
)

// ErrHalted is why a borrowed gantry's context ends at a halt.
var ErrHalted = errors.New("the board was halted: `lodestone status` says what it needs")

const markPeriod = 50 * time.Millisecond

// Borrow lends the gantry to a command that drives it without a board, once it is sure that the head may move. The
// context that use is given ends at a halt, and use must then stop the gantry and close it.
func Borrow(ctx context.Context, l *gantry.Launcher, use func(context.Context) error) error {
	lock, err := TakeLock(ctx, l.Home)
	if err != nil {
		return err
	}
	defer lock.Release()
	fault := func() board.Fault { return Recorded(l.Home, l.Config, true).Fault }
	voice := words.Commands(l.Config.Machine)
	if l.MagnetMayBeOn() {
		_ = l.SwitchOff(ctx) // a failure shows in the fault
	}
	if f := fault(); f.Halted || f.HeadLost || f.MagnetOn {
		return errors.New(voice.Fault(f))
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	mark := journal.HaltMark(board.JournalPath(l.Home, l.Config))
	returned := make(chan struct{})
	defer close(returned)
	lock.AnswerHalts(func() (string, error) {
		cancel(ErrHalted)
		err := mark.SetDurably()
		<-returned
		MarkInstructionShown(l)
		f := fault()
		if f.MagnetOn {
			err = errors.New(voice.Fault(f))
		}
		return voice.Fault(f), err
	})
	go func() { // for a halt that cannot reach the socket, and can only leave its mark
		for ; ctx.Err() == nil; time.Sleep(markPeriod) {
			if mark.IsSet() {
				cancel(ErrHalted)
			}
		}
	}()
	err = use(ctx)
	if errors.Is(context.Cause(ctx), ErrHalted) {
		err = ErrHalted
	}
	if l.MagnetMayBeOn() && l.SwitchOff(context.Background()) != nil && l.MagnetMayBeOn() {
		err = errors.Join(errors.New(words.MagnetWarning), err)
	}
	return err
}

// MarkInstructionShown records that a borrower that stopped in good order has shown what the board needs, so that the
// first resume is not refused.
func MarkInstructionShown(l *gantry.Launcher) {
	if j, err := journal.Open(board.JournalPath(l.Home, l.Config), l.Config.Machine); err == nil && (l.HeadLost() || j.State().Doubt != nil) {
		state := j.State()
		state.Asked = true
		_ = j.Replace(state) // else resume shows it once more
		j.Close()
	}
}
