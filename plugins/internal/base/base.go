// Package base is what every kind of plugin shares: the handshake, and a process that serves gRPC until its host
// ends. Package launch is the host's end.
package base

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Kind is what a host wants of a plugin. The plugin finds it in its environment.
type Kind string

// The kinds of plugin.
const (
	Motion Kind = "motion"
	Sensor Kind = "sensor"
)

const kindVariable = "LODESTONE_PLUGIN"

// Wanted returns the kind that the host of this process asked for.
func Wanted() Kind { return Kind(os.Getenv(kindVariable)) }

// SocketDirPrefix starts the name of the directory that the host makes for one plugin's socket.
const SocketDirPrefix = "lodestone-plugin-"

// Handshake tells a plugin from any other program. Its version is that of the .proto files.
func (k Kind) Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: kindVariable, MagicCookieValue: string(k)}
}

// Service is one gRPC service of a plugin.
type Service struct {
	Register func(*grpc.Server)
	Close    func() error // leaves the hardware safe, in bounded time
}

// PluginName is the one key of Plugins.
const PluginName = "lodestone"

// Plugins returns what go-plugin serves. The host gives no services, and is dispensed the *grpc.ClientConn.
func Plugins(services ...Service) plugin.PluginSet {
	return plugin.PluginSet{PluginName: &grpcPlugin{services: services}}
}

type grpcPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	services []Service
}

func (p *grpcPlugin) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	for _, service := range p.services {
		service.Register(server)
	}
	return nil
}

func (*grpcPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// Timeout returns a time-out, multiplied by the user's factor. However low that is, a busy computer needs a second.
func Timeout(seconds, factor float64) time.Duration {
	const maxSeconds = 1e9 // within a Duration
	if !(factor > 0) {
		factor = 1
	}
	return time.Duration(min(max(seconds*factor, 1), maxSeconds) * float64(time.Second))
}

// ValidText mends text that quotes line noise, since protobuf sends only UTF-8.
func ValidText(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
