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

// The names of the sockets.
const (
	serviceSocket = "socket"
	haltSocket    = "halt" // whoever holds the lock answers halts on it
)

// socketDir is a directory whose permissions keep other users out. Every path to a home must give the same one.
func socketDir(home string) string {
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	const longest = 100 // that every system takes
	if dir := filepath.Join(home, "run"); len(filepath.Join(dir, serviceSocket)) <= longest {
		return dir
	}
	return shortDir(home)
}

// Dial connects to a home's service.
func Dial(home string) (net.Conn, error) { return dial(home, serviceSocket) }

// DialToHalt connects to whoever holds a home's board, service or not.
func DialToHalt(home string) (net.Conn, error) { return dial(home, haltSocket) }

func dial(home, name string) (net.Conn, error) {
	if dir := socketDir(home); checkOwner(dir) == nil {
		if conn, err := net.DialTimeout("unix", filepath.Join(dir, name), time.Second); err == nil {
			return conn, nil
		}
	}
	return nil, ErrNotRunning
}

// Running reports whether a home's service is there to connect to.
func Running(home string) bool {
	conn, err := Dial(home)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// listen is for the holder of the lock.
func listen(home, name string) (l net.Listener, err error) {
	dir := socketDir(home)
	if err = os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrExist) {
		if err = checkOwner(dir); err == nil {
			err = os.Chmod(dir, 0o700)
		}
	}
	if err == nil {
		l, err = net.Listen("unix", filepath.Join(dir, name))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the board service's socket: %w", err)
	}
	_ = os.Chmod(filepath.Join(dir, name), 0o600)
	return l, nil
}

// acceptAll serves each connection until the listener is closed. It keeps a descriptor in reserve, so that a process
// that has run out of them can still hear a halt.
func acceptAll(l net.Listener, serve func(net.Conn)) {
	var reserve *os.File
	defer func() { _ = reserve.Close() }()
	for failed := false; ; {
		if reserve == nil && !failed {
			reserve, _ = os.Open(os.DevNull)
		}
		conn, err := l.Accept()
		failed = err != nil
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case failed:
			time.Sleep(10 * time.Millisecond)
			_ = reserve.Close()
			reserve = nil
		default:
			go serve(conn)
		}
	}
}

func removeSockets(home string) {
	if dir := socketDir(home); checkOwner(dir) == nil {
		_ = os.Remove(filepath.Join(dir, serviceSocket))
		_ = os.Remove(filepath.Join(dir, haltSocket))
		_ = os.Remove(dir)
	}
}
