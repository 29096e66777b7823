package view

import (
	"net/netip"
	"os"
	"slices"

	"github.com/prometheus/procfs"
)

// socketOwner returns the user who holds this computer's TCP socket at an address, connected to another. A listener's
// other address has port 0. Only Linux can tell.
func socketOwner(at, to netip.AddrPort) (uid int, known bool) {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, false
	}
	is := func(want netip.AddrPort, ip []byte, port uint64) bool {
		got, _ := netip.AddrFromSlice(ip)
		return port == uint64(want.Port()) && (port == 0 || got.Unmap() == want.Addr().Unmap())
	}
	//nolint:staticcheck // their successor is a netlink client, for the speed of huge tables
	tables := []func() (procfs.NetTCP, error){fs.NetTCP, fs.NetTCP6}
	for _, read := range slices.Repeat(tables, 3) { // a table that changes while it is read can leave a row out
		sockets, _ := read()
		for _, s := range sockets {
			// A socket that has been closed has no inode, and is listed as root's.
			if s.Inode != 0 && is(at, s.LocalAddr, s.LocalPort) && is(to, s.RemAddr, s.RemPort) {
				return int(s.UID), true
			}
		}
	}
	return 0, false
}

// isOurs reports whether a socket is known to be held by the user who runs this process.
func isOurs(at, to netip.AddrPort) bool {
	uid, known := socketOwner(at, to)
	return known && uid == os.Geteuid()
}
