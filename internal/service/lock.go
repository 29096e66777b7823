package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"lodestone/internal/sys/sleep"
)

// ErrRunning says that a service has the board.
var ErrRunning = errors.New("the board service is running and has the board: run `lodestone stop` first")

// ErrHeld says that a command has it.
var ErrHeld = errors.New("another command, such as `lodestone calibrate`, has the board")

// LockTime is how long TakeLock waits for a process that holds the board without serving it.
const LockTime = 5 * time.Second

// Lock is one process's hold on a home's board. The system frees it if the process dies. A nil Lock holds nothing.
type Lock struct {
	home     string
	file     *flock.Flock
	listener net.Listener
	halting  sync.RWMutex // read-locked while a halt is being answered
}

// TakeLock takes a home's board. A holder that may move the gantry must call AnswerHalts.
func TakeLock(ctx context.Context, home string) (*Lock, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, LockTime)
	defer cancel()
	for lock := flock.New(lockPath(home)); ; {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot lock the board: %w", err)
		}
		if locked && stillNamed(lock) {
			removeSockets(home) // of a service that was killed
			return &Lock{home: home, file: lock}, nil
		}
		_ = lock.Unlock()
		if Running(home) {
			return nil, ErrRunning
		}
		if sleep.For(ctx, 10*time.Millisecond) != nil {
			return nil, ErrHeld
		}
	}
}

// stillNamed is false if the last holder removed the file between our opening and locking it.
func stillNamed(lock *flock.Flock) bool {
	held, err := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return err == nil && namedErr == nil && os.SameFile(held, named)
}

// AnswerHalts lets `lodestone halt` reach the holder. The function returns once the gantry has stopped. Where no socket
// can be made, the halt command finds the board held, and says so.
func (l *Lock) AnswerHalts(halt func() (needs string, err error)) {
	if l == nil {
		return
	}
	var err error
	if l.listener, err = listen(l.home, haltSocket); err == nil {
		go acceptAll(l.listener, func(conn net.Conn) { l.answerHalts(conn, halt) })
	}
}

func (l *Lock) answerHalts(conn net.Conn, halt func() (string, error)) {
	defer conn.Close()
	for in := json.NewDecoder(conn); ; {
		var r Request
		if in.Decode(&r) != nil {
			return
		}
		go func() {
			l.halting.RLock()
			defer l.halting.RUnlock()
			reply, err := Reply{ID: r.ID}, errors.New("this socket is for halt alone")
			if r.Op == Halt {
				reply.Needs, err = halt()
			}
			if err != nil {
				reply.Text = err.Error()
			}
			_ = json.NewEncoder(conn).Encode(reply)
		}()
	}
}

// Release lets go of the board, once any halt has had its answer.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	if l.listener != nil {
		_ = l.listener.Close()
	}
	l.halting.Lock()
	defer l.halting.Unlock()
	removeSockets(l.home)
	err := os.Remove(l.file.Path())
	_ = l.file.Unlock()
	if err != nil { // Windows removes no file that is open
		_ = os.Remove(l.file.Path())
	}
}

// Sweep removes the socket and the lock that a killed service left behind.
func Sweep(home string) error {
	if _, err := os.Stat(lockPath(home)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock, err := TakeLock(context.Background(), home)
	lock.Release()
	return err
}

func lockPath(home string) string { return filepath.Join(home, "lock") }
