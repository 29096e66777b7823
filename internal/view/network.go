package view

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
)

// CheckAddress returns an error unless an address is host:port or "off".
func CheckAddress(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil && address != "off" {
		return fmt.Errorf("%.40q is neither host:port nor off", address)
	}
	return nil
}

// network is the computer's, or a test's.
type network struct {
	listen    func(network, address string) (net.Listener, error)
	addresses func() []localAddress
}

// listenNear takes another port if it cannot have the one asked for, and then has a note that says so.
func (n network) listenNear(address string) (listener net.Listener, note string, err error) {
	host, port, _ := net.SplitHostPort(address)
	listener, cause := n.listen("tcp", address)
	if cause == nil {
		return listener, "", nil
	}
	if listener, err = n.listen("tcp", net.JoinHostPort(host, "0")); err != nil {
		return nil, "", err
	}
	if call, ok := errors.AsType[*os.SyscallError](cause); ok {
		cause = call.Err
	}
	const format = "port %s cannot be used (%v), so the page is on port %d this time. For an address that lasts, free that port or name another with --view"
	return listener, fmt.Sprintf(format, port, cause, listener.Addr().(*net.TCPAddr).Port), nil
}

// localAddress is an address of one of this computer's interfaces.
type localAddress struct {
	name string
	ip   netip.Addr
}

func localAddresses() (found []localAddress) {
	const usable = net.FlagUp | net.FlagRunning
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil && i.Flags&usable == usable {
				found = append(found, localAddress{i.Name, prefix.Addr()})
			}
		}
	}
	return found
}

// virtualInterfaces begin the names of those that lead to containers, virtual machines and tunnels.
var virtualInterfaces = []string{"docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "lxc", "lxd", "podman", "cni", "bridge", "tun", "utun", "tap", "wg", "tailscale", "zt"}

// distance is least for the kind of address that a phone in the same house has.
func (a localAddress) distance() (distance int) {
	virtual := slices.ContainsFunc(virtualInterfaces, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(a.name), prefix) })
	for _, worse := range []bool{virtual, a.ip.Is6(), !a.ip.IsPrivate()} { // the weightiest first
		distance *= 2
		if worse {
			distance++
		}
	}
	return distance
}

// addressForPhone returns a number, since few phones can look up a computer's own name. It is empty with no network.
func addressForPhone(bound net.IP, find func() []localAddress) string {
	switch {
	case bound.IsLoopback():
		return ""
	case !bound.IsUnspecified():
		return bound.String()
	}
	candidates := slices.DeleteFunc(find(), func(a localAddress) bool { return !a.ip.IsGlobalUnicast() })
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b localAddress) int { return a.distance() - b.distance() }).ip.String()
}
