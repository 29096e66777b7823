package base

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
)

// Serve serves until the host ends or dies, or a signal comes. It then closes the services in order, and exits.
// If a person started the program, it prints the usage and exits.
//
// It answers a host of either kind, which learns from the services themselves whether it has the right plugin.
func Serve(usage string, services ...Service) {
	kind := Wanted()
	if kind != Motion && kind != Sensor {
		fmt.Fprintln(os.Stderr, usage)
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
	stderr := os.Stderr // go-plugin swaps it for a pipe that nobody reads once the host is gone
	go func() {
		defer close(served)
		plugin.Serve(&plugin.ServeConfig{
			HandshakeConfig: kind.Handshake(),
			Plugins:         Plugins(services...),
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
	for _, service := range services {
		if err := service.Close(); err != nil {
			fmt.Fprintln(stderr, err)
			status = 1
		}
	}
	select {
	case <-hostGone:
	case <-time.After(100 * time.Millisecond): // for the last reply to reach a host that is still there
	}
	if dir := os.Getenv(plugin.EnvUnixSocketDir); strings.HasPrefix(filepath.Base(dir), SocketDirPrefix) {
		_ = os.RemoveAll(dir)
	}
	os.Exit(status)
}
