package sensor

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"lodestone/plugins/internal/base"
	"lodestone/plugins/motion"
	"lodestone/plugins/sensor/internal/wire"
)

const (
	retryPeriod  = 500 * time.Millisecond
	closeTimeout = 3 * time.Second
)

// Serve runs a sensor as a plugin, and never returns. What the sensor prints goes to Lodestone's log; standard input
// is not its to read. When the host ends or dies, and on SIGINT, SIGTERM or SIGHUP, it cancels Watch and exits.
func Serve(sensor Sensor) {
	base.Serve("This is a sensor plugin, which Lodestone starts by itself. "+
		"Name it under [sensors] in the machine file, or try it with `lodestone plugin test`.", newServer(sensor).service())
}

// ServeWithMotion is Serve and motion.Serve in one process, for a board that does both over one port.
//
// The sensor is watched for as long as the process lives, or not at all if the machine file does not name it.
// Meanwhile motion sessions come and go, one at a time: each gets a new backend, after the last has been closed. So
// the port should stay open while either side uses it.
func ServeWithMotion(sensor Sensor, newBackend func() motion.Backend) {
	s := newServer(sensor)
	var gantry base.Service
	gantry, s.renewMotion = motion.Sessions(newBackend)
	base.Serve("This is a motion and sensor plugin, which Lodestone starts by itself. "+
		"Name it under [backend] and [sensors] in the machine file, or try it with `lodestone plugin test`.",
		gantry, s.service()) // the magnet first
}

// server turns the calls of sensor.proto into those of a Sensor.
type server struct {
	wire.UnimplementedSensorServer
	sensor      Sensor
	renewMotion func() error  // nil if there is no motion
	watching    chan struct{} // full during Watch
	alive       context.Context
	end         context.CancelFunc
}

func newServer(sensor Sensor) *server {
	s := &server{sensor: sensor, watching: make(chan struct{}, 1)}
	s.alive, s.end = context.WithCancel(context.Background())
	return s
}

func (s *server) service() base.Service {
	return base.Service{Register: func(to *grpc.Server) { wire.RegisterSensorServer(to, s) }, Close: s.close}
}

func (s *server) close() error {
	s.end()
	select {
	case s.watching <- struct{}{}:
		return nil
	case <-time.After(closeTimeout):
		return errors.New("the sensor's Watch did not return when it was cancelled")
	}
}

func (s *server) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	return &wire.Description{}, nil
}

func (s *server) RenewMotion(ctx context.Context, request *wire.RenewMotionRequest) (*wire.RenewMotionReply, error) {
	if s.renewMotion == nil {
		return s.UnimplementedSensorServer.RenewMotion(ctx, request)
	}
	return &wire.RenewMotionReply{}, s.renewMotion()
}

func (s *server) Watch(request *wire.WatchRequest, stream grpc.ServerStreamingServer[wire.Event]) error {
	refuse := func(why string) error {
		return stream.Send(&wire.Event{Event: &wire.Event_Refused{Refused: base.ValidText(why)}})
	}
	select {
	case s.watching <- struct{}{}:
		defer func() { <-s.watching }()
	case <-time.After(retryPeriod): // for one that has just been cancelled
		return refuse("the sensor is already being watched")
	}
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()

	info, err := s.sensor.Configure(Config{
		Port: request.GetPort(), Baud: int(request.GetBaud()), Options: request.GetOptions(), Slots: int(request.GetSlots()),
	})
	if err != nil {
		return refuse(err.Error())
	}
	out := &changes{stream: stream}
	out.send(&wire.Event{Event: &wire.Event_Info{Info: &wire.Info{
		Name: base.ValidText(info.Name), Tells: wire.Info_Tells(info.Tells), Button: info.Button,
	}}})
	complain := func(err error) {
		out.send(&wire.Event{Event: &wire.Event_Unplugged{Unplugged: base.ValidText(err.Error())}})
	}
	ctx = WithComplaints(ctx, complain)
	for {
		err := s.sensor.Watch(ctx, func(r Reading) {
			out.send(&wire.Event{Event: &wire.Event_Reading{Reading: &wire.Reading{Inputs: []byte(string(r.Inputs)), Button: r.Button}}})
		})
		if ctx.Err() != nil {
			return nil
		}
		if err == nil {
			err = errors.New("the sensor stopped, and gave no reason")
		}
		complain(err)
		select {
		case <-time.After(retryPeriod):
		case <-ctx.Done():
			return nil
		}
	}
}

// changes sends each event that differs from the one before.
type changes struct {
	stream grpc.ServerStreamingServer[wire.Event]
	mu     sync.Mutex
	last   *wire.Event
}

func (c *changes) send(event *wire.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !proto.Equal(event, c.last) {
		c.last = event
		_ = c.stream.Send(event) // a failure also cancels the stream's context
	}
}
