package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
)

// SwitchMagnetOff is for the holder of the home's lock. It reads only the machine file, so that a bad calibration or
// tuning cannot keep the magnet on. A failure leaves the magnet's mark, and with it the warning.
func (c Choice) SwitchMagnetOff(ctx context.Context, home string, log *slog.Logger) error {
	machine, err := c.Load(home)
	if err != nil {
		return err
	}
	if machine.Backend.Simulated() {
		return errors.New("the machine file no longer names the real board")
	}
	l := gantry.Launcher{Home: home, Config: machine, Map: calibration.None(machine.Machine), Log: log}
	return l.SwitchOff(ctx)
}

// watchRealMagnet tries until the real board's magnet is off. Every output warns of it meanwhile.
func (s *Service) watchRealMagnet() {
	const retryTime = 2 * time.Second
	for s.switchOffRealMagnet() != nil {
		select {
		case <-time.After(retryTime):
		case <-s.closed:
		}
	}
}

func (s *Service) realMagnetMayBeOn() bool {
	return s.options.Mode.serves() && s.Config.Backend.Simulated() && gantry.MagnetMark(s.options.Home).IsSet()
}

// switchOffRealMagnet is for a served simulator. That holds the home's lock, so no other process can switch off a
// magnet that the home's real board has left on.
func (s *Service) switchOffRealMagnet() error {
	s.realBoard.Lock()
	defer s.realBoard.Unlock()
	if s.released || !s.realMagnetMayBeOn() {
		return nil
	}
	choice, _ := LastRealBoard(s.Home)
	err := choice.SwitchMagnetOff(context.Background(), s.Home, s.options.Log)
	if !s.realMagnetMayBeOn() {
		return nil
	}
	return fmt.Errorf("%s. The real board did not switch it off: %w", words.MagnetWarning, err)
}
