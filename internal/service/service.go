// Package service lets many processes share one board. The service holds the home's lock, has the board and its game,
// and answers clients over a socket that only its user can reach. A client may also hold a service of its own.
package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/sense"
	"lodestone/internal/game"
	"lodestone/internal/game/announce"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/menu"
	"lodestone/internal/game/modes"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
	"lodestone/internal/view"
	"lodestone/pathing"
)

// Mode is what a process holds a board for.
type Mode int

// The modes.
const (
	Foreground Mode = iota // to serve it until told to stop
	Detached               // to serve it while there is something to do
	Private                // a simulator that takes no lock and keeps no journal
	Inspect                // to read or change the record; a real gantry does not move
	Rehearse               // to move the gantry outside any game
)

func (m Mode) serves() bool { return m == Foreground || m == Detached }

// Options says which board to serve, and how.
type Options struct {
	Home       string
	Choice     Choice
	Mode       Mode
	Planner    string // for clients that name none
	Log        *slog.Logger
	Warn       func(text string) // is told of a voice or a program that fails; it may be nil
	KeepLayout bool              // believe the journal, whatever service.assume_start says
	TimeScale  *float64          // of a simulator, over the machine file's
}

// Service is a board, its game and their clients.
type Service struct {
	action.Host
	Board *board.Board
	Voice words.Voice

	options       Options
	page          func() view.Addresses // nil before Run
	identity      Identity
	launcher      *gantry.Launcher
	backendOpened atomic.Bool
	sensors       *sense.Sensors // nil with none, or if they are not needed
	lock          *Lock          // nil for a private simulator
	stop          func()
	stopping      context.Context // ends when a client has asked it to stop
	closed        chan struct{}

	realBoard sync.Mutex // held while a simulator reaches the real board
	released  bool       // under realBoard: the port is no longer ours to open

	mu      sync.Mutex
	clients int
	leftAt  time.Time // when a client last did
}

// Open takes the board. Nothing moves until a client or the saved game asks for it. The caller must call Close.
func Open(ctx context.Context, options Options) (*Service, error) {
	c, digests, err := options.Choice.load(options.Home)
	if err != nil {
		return nil, err
	}
	s := &Service{
		options: options, leftAt: time.Now(), closed: make(chan struct{}),
		launcher: &gantry.Launcher{Home: options.Home, Config: c, Log: options.Log},
	}
	s.Host = action.Host{Home: options.Home, Config: c, Halt: s.halt, State: func() any { return view.State(&s.Host) }}
	s.stopping, s.stop = context.WithCancel(context.Background())
	if err := s.take(ctx); err != nil {
		s.lock.Release()
		return nil, err
	}
	s.identity = Identity{
		PID: os.Getpid(), Source: c.Source, Digests: digests, LichessURL: c.Lichess.URL, Backend: c.Backend.Name, Machine: c.Machine,
		Simulated: c.Backend.Simulated(), Sensors: c.Sensors.Present(), AssumeStart: c.Service.AssumeStart,
	}
	return s, nil
}

func (s *Service) take(ctx context.Context) (err error) {
	o, c := s.options, s.Config
	private, serving := o.Mode == Private, o.Mode.serves()
	c.Backend.SaysSimulated = private
	if !private {
		_ = s.launcher.Identify(ctx) // a plugin that cannot be asked counts as hardware, and fails when it is opened
		if s.lock, err = TakeLock(ctx, o.Home); err != nil {
			return err
		}
	}
	switch {
	case o.TimeScale != nil:
		c.Backend.TimeScale = o.TimeScale
	case o.Mode == Inspect || o.Mode == Rehearse:
		c.Backend.TimeScale = new(0.0)
	case c.Backend.TimeScale == nil && serving:
		c.Backend.TimeScale = new(1.0) // somebody may be watching
	}
	if err := s.launcher.Calibrate(); err != nil {
		return err
	}
	c.Machine = s.launcher.Map.Machine
	if !c.Backend.Simulated() && o.Mode != Inspect {
		_ = o.Choice.saveAsLastBoard(o.Home) // a halt then marks the journal alone
	}
	planner, err := pathing.NewPlanner(o.Planner, c.Machine)
	if err != nil {
		return err
	}
	site, err := api.NewSite(c.Lichess.URL, nil)
	if err != nil {
		return err
	}
	saved := board.StatePath(o.Home, c, "game") + ".json"
	tidy, ask := s.assumeStart(saved)
	boardOptions := board.Options{
		Config: c, Backend: trackedBackend{s.launcher, &s.backendOpened}, Planner: planner, Log: o.Log, Private: private,
		Tidy: tidy, AskIfTidied: ask,
		Passive: o.Mode == Inspect && !c.Backend.Simulated(),
		Probe:   o.Mode == Foreground && !c.Backend.Simulated(),
	}
	if c.Sensors.Present() && o.Mode != Inspect {
		s.sensors = sense.Open(o.Home, c, o.Log)
		boardOptions.Sensors = s.sensors
		s.launcher.Share(s.sensors.Motion)
	}
	gameOptions := game.Options{Config: c, Modes: modes.All, Home: o.Home, Passive: !serving && !private, Log: o.Log}
	if !private {
		boardOptions.Journal, gameOptions.Saved = board.JournalPath(o.Home, c), saved
	}
	s.Board, s.Voice = board.New(boardOptions), words.Commands(c.Machine)
	gameOptions.Board = s.Board
	s.Games = game.New(gameOptions)
	if serving { // several private simulators may run at once, and the room has one speaker
		s.Announcer = announce.Start(announce.Options{
			Games: s.Games, Settings: c.Announce, Log: o.Log, OtherMagnet: s.realMagnetMayBeOn, Report: o.Warn,
		})
	}
	if s.Lichess = lichess.New(s.Games, o.Home, site); serving {
		s.Lichess.Serve()
	}
	menu.Serve(s.Games, s.Lichess)
	s.lock.AnswerHalts(s.AnswerHalt)
	s.recordBoot(ask, saved)
	go s.watchRealMagnet()
	return nil
}

// trackedBackend records that it has been opened.
type trackedBackend struct {
	board.Backend
	opened *atomic.Bool
}

func (b trackedBackend) Open(ctx context.Context) (*gantry.Gantry, error) {
	opened, err := b.Backend.Open(ctx)
	if err == nil {
		b.opened.Store(true)
	}
	return opened, err
}

// Recorded returns the status that a board would start with, and takes no lock.
func Recorded(home string, c *config.Config, keepLayout bool) board.Status {
	return board.Inspect(board.Options{
		Config: c, Journal: board.JournalPath(home, c), Tidy: c.Service.AssumeStart && !keepLayout,
		Backend: &gantry.Launcher{Home: home, Config: c},
	})
}

func (s *Service) halt() error {
	err := s.Board.Halt()
	return errors.Join(s.switchOffRealMagnet(), err)
}

// AnswerHalt halts the board, and says what it then needs. It returns an error if a magnet may still be on.
func (s *Service) AnswerHalt() (needs string, err error) {
	if err = s.Halt(); err != nil {
		err = errors.New(s.Voice.Error(err))
	}
	status, _ := s.Board.Status()
	return s.Voice.Fault(status.Fault), err
}

// Pipe returns a connection within this process.
func (s *Service) Pipe() net.Conn {
	near, far := net.Pipe()
	go s.serveConnection(far)
	return near
}

// Close stops the gantry where it is, and lets go of the board. It returns an error if the magnet may be on.
func (s *Service) Close() (err error) {
	s.Board.Close()
	s.Lichess.Close()
	s.Games.Close()
	if s.sensors != nil {
		s.sensors.Close()
	}
	s.realBoard.Lock()
	s.released = true
	s.realBoard.Unlock()
	if s.launcher.MagnetMayBeOn() || s.realMagnetMayBeOn() {
		err = errors.New(words.MagnetWarning)
	}
	s.lock.Release()
	s.Announcer.Close() // last, since a halt may be waiting for the lock
	close(s.closed)
	return err
}
