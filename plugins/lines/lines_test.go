package lines

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/internal/link"
	"lodestone/plugins/sensor"
)

// watch runs the sensor for ten seconds against a board that sends a greeting, and answers each line. It returns where
// the first piece stood in each reading.
func watch(t *testing.T, options map[string]string, greeting string, answer func(request string) string) (firsts []int, err error) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			_, _ = io.WriteString(far, greeting)
			for requests := bufio.NewScanner(far); answer != nil && requests.Scan(); {
				_, _ = io.WriteString(far, answer(requests.Text()))
			}
		}()
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		s := New()
		_, err = s.Configure(sensor.Config{Port: "memory", Options: options})
		require.NoError(t, err)
		err = s.Watch(link.WithDialer(ctx, func() (io.ReadWriteCloser, error) { return near, nil }), func(r sensor.Reading) {
			firsts = append(firsts, strings.Index(string(r.Inputs), "1"))
		})
		if ctx.Err() != nil {
			err = nil
		}
	})
	return firsts, err
}

func TestPushedReadingsAmongChatterUntilUnplugged(t *testing.T) {
	firsts, err := watch(t, nil, "\xff\xfeboot v2\r\n0004\n0000000000000004\r\n"+strings.Repeat("x", 5000)+"\n0000000000000010\n00000000", nil)
	assert.Equal(t, []int{2, 4}, firsts)
	assert.ErrorContains(t, err, "the connection to the sensor board was lost")
}

func TestABoardThatPushesIsSentNothing(t *testing.T) {
	_, err := watch(t, nil, "0000000000000004\n", func(request string) string {
		assert.Fail(t, "it was sent a line", request)
		return ""
	})
	assert.NoError(t, err)
}

func TestPollingSurvivesALostAnswer(t *testing.T) {
	asked := 0
	firsts, err := watch(t, map[string]string{"ask": "BOARD", "poll_ms": "500"}, "", func(request string) string {
		if asked++; asked == 2 || request != "BOARD" {
			return "BOARD 00\n"
		}
		return "BOARD 0000000000000002\n"
	})
	assert.NoError(t, err)
	assert.InDelta(t, 13, len(firsts), 1, "7.5 s after the boot loader, less the second spent waiting")
	assert.Equal(t, 1, firsts[0])
}

func TestAPolledBoardThatFallsSilentIsUnplugged(t *testing.T) {
	_, err := watch(t, map[string]string{"ask": "BOARD"}, "", func(string) string { return "what?\n" })
	assert.ErrorContains(t, err, `no reading for "BOARD": the sensor board sent "what?"`)
}

func TestABoardThatReportsSingleSquaresIsScannedOnce(t *testing.T) {
	firsts, err := watch(t, nil, "pieceup a1\n", func(request string) string {
		assert.Equal(t, "scan", request)
		return "occupied: b1 c1\npieceup b1\n"
	})
	assert.NoError(t, err)
	assert.Equal(t, []int{1, 2}, firsts)
}

func TestABannerOfDotsIsNoEmptyBoard(t *testing.T) {
	const none = -1
	dots := strings.Repeat(".", 64) + "\n"
	silent := func(string) string { return "" }
	answers := func(line string) func(string) string { return func(string) string { return line } }
	slowToBoot := func() func(string) string { // the first request is lost
		booting := true
		return func(string) string {
			if booting {
				booting = false
				return dots
			}
			return "occupied: b1\n"
		}
	}
	once := map[string]string{"ask": "scan", "poll_ms": "0"}
	for name, c := range map[string]struct {
		options  map[string]string
		greeting string
		answer   func(string) string
		want     []int
	}{
		"a banner":                  {nil, dots + "booting\n" + dots + "0000000000000004\n", silent, []int{2}},
		"before a board in dots":    {nil, dots + ".1" + dots[2:] + dots, silent, []int{1, none}},
		"before it is asked":        {once, dots, answers("occupied: b1\n"), []int{1}},
		"after it is asked":         {once, "", slowToBoot(), []int{1}},
		"before and after":          {once, dots, slowToBoot(), []int{1}},
		"before single squares":     {nil, dots + "pieceup a1\n", answers("occupied: b1\n"), []int{1}},
		"an empty board":            {nil, dots, silent, []int{none}},
		"an empty board that talks": {nil, dots + "ready\n", silent, []int{none}},
		"an empty board, asked":     {once, "", answers(dots), []int{none}},
	} {
		firsts, err := watch(t, c.options, c.greeting, c.answer)
		assert.NoError(t, err, name)
		assert.Equal(t, c.want, firsts, name)
	}
}

func TestBadSettings(t *testing.T) {
	for want, config := range map[string]sensor.Config{
		"no sensors.port":           {},
		"pol_ms is unknown":         {Port: "p", Options: map[string]string{"pol_ms": "1"}},
		"a whole number":            {Port: "p", Options: map[string]string{"ask": "A", "poll_ms": "-1"}},
		"needs sensors.options.ask": {Port: "p", Options: map[string]string{"poll_ms": "10"}},
	} {
		_, err := New().Configure(config)
		assert.ErrorContains(t, err, want)
	}
}

func TestNoPartOfAnOverlongLineIsAReading(t *testing.T) {
	var text strings.Builder
	for _, length := range []int{1009, 1024, 1025, 2048, 4096} {
		text.WriteString(strings.Repeat("x", length) + "0000000000000001\n" + "0000000000000002" + strings.Repeat(" ", length) + "\n")
	}
	firsts, _ := watch(t, nil, text.String()+"0000000000000004\r0000000000000010\r", nil)
	assert.Equal(t, []int{2, 4}, firsts, "and CR alone ends a line")
}

func TestWhatCannotBeReadIsQuotedWhileThePortStaysOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			_, _ = io.WriteString(far, "booting\nS=65535|0|0|65535\nready\n")
			time.Sleep(10 * time.Second)
			_, _ = io.WriteString(far, "0000000000000004\nchatter\n")
			time.Sleep(time.Minute)
		}()
		var told []string
		ctx := sensor.WithComplaints(t.Context(), func(err error) { told = append(told, err.Error()) })
		s := New()
		_, err := s.Configure(sensor.Config{Port: "memory"})
		require.NoError(t, err)
		_ = s.Watch(link.WithDialer(ctx, func() (io.ReadWriteCloser, error) { return near, nil }),
			func(sensor.Reading) { told = append(told, "a reading") })
		require.Len(t, told, 2)
		assert.Contains(t, told[0], `sent "S=65535|0|0|65535"`)
		assert.Equal(t, "a reading", told[1])
	})
}

func TestWhatComesWithNoLineEndIsQuoted(t *testing.T) {
	for sent, want := range map[string]string{
		"\xfe\x80\xf0": `sent "\xfe\x80\xf0" with no line end`, "ready\nffff00000000ffff": `sent "ffff00000000ffff" with no line end`, "": "",
	} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			go func() {
				defer far.Close()
				_, _ = io.WriteString(far, sent)
				time.Sleep(10 * time.Second)
			}()
			var told string
			ctx := sensor.WithComplaints(t.Context(), func(err error) { told = err.Error() })
			s := New()
			_, err := s.Configure(sensor.Config{Port: "memory"})
			require.NoError(t, err)
			_ = s.Watch(link.WithDialer(ctx, func() (io.ReadWriteCloser, error) { return near, nil }), func(sensor.Reading) {})
			assert.Contains(t, told, want)
			assert.Equal(t, want == "", told == "")
		})
	}
}
