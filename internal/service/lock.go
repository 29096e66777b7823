package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrRunning says that a service has the board.
var ErrRunning = errors.New("the board service is running and has the board: run `lodestone stop` first")

// LockTime is how long Lock waits for a process that holds the board without serving it.
const LockTime = 5 * time.Second

// Lock takes a home's board for this process. The system frees it if the process dies.
func Lock(ctx context.Context, home string) (unlock func(), err error) {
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
			removeSocket(home) // of a service that was killed
			return func() { release(lock) }, nil
		}
		_ = lock.Unlock()
		if Running(home) {
			return nil, ErrRunning
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return nil, errors.New("another command, such as `lodestone calibrate`, has the board")
		}
	}
}

// stillNamed is false if the last holder removed the file between our opening and locking it.
func stillNamed(lock *flock.Flock) bool {
	held, err := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return err == nil && namedErr == nil && os.SameFile(held, named)
}

func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows removes no file that is open
		_ = os.Remove(lock.Path())
	}
}

// Sweep removes the socket and the lock that a killed service left behind.
func Sweep(home string) error {
	if _, err := os.Stat(lockPath(home)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := Lock(context.Background(), home)
	if err == nil {
		unlock()
	}
	return err
}

func lockPath(home string) string { return filepath.Join(home, "lock") }
