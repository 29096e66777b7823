package magnet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lodestone/plugins/internal/header"
	"lodestone/plugins/motion"
)

const (
	servoPeriod = 20 * time.Millisecond
	exportTime  = 2 * time.Second // in which udev gives a new channel its permissions
)

// servo is a channel of Linux's PWM interface in sysfs. It runs on after close, and so holds the magnet down.
type servo struct {
	motion.ServoMagnet
	channel string // its directory
}

func openServo(config motion.ServoMagnet) (output, error) {
	chip, channel, err := header.PWM(header.PWMClass, config.Chip, config.Channel)
	if err != nil {
		return nil, fmt.Errorf("magnet.servo: %w", err)
	}
	config.Channel = channel
	s := &servo{ServoMagnet: config, channel: filepath.Join(chip, fmt.Sprint("pwm", config.Channel))}
	if err := s.start(chip); err != nil {
		return nil, fmt.Errorf("cannot open %v (%w); check magnet.servo, that PWM is enabled, and that you may write there", s, err)
	}
	return s, nil
}

func (s *servo) start(chip string) error {
	var deadline time.Time
	if _, err := os.Stat(s.channel); errors.Is(err, fs.ErrNotExist) {
		if err := write(chip, "export", s.Channel); err != nil {
			return err
		}
		deadline = time.Now().Add(exportTime)
	}
	for {
		err := s.configure()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(exportTime / 50)
	}
}

func (s *servo) configure() error {
	_ = s.pulse(false) // the kernel refuses a period below the pulse that it has, and any pulse before the first period
	if err := write(s.channel, "period", servoPeriod.Nanoseconds()); err != nil {
		return err
	}
	_ = write(s.channel, "polarity", "normal") // which some chips cannot change
	if err := s.pulse(false); err != nil {
		return err
	}
	return write(s.channel, "enable", 1)
}

func (s *servo) set(_ context.Context, on bool) error { return s.pulse(on) }

func (s *servo) pulse(on bool) error {
	micros := s.OffMicroseconds
	if on {
		micros = s.OnMicroseconds
	}
	want := strconv.Itoa(micros * 1000)
	if err := write(s.channel, "duty_cycle", want); err != nil {
		return err
	}
	have, err := os.ReadFile(filepath.Join(s.channel, "duty_cycle"))
	if err == nil && strings.TrimSpace(string(have)) != want {
		return fmt.Errorf("duty_cycle reads %.20q, and not %s", have, want)
	}
	return err
}

func (s *servo) close() {}

func (s *servo) String() string { return "the servo on " + s.channel }

// write creates no file, so that a wrong directory is an error.
func write(dir, name string, value any) error {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(file, value)
	return errors.Join(err, file.Close())
}
