package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"lodestone/internal/calibration"
	"lodestone/internal/child"
	"lodestone/internal/config"
	"lodestone/internal/logfile"
	"lodestone/internal/service"
)

// spawn starts a service that outlives this process, and joins it or whichever other one got there first.
func spawn(ctx context.Context, o Options, c *config.Config) (*Link, error) {
	// The service has no way to report these.
	if _, err := calibration.Load(o.Home, c); err != nil {
		return nil, err
	}
	unlock, err := service.Lock(ctx, o.Home)
	if err == nil {
		unlock()
	} else if !errors.Is(err, service.ErrRunning) {
		return nil, err
	}

	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, "serve", "--detached", "--machine="+o.Choice.Machine, "--backend="+o.Choice.Backend,
		fmt.Sprint("--keep-layout=", o.KeepLayout))
	cmd.Dir, cmd.Env, cmd.SysProcAttr = o.Home, append(os.Environ(), "LODESTONE_HOME="+o.Home), child.Detached()
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the board service: %w", err)
	}
	starting, ended := context.WithTimeout(ctx, 4*service.LockTime)
	go func() {
		defer ended()
		_ = cmd.Wait()
	}()
	for {
		over := starting.Err() != nil
		if link, err := Join(ctx, o); !errors.Is(err, service.ErrNotRunning) {
			return link, err
		}
		if over {
			return nil, fmt.Errorf("the board service did not start: see %s", logfile.Path(o.Home))
		}
		time.Sleep(5 * time.Millisecond)
	}
}
