package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"time"

	"go.bug.st/serial"
)

const (
	dialLimit   = 5 * time.Second
	defaultBaud = 115200

	bootLoaderTime = 2500 * time.Millisecond
	greetingTime   = 100 * time.Millisecond // where nothing restarts the board
)

type dialerKey struct{}

// Dialer stands in for a port.
type Dialer func() (io.ReadWriteCloser, error)

// WithDialer makes Redialer use a dialer, so that tests can reach a controller in memory, on a virtual clock.
func WithDialer(ctx context.Context, dial Dialer) context.Context {
	return context.WithValue(ctx, dialerKey{}, dial)
}

// Opener opens a port each time it is called.
type Opener func(context.Context) (*Link, error)

// Redialer returns the opener of a serial device, or of tcp://host:port.
func Redialer(ctx context.Context, port string, baud int) Opener {
	standIn, _ := ctx.Value(dialerKey{}).(Dialer)
	return func(ctx context.Context) (*Link, error) {
		if standIn == nil {
			return dial(ctx, port, baud)
		}
		conn, err := standIn()
		if err != nil {
			return nil, err
		}
		return start(conn, bootLoaderTime), nil
	}
}

func dial(ctx context.Context, port string, baud int) (*Link, error) {
	scheme, address, isURL := strings.Cut(port, "://")
	switch {
	case port == "":
		return nil, errors.New("the machine file has no backend.port; `lodestone ports` lists the serial ports")
	case !isURL:
		return dialSerial(port, baud)
	case strings.EqualFold(scheme, "tcp"):
		return dialTCP(ctx, strings.TrimSuffix(address, "/"))
	}
	return nil, fmt.Errorf("backend.port is %q, which is neither a serial device nor tcp://host:port", port)
}

func dialTCP(ctx context.Context, address string) (*Link, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || host == "" {
		return nil, fmt.Errorf("backend.port is %q, but needs a host and a port, as in tcp://192.168.0.9:23", "tcp://"+address)
	}
	conn, err := (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the controller (%w); check backend.port, and that it is powered and on the network", err)
	}
	return start(conn, greetingTime), nil
}

func dialSerial(device string, baud int) (*Link, error) {
	port, err := serial.Open(device, &serial.Mode{BaudRate: cmp.Or(baud, defaultBaud)})
	if err != nil {
		return nil, fmt.Errorf("cannot open %s (%w); %s", device, err, serialAdvice(err))
	}
	_ = port.ResetInputBuffer() // replies to an earlier host
	if _, err := port.GetModemStatusBits(); err != nil {
		return start(port, greetingTime), nil // no DTR line, as on a pty
	}
	return start(port, bootLoaderTime), nil
}

func serialAdvice(err error) string {
	if portErr, ok := errors.AsType[*serial.PortError](err); ok {
		switch portErr.Code() {
		case serial.PortBusy:
			return "close the other program that has it open"
		case serial.PermissionDenied:
			return "join the group that owns it, often dialout, and log in again"
		case serial.InvalidSpeed:
			return "check backend.baud"
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "plug the controller in, or set backend.port to one that `lodestone ports` lists"
	}
	return "set backend.port to one that `lodestone ports` lists"
}
