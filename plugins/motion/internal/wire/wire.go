// Package wire holds what the two ends of the plugin protocol share: the generated code, the handshake and the
// time that a plugin is given to stop.
package wire

import (
	"context"
	"math"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

//go:generate protoc -I ../.. --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative motion.proto

// Handshake tells a motion plugin from any other program. Its version is that of motion.proto.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "LODESTONE_PLUGIN", MagicCookieValue: "motion"}

// SocketDirPrefix starts the name of the directory that the host makes for one plugin's socket.
const SocketDirPrefix = "lodestone-plugin-"

// PluginName is the motion service's key in Plugins.
const PluginName = "motion"

// Plugins returns what go-plugin serves or dispenses. The host has no server to give.
func Plugins(server MotionServer) plugin.PluginSet {
	return plugin.PluginSet{PluginName: &motionPlugin{server: server}}
}

type motionPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	server MotionServer
}

func (p *motionPlugin) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	RegisterMotionServer(s, p.server)
	return nil
}

func (*motionPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewMotionClient(conn), nil
}

// Patience returns a time-out, multiplied by the user's factor. However low that is, a busy computer needs a second.
func Patience(seconds, factor float64) time.Duration {
	const mostSeconds = 1e9 // within a Duration
	if !(factor > 0) {
		factor = 1
	}
	return time.Duration(min(max(seconds*factor, 1), mostSeconds) * float64(time.Second))
}

// StopLimit returns how long a call may take to return once it has been stopped. The config may be nil.
func (c *Config) StopLimit() time.Duration { return Patience(10, c.GetTimeoutFactor()) }

// CloseLimit returns how long Close may take, which includes parking on a slow controller. The config may be nil.
func (c *Config) CloseLimit() time.Duration {
	const slowness = 6
	var parkSeconds float64
	if !c.GetHome() && c.GetSpeedMmS() > 0 && c.GetAccelerationMmS2() > 0 {
		farthestMM := max(math.Abs(c.GetMin().GetX()), math.Abs(c.GetMin().GetY()),
			math.Abs(c.GetMax().GetX()), math.Abs(c.GetMax().GetY()))
		parkSeconds = farthestMM/c.GetSpeedMmS() + c.GetSpeedMmS()/c.GetAccelerationMmS2()
	}
	return Patience(15+slowness*parkSeconds, c.GetTimeoutFactor())
}
