// Package service lets many processes share one board. The service holds the home's lock, has the board's one owner,
// and answers clients over a socket that only its user can reach. A client may also hold a service of its own, which
// has no socket.
package service

import (
	"context"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/config"
	"lodestone/internal/gantry"
)

// Options says which board to serve, and how.
type Options struct {
	Home       string
	Choice     Choice
	Planner    string // for clients that name none
	Log        *slog.Logger
	Private    bool     // a simulator that takes no lock and keeps no journal
	KeepLayout bool     // believe the journal, whatever service.assume_start says
	Detached   bool     // leave when there is nothing to do
	TimeScale  *float64 // of a simulator, over the machine file's
}

// Service is a board and its clients.
type Service struct {
	Owner  *board.Owner
	Config *config.Config

	options  Options
	identity Identity
	unlock   func()
	stop     func()
	stopping chan struct{} // closed when a client has asked it to stop
	closed   chan struct{}

	mu      sync.Mutex
	clients int
	leftAt  time.Time // when a client last did
	used    bool      // the backend has been open
}

// Open takes the board. Nothing is opened or moved until a client needs it. The caller must call Close.
func Open(ctx context.Context, options Options) (*Service, error) {
	c, digest, err := options.Choice.load(options.Home)
	if err != nil {
		return nil, err
	}
	launcher := &gantry.Launcher{Home: options.Home, Config: c, Log: options.Log}
	if c.Backend.SaysSimulated = options.Private; !options.Private {
		_ = launcher.Identify(ctx) // a plugin that cannot be asked counts as hardware, and fails when it is opened
	}
	if options.TimeScale != nil {
		c.Backend.TimeScale = options.TimeScale
	} else if c.Backend.TimeScale == nil && !options.Private {
		c.Backend.TimeScale = new(1.0) // somebody may be watching
	}
	s := &Service{
		Config: c, options: options, unlock: func() {}, leftAt: time.Now(),
		stopping: make(chan struct{}), closed: make(chan struct{}),
	}
	s.stop = sync.OnceFunc(func() { close(s.stopping) })
	journal := ""
	if !options.Private {
		if s.unlock, err = Lock(ctx, options.Home); err != nil {
			return nil, err
		}
		journal = board.JournalPath(options.Home, c)
	}
	if err := launcher.Calibrate(); err != nil {
		s.unlock()
		return nil, err
	}
	c.Machine = launcher.Map.Machine
	s.identity = Identity{
		PID: os.Getpid(), Source: c.Source, Digest: digest, Backend: c.Backend.Name, Machine: c.Machine,
		Simulated: c.Backend.Simulated(), AssumeStart: c.Service.AssumeStart,
	}
	s.Owner = board.New(board.Options{
		Config: c, Journal: journal, Tidy: c.Service.AssumeStart && !options.KeepLayout, Log: options.Log,
		Backend: backend{launcher, s},
	})
	return s, nil
}

type backend struct {
	*gantry.Launcher
	service *Service
}

func (b backend) Open(ctx context.Context) (board.Gantry, error) {
	opened, err := b.Launcher.Open(ctx)
	if err != nil {
		return nil, err
	}
	b.service.mu.Lock()
	defer b.service.mu.Unlock()
	b.service.used = true
	return opened, nil
}

// Pipe returns a connection within this process.
func (s *Service) Pipe() *Conn {
	near, far := net.Pipe()
	go s.converse(far)
	return newConn(near)
}

// Close stops the gantry where it is, and lets go of the board.
func (s *Service) Close() {
	s.Owner.Close()
	s.unlock()
	close(s.closed)
}

// Run answers clients until one of them stops the service, or the context ends, which stops the gantry at once. View
// is what clients are told of the live view. Ready is called once they can connect. The caller must then call Close.
func (s *Service) Run(ctx context.Context, view string, ready func()) error {
	s.identity.View = view
	listener, err := listen(s.options.Home)
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.converse(conn)
		}
	}()
	ready()
	defer context.AfterFunc(ctx, s.Owner.Close)()
	s.awaitEnd(ctx)
	s.Owner.Finish() // with the socket still open, so that halt can overtake it
	return nil
}

func (s *Service) awaitEnd(ctx context.Context) {
	idleTime := time.Duration(s.Config.Service.IdleMinutes * float64(time.Minute))
	for {
		status, changed := s.Owner.Status()
		var idle <-chan time.Time
		if s.options.Detached && (status.Jobs == 0 || status.Fault != "") {
			idle = time.After(idleTime)
		}
		select {
		case <-changed:
		case <-idle:
			if s.abandoned(idleTime) {
				s.options.Log.Info("leaving, with nothing to do")
				return
			}
		case <-s.stopping:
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

func (s *Service) arrive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients++
}

// depart stops a detached service whose board never worked, so that the next try reads the machine file afresh.
func (s *Service) depart() {
	status, _ := s.Owner.Status()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients, s.leftAt = s.clients-1, time.Now()
	if s.options.Detached && s.clients == 0 && !s.used && status.Fault != "" {
		s.stop()
	}
}
