package view

import (
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/machine/config"
)

func TestAMagnetThatMayBeOnComesFirstInEveryState(t *testing.T) {
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	for state, fault := range map[board.State]board.Fault{
		board.AtRest: {}, board.Moving: {}, board.Stopping: {Number: 1, Kind: board.Halt, Halted: true},
		board.Halted: {Number: 1, Kind: board.Halt, Halted: true}, board.Faulted: {Number: 1, Kind: board.UnknownLayout},
		board.Waiting: {Number: 1, Kind: board.Unfinished},
	} {
		fault.MagnetOn = true
		status := board.Status{State: state, Fault: fault}
		assert.Equal(t, "Magnet may be on", badge(status), state)
		assert.Equal(t, "may be on", magnet(status), state)
		assert.Regexp(t, "^The magnet may still be on", instruction(c.Machine, status), state)
	}
	stopping := board.Status{State: board.Stopping, Fault: board.Fault{Number: 1, Kind: board.Halt, Halted: true}}
	assert.Equal(t, "Stopping", badge(stopping))
	assert.Equal(t, "unknown", magnet(stopping))
	assert.Empty(t, remedies(stopping))
}

func TestAPhoneIsGivenTheAddressInTheHouse(t *testing.T) {
	for list, want := range map[string]string{
		"lo=127.0.0.1 docker0=172.17.0.1 wlan0=fe80::1 wlan0=fd00::7 wlan0=192.168.1.7": "192.168.1.7",
		"tailscale0=100.64.0.1 eth0=192.0.2.1 wlan0=10.0.0.7":                           "10.0.0.7",
		"docker0=172.17.0.1 eth0=2001:db8::1":                                           "2001:db8::1",
		"lo=127.0.0.1 eth0=169.254.1.1":                                                 "",
	} {
		var found []localAddress
		for entry := range strings.FieldsSeq(list) {
			name, ip, _ := strings.Cut(entry, "=")
			found = append(found, localAddress{name, netip.MustParseAddr(ip)})
		}
		find := func() []localAddress { return found }
		assert.Empty(t, addressForPhone(net.IPv4(127, 0, 0, 1), find))
		assert.Equal(t, "192.0.2.9", addressForPhone(net.IPv4(192, 0, 2, 9), find))
		assert.Equal(t, want, addressForPhone(net.IPv6unspecified, find), list)
	}
}
