package view

import (
	"bufio"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/action"
	"lodestone/internal/machine/config"
)

func testOptions(t *testing.T, address string) Options {
	t.Helper()
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	return Options{Host: &action.Host{Home: t.TempDir(), Config: c}, Address: address, Log: slog.New(slog.DiscardHandler)}
}

// idleListener accepts nothing until it is closed.
type idleListener struct {
	address *net.TCPAddr
	closed  chan struct{}
}

func (l idleListener) Accept() (net.Conn, error) { <-l.closed; return nil, net.ErrClosed }
func (l idleListener) Close() error              { close(l.closed); return nil }
func (l idleListener) Addr() net.Addr            { return l.address }

func TestAnAddressThatComesLongAfterTheBootIsServedAndTold(t *testing.T) {
	for address, bound := range map[string]string{":8064": "[::]:8064", "192.0.2.7:8064": "192.0.2.7:8064"} {
		synctest.Test(t, func(t *testing.T) {
			var up atomic.Bool
			wifi := network{
				listen: func(string, string) (net.Listener, error) {
					if address == bound && !up.Load() {
						return nil, errors.New("cannot assign requested address")
					}
					return idleListener{net.TCPAddrFromAddrPort(netip.MustParseAddrPort(bound)), make(chan struct{})}, nil
				},
				addresses: func() []localAddress {
					if !up.Load() {
						return nil
					}
					return []localAddress{{"wlan0", netip.MustParseAddr("192.0.2.7")}}
				},
			}
			told, options := make(chan Addresses, 100), testOptions(t, address)
			options.Moved = func(a Addresses) { told <- a }
			v := start(options, wifi)
			defer v.Close()
			time.Sleep(time.Minute)
			assert.Empty(t, v.Addresses().Phone)
			up.Store(true)
			time.Sleep(time.Minute)
			require.Len(t, told, 1)
			assert.Equal(t, v.Addresses(), <-told)
			token, err := loadToken(options.Home)
			require.NoError(t, err)
			assert.Equal(t, "http://192.0.2.7:8064/?token="+token, v.Addresses().Phone, "with the token that a restart would read")
		})
	}
}

func TestTheOwnerNeedsNoTokenAndAnotherUserDoes(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells who holds a socket")
	}
	v := Start(testOptions(t, "127.0.0.1:0"))
	defer v.Close()
	require.NotContains(t, v.Addresses().Page, "token")
	_, query, _ := strings.Cut(v.Addresses().Others, "?")

	get := func(uid int, path string) int {
		conn, err := net.Dial("tcp", v.guard.bound.String())
		require.NoError(t, err)
		defer conn.Close()
		socket, err := conn.(*net.TCPConn).File()
		require.NoError(t, err)
		defer socket.Close()
		if err := socket.Chown(uid, -1); err != nil {
			t.Skip("only root can give a socket to another user")
		}
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	owner, guest := os.Geteuid(), os.Geteuid()+1
	assert.Equal(t, http.StatusOK, get(owner, "/"))
	assert.Equal(t, http.StatusForbidden, get(guest, "/"))
	assert.Equal(t, http.StatusForbidden, get(guest, "/events"))
	assert.Equal(t, http.StatusOK, get(guest, "/?"+query))
}

func TestASocketThatWasClosedIsNobodys(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	conn, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	at, to := conn.LocalAddr().(*net.TCPAddr).AddrPort(), conn.RemoteAddr().(*net.TCPAddr).AddrPort()
	assert.Equal(t, runtime.GOOS == "linux", isOurs(at, to))
	require.NoError(t, conn.Close())
	_, known := socketOwner(at, to)
	assert.False(t, known, "or a service that runs as root would obey whoever hangs up quickly")
}
