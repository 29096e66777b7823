package service

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"
)

// ErrNotRunning says that nothing listens on a home's socket.
var ErrNotRunning = errors.New("the board service is not running")

// socketPath is in a directory of its own, whose permissions keep other users out.
func socketPath(home string) string {
	const longest = 100 // that every system takes
	if path := filepath.Join(home, "run", "socket"); len(path) <= longest {
		return path
	}
	return filepath.Join(shortDir(home), "socket")
}

// Dial connects to a home's service.
func Dial(home string) (*Conn, error) {
	path := socketPath(home)
	if checkOwner(filepath.Dir(path)) != nil {
		return nil, ErrNotRunning
	}
	conn, err := net.DialTimeout("unix", path, time.Second)
	if err != nil {
		return nil, ErrNotRunning
	}
	return newConn(conn), nil
}

// Running reports whether a home's service is there to connect to.
func Running(home string) bool {
	conn, err := Dial(home)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

type listener struct {
	net.Listener
	home string
}

// listen is for the holder of the lock.
func listen(home string) (net.Listener, error) {
	path := socketPath(home)
	dir := filepath.Dir(path)
	err := os.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrExist) {
		if err = checkOwner(dir); err == nil {
			err = os.Chmod(dir, 0o700)
		}
	}
	var l net.Listener
	if err == nil {
		l, err = net.Listen("unix", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the board service's socket: %w", err)
	}
	_ = os.Chmod(path, 0o600)
	return listener{l, home}, nil
}

func (l listener) Close() error {
	defer removeSocket(l.home)
	return l.Listener.Close()
}

func removeSocket(home string) {
	if path := socketPath(home); checkOwner(filepath.Dir(path)) == nil {
		_ = os.Remove(path)
		_ = os.Remove(filepath.Dir(path))
	}
}
