package service

import (
	"context"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/view"
)

// Run answers clients until one of them stops the service, or the context ends, which stops the gantry at once. Page
// gives the live view's addresses. Ready is called once clients can connect. The caller must then call Close.
func (s *Service) Run(ctx context.Context, page func() view.Addresses, ready func()) error {
	s.page = page
	listener, err := listen(s.options.Home, serviceSocket)
	if err != nil {
		return err
	}
	defer listener.Close()
	go acceptAll(listener, s.serveConnection)
	ready()
	defer context.AfterFunc(ctx, s.Board.Close)()
	s.awaitEnd(ctx)
	s.Lichess.Close()
	s.Games.Close()  // so that no player adds to what is left undone
	s.Board.Finish() // with the socket still open, so that halt can overtake it
	return nil
}

func (s *Service) awaitEnd(ctx context.Context) {
	idleTime := time.Duration(s.Config.Service.IdleMinutes * float64(time.Minute))
	for {
		status, gameChanged, boardChanged := s.Games.Status()
		busy := status.Board.State == board.Moving || status.Board.Fault.MagnetOn || status.Game.Clock.Running || status.Policy.Holds != nil
		var idle <-chan time.Time
		if s.options.Mode == Detached && !busy {
			idle = time.After(idleTime)
		}
		select {
		case <-gameChanged:
		case <-boardChanged:
		case <-idle:
			if s.abandoned(idleTime) && !s.busyOnline() {
				s.options.Log.Info("leaving, with nothing to do")
				return
			}
		case <-s.stopping.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *Service) abandoned(idleTime time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clients == 0 && time.Since(s.leftAt) >= idleTime
}

func (s *Service) addClient() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients++
}

// removeClient stops a detached service whose board never worked, so that the next try reads the machine file afresh.
func (s *Service) removeClient() {
	status, _ := s.Board.Status()
	online := s.busyOnline()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients, s.leftAt = s.clients-1, time.Now()
	neverWorked := !s.backendOpened.Load() && status.Fault.Stands() && !status.Fault.MagnetOn && !online
	if s.options.Mode == Detached && s.clients == 0 && neverWorked {
		s.stop()
	}
}
