package motion

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"lodestone/plugins/motion/internal/wire"
)

// Serve runs a backend as a plugin, and never returns. What the backend prints goes to Lodestone's log; standard
// input is not its to read.
//
// Serve refuses calls that are out of turn, points outside the travel and drags that do not start at the head, so
// the backend never sees them. When the host ends or dies, and on SIGINT, SIGTERM or SIGHUP, it cancels the call in
// progress, calls Close and exits. If that call has not returned after ten seconds, Close is called regardless, as
// the last chance for the magnet.
func Serve(backend Backend) {
	if os.Getenv(wire.Handshake.MagicCookieKey) != wire.Handshake.MagicCookieValue {
		fmt.Fprintln(os.Stderr, "This is a motion plugin, which Lodestone starts by itself. "+
			"Name it under [backend] in the machine file, or try it with `lodestone plugin test`.")
		os.Exit(1)
	}
	// Without this, a line logged after the host's death would kill the process before the magnet is off.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)

	hostGone, served := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(hostGone)
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	s := newServer(backend)
	stderr := os.Stderr // go-plugin swaps it for a pipe that nobody reads once the host is gone
	go func() {
		defer close(served)
		plugin.Serve(&plugin.ServeConfig{
			HandshakeConfig: wire.Handshake,
			Plugins:         wire.Plugins(s),
			GRPCServer:      plugin.DefaultGRPCServer,
			Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr, DisableTime: true}),
		})
	}()

	select {
	case <-hostGone:
	case <-served:
	case received := <-signals:
		fmt.Fprintln(stderr, "ending on a signal:", received)
	}
	status := 0
	if err := s.close(); err != nil {
		fmt.Fprintln(stderr, err)
		status = 1
	}
	select {
	case <-hostGone:
	case <-time.After(100 * time.Millisecond): // for the last reply to reach a host that is still there
	}
	if dir := os.Getenv(plugin.EnvUnixSocketDir); strings.HasPrefix(filepath.Base(dir), wire.SocketDirPrefix) {
		_ = os.RemoveAll(dir)
	}
	os.Exit(status)
}
