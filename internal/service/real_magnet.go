package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/internal/game/words"
)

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
	home := s.options.Home
	choice, _ := LastRealBoard(home)
	c, err := choice.Load(home)
	if err == nil && c.Backend.Simulated() {
		err = errors.New("the machine file no longer names the real board")
	}
	l := &gantry.Launcher{Home: home, Config: c, Log: s.options.Log}
	if err == nil {
		err = l.Calibrate()
	}
	if err == nil {
		err = l.SwitchOff(context.Background())
	}
	if !s.realMagnetMayBeOn() {
		return nil
	}
	return fmt.Errorf("%s. The real board did not switch it off: %w", words.MagnetWarning, err)
}
