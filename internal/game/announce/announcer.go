package announce

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"lodestone/internal/game"
	"lodestone/internal/machine/config"
)

// retryTime is how long a voice that has failed is left alone: a speaker may be plugged in later.
const retryTime = time.Minute

// Options says what is announced, and to whom.
type Options struct {
	Games    *game.Manager
	Settings config.Announce
	Log      *slog.Logger

	// Each of these may be nil.
	OtherMagnet func() bool       // reports whether the magnet of a board that is not being served may be on
	Report      func(text string) // is told once of each listener that fails
}

// Announcer announces one manager's games. It is safe for concurrent use, and a nil one has nothing to say.
type Announcer struct {
	Options
	stopNarrating, stopListening context.CancelFunc
	narrating, listening         sync.WaitGroup
	closeProgram                 func()

	mu        sync.Mutex
	demand    int // the serial number of the one that stands
	listeners []*listener
	recent    backlog       // for the page
	changed   chan struct{} // closed and replaced at every change of what Status returns
}

// listener is someone who is told one announcement at a time.
type listener struct {
	name   string
	tell   func(context.Context, Announcement) error
	amount config.Amount // of a voice; empty for a listener that is told everything
	wake   chan struct{}

	// The rest is under the announcer's lock.
	backlog   backlog
	interrupt context.CancelFunc // cuts short what a voice is saying, unless that is about the magnet
	problem   string
	ended     error // why the program has, which a line that it took just before must not hide
	retryAt   time.Time
}

// Start begins to announce. The caller must call Close.
func Start(options Options) *Announcer {
	a := newAnnouncer(options)
	a.addVoice()
	a.addProgram()
	a.run()
	return a
}

func newAnnouncer(options Options) *Announcer {
	return &Announcer{Options: options, changed: make(chan struct{}), closeProgram: func() {}}
}

func (a *Announcer) run() {
	narrating, stopNarrating := context.WithCancel(context.Background())
	listening, stopListening := context.WithCancel(context.Background())
	a.stopNarrating, a.stopListening = stopNarrating, stopListening
	for _, l := range a.listeners {
		a.listening.Go(func() { a.serve(listening, l) })
	}
	session := a.Games.Subscribe()
	a.narrating.Go(func() { a.narrate(narrating, session) })
}

func (a *Announcer) add(name string, amount config.Amount, tell func(context.Context, Announcement) error) *listener {
	l := &listener{name: name, amount: amount, tell: tell, wake: make(chan struct{}, 1)}
	a.listeners = append(a.listeners, l)
	return l
}

func (a *Announcer) addVoice() {
	voice, err := FindVoice(a.Settings)
	if a.Settings.Speak == config.SpeakOff || err != nil && !a.Settings.Chosen {
		return
	}
	l := a.add("the voice", a.Settings.Speak, func(ctx context.Context, said Announcement) error {
		if err != nil {
			return err
		}
		return voice.Say(ctx, said.Text)
	})
	a.note(l, err)
}

// narrate steps once more after its context has ended, since closing the board may leave the magnet on.
func (a *Announcer) narrate(ctx context.Context, session *game.Session) {
	defer session.Leave()
	n := narrator{machine: a.Games.Board().Machine(), owesTurn: true} // which is how a board with no screen says that it is up
	for {
		last := ctx.Err() != nil
		events := session.Events()
		status, gameChanged, boardChanged := a.Games.Status()
		var alarm, recheck <-chan time.Time
		if a.OtherMagnet != nil && a.OtherMagnet() {
			status.Board.Fault.MagnetOn, recheck = true, time.After(time.Second)
		}
		var said []Announcement
		n, said = n.step(time.Now(), status, events)
		if a.post(said, n.demands); last {
			return
		}
		if !n.due.IsZero() {
			alarm = time.After(time.Until(n.due))
		}
		select {
		case <-session.Told():
		case <-gameChanged:
		case <-boardChanged:
		case <-alarm:
		case <-recheck:
		case <-ctx.Done():
		}
	}
}

func (a *Announcer) post(said []Announcement, demand int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(said) == 0 && demand == a.demand {
		return
	}
	a.demand = demand
	for _, one := range said {
		if one.spokenAt(config.SpeakAll) {
			a.recent = a.recent.with(one).fresh(time.Now(), demand).caughtUp()
		}
		for _, l := range a.listeners {
			l.post(one)
		}
	}
	a.wake()
}

func (l *listener) post(a Announcement) {
	if l.amount != "" && !a.spokenAt(l.amount) || a.Kind != Magnet && time.Now().Before(l.retryAt) {
		return
	}
	if l.backlog = l.backlog.with(a); a.Kind == Magnet && l.interrupt != nil {
		l.interrupt()
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (a *Announcer) wake() {
	close(a.changed)
	a.changed = make(chan struct{})
}

// serve tells a listener its backlog. Once the context has ended, a voice says only a warning of the magnet.
func (a *Announcer) serve(ctx context.Context, l *listener) {
	for {
		closing := ctx.Err() != nil
		for a.tellNext(ctx, l) {
		}
		if closing {
			return
		}
		select {
		case <-l.wake:
		case <-ctx.Done():
		}
	}
}

// tellNext reports whether there was anything to tell.
func (a *Announcer) tellNext(ctx context.Context, l *listener) bool {
	a.mu.Lock()
	if l.backlog = l.backlog.fresh(time.Now(), a.demand); l.amount != "" {
		l.backlog = l.backlog.caughtUp()
	}
	if len(l.backlog) == 0 {
		a.mu.Unlock()
		return false
	}
	next := l.backlog[0]
	telling, cancel := context.WithCancel(ctx)
	defer cancel()
	l.backlog, l.interrupt = l.backlog[1:], cancel
	if next.Kind == Magnet { // nothing cuts it short, and a voice has a time limit of its own
		telling, l.interrupt = context.WithoutCancel(ctx), nil
	}
	a.mu.Unlock()

	if err := l.tell(telling, next); telling.Err() == nil {
		a.note(l, err)
	}
	return true
}

// note records how a listener is doing, and reports one that has begun to fail.
func (a *Announcer) note(l *listener, err error) {
	a.mu.Lock()
	was, problem := l.problem, ""
	if err = cmp.Or(l.ended, err); err != nil {
		problem = fmt.Sprintf("%s has failed: %v", l.name, err)
	}
	if err != nil && l.amount != "" {
		l.retryAt = time.Now().Add(retryTime)
		l.backlog = slices.DeleteFunc(l.backlog, func(a Announcement) bool { return a.Kind != Magnet })
	}
	if l.problem = problem; problem != was {
		a.wake()
	}
	a.mu.Unlock()
	if was == "" && problem != "" {
		if a.Log.Warn(problem); a.Report != nil {
			a.Report(problem)
		}
	}
}

// Status is how announcing goes.
type Status struct {
	Recent   []Announcement // what a voice that began now would say
	Problems []string
}

// Status returns the state, and a channel that is closed when it next changes.
func (a *Announcer) Status() (s Status, changed <-chan struct{}) {
	if a == nil {
		return s, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	s.Recent = a.recent.fresh(time.Now(), a.demand)
	for _, l := range a.listeners {
		if l.problem != "" {
			s.Problems = append(s.Problems, l.problem)
		}
	}
	return s, a.changed
}

// Close ends the voice and the owner's program. It waits only for a warning of the magnet, and briefly for the program.
func (a *Announcer) Close() {
	if a == nil {
		return
	}
	a.stopNarrating()
	a.narrating.Wait()
	a.stopListening()
	defer time.AfterFunc(endingTime, a.closeProgram).Stop() // which ends a write that is stuck
	a.listening.Wait()
	a.closeProgram()
}
