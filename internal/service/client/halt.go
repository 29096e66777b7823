package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
	"lodestone/internal/service"
	"lodestone/internal/sys/atomicfile"
)

const (
	signOfLifeTimeout = 3 * time.Second // from whoever is told to halt
	stopTimeout       = 2 * time.Minute
)

var (
	errSilent    = errors.New("the board service does not answer, so the magnet and the gantry may still be on: cut the board's power")
	errUnreached = errors.New("whatever has the board cannot be reached, so it stops only after the drag in hand: cut the board's power if that is too late")
)

// Halt halts the board, whoever has it and whatever the options name. It returns what the board then needs.
func Halt(ctx context.Context, o Options) (needs string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, stopTimeout, errSilent)
	defer cancel()
	for deadline := time.Now().Add(service.LockTime); ; {
		needs, err = haltOnce(ctx, o)
		changingHands := errors.Is(err, ErrGone) || errors.Is(err, service.ErrRunning) || errors.Is(err, service.ErrHeld)
		if !changingHands {
			break
		}
		o.writeHaltMarks()
		if time.Now().After(deadline) {
			return "", errUnreached
		}
	}
	if needs == "" && err != nil {
		o.writeHaltMarks()
	}
	return needs, err
}

// writeHaltMarks records a halt that nobody has taken. A board looks for its mark before each step.
func (o Options) writeHaltMarks() {
	_ = journal.HaltMark(board.JournalPath(o.Home, &config.Config{})).SetDurably()
	if c, err := o.Choice.Load(o.Home); err == nil {
		_ = journal.HaltMark(board.JournalPath(o.Home, c)).SetDurably()
	}
}

func haltOnce(ctx context.Context, o Options) (needs string, err error) {
	if conn, err := service.DialToHalt(o.Home); err == nil {
		return haltOver(ctx, conn)
	}
	locking, cancel := context.WithTimeout(ctx, 50*time.Millisecond) // a new holder soon listens
	defer cancel()
	lock, err := service.TakeLock(locking, o.Home)
	if err != nil {
		return "", err
	}
	lock.Release()
	needs, simulated, err := haltJournal(ctx, o)
	if !simulated {
		return needs, err
	}
	// The home may have a real board too, which a GUI's options or a flag chose.
	if last, ok := service.LastRealBoard(o.Home); ok && last != o.Choice {
		o.Choice = last
		needs, _, err = haltJournal(ctx, o)
		return needs + flagsOf(last), err
	}
	if path := board.JournalPath(o.Home, &config.Config{}); !atomicfile.WrittenAt(path).IsZero() {
		err = errors.Join(err, journal.HaltMark(path).SetDurably())
	}
	if gantry.MagnetMark(o.Home).IsSet() {
		return "", errors.New(words.MagnetWarning + ", or run `lodestone halt --machine FILE` for the real board")
	}
	return needs, err
}

func flagsOf(c service.Choice) (text string) {
	if c.Machine != "" {
		text += " --machine " + c.Machine
	}
	if c.Backend != "" {
		text += " --backend " + c.Backend
	}
	if text != "" {
		text = ", with" + text
	}
	return text
}

// haltJournal halts a board that no process has.
func haltJournal(ctx context.Context, o Options) (needs string, simulated bool, err error) {
	s, err := service.Open(ctx, service.Options{Home: o.Home, Choice: o.Choice, Mode: service.Inspect, Log: o.Log})
	if err != nil {
		o.switchMagnetOff(ctx)
		return "", false, fmt.Errorf("nothing has the board, and it is halted; but %w", err)
	}
	defer s.Close()
	needs, err = s.AnswerHalt()
	return needs, s.Config.Backend.Simulated(), err
}

// switchMagnetOff is for a board that cannot be opened. The magnet's mark tells of any failure.
func (o Options) switchMagnetOff(ctx context.Context) {
	if !gantry.MagnetMark(o.Home).IsSet() {
		return
	}
	if lock, err := service.TakeLock(ctx, o.Home); err == nil {
		defer lock.Release()
		_ = o.Choice.SwitchMagnetOff(ctx, o.Home, o.Log)
	}
}

func haltOver(ctx context.Context, conn net.Conn) (needs string, err error) {
	c := newClient(conn, nil)
	defer c.hangUp()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	// Stopping may take a while, but a live process answers anything else at once, if only to refuse it.
	silence := time.AfterFunc(signOfLifeTimeout, func() { giveUp(errSilent) })
	defer silence.Stop()
	go func() {
		_, _ = c.Status(ctx)
		silence.Stop()
	}()
	reply, err := c.exchange(ctx, service.Request{Op: service.Halt})
	return reply.Needs, err
}

// Stop ends a home's service, once it has finished the move in hand. With none, it returns service.ErrNotRunning.
func Stop(ctx context.Context, home string) error {
	conn, err := service.Dial(home)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, stopTimeout, errSilent)
	defer cancel()
	return newClient(conn, nil).end(ctx, service.Stop)
}

// MagnetMayBeOn reports whether a home's magnet may be on, other than in a drag that a service is making.
func MagnetMayBeOn(ctx context.Context, home string) bool {
	mark := gantry.MagnetMark(home)
	if !mark.IsSet() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, signOfLifeTimeout)
	defer cancel()
	c, err := Join(ctx, Options{Home: home})
	if err != nil {
		return mark.IsSet()
	}
	defer c.Close()
	status, err := c.Status(ctx)
	return err != nil || status.Board.Fault.MagnetOn || c.Identity.Simulated
}
