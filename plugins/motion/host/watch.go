package host

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"lodestone/plugins/internal/base"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/internal/wire"
)

// pingPeriod is also the unit in which waiting is counted. Counting ticks, and not reading a clock, means that a
// computer that wakes from sleep does not take its plugin for frozen.
const pingPeriod = 250 * time.Millisecond

type reply struct {
	result *wire.Result
	err    error
}

// call sends one request and watches the plugin until it is answered.
func (p *Plugin) call(ctx context.Context, send func(ctx context.Context, number uint64) (*wire.Result, error)) (*wire.Result, error) {
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%w: stopped before it began: %w", motion.ErrRefused, context.Cause(ctx))
	}
	// The request outlives ctx, because only its answer says that the magnet is off.
	request, cancel := context.WithCancel(context.Background())
	defer cancel()
	number, replies := p.process.Calls.Add(1), make(chan reply, 1)
	go func() {
		result, err := send(request, number)
		replies <- reply{result, err}
	}()

	ticker := time.NewTicker(pingPeriod)
	defer ticker.Stop()
	var pinging atomic.Bool
	var silent, stopping time.Duration
	for stop := ctx.Done(); ; {
		select {
		case r := <-replies:
			if r.err != nil {
				return nil, p.process.Broken("it gave no result", r.err)
			}
			return r.result, p.outcomeOf(r.result)
		case <-stop:
			stop = nil
			go func() { _, _ = p.motion.Stop(request, &wire.StopRequest{Call: number}) }()
		case <-ticker.C:
			silent += pingPeriod
			if pinging.CompareAndSwap(false, true) {
				silent = 0
				go func() {
					_, err := p.motion.Describe(request, &wire.DescribeRequest{})
					pinging.Store(err != nil)
				}()
			}
			if ctx.Err() != nil {
				stopping += pingPeriod
			}
			config := p.config.Load()
			if silent >= base.Timeout(5, config.GetTimeoutFactor()) {
				return nil, p.process.Lose(fmt.Sprintf("it froze, and was killed after %v of silence", silent))
			}
			if stopping >= config.StopLimit() {
				return nil, p.process.Lose(fmt.Sprintf("it froze, and was killed %v after it was told to stop", stopping))
			}
		}
	}
}
