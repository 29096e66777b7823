package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// newProgress returns a bar on standard error. Where that is not a terminal, it is drawn seldom and left standing.
func newProgress(steps int, label string) *progressbar.ProgressBar {
	options := []progressbar.Option{
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label), progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30),
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		options = append(options, progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
	} else {
		options = append(options, progressbar.OptionThrottle(10*time.Second),
			progressbar.OptionOnCompletion(func() { _, _ = os.Stderr.WriteString("\n") }))
	}
	return progressbar.NewOptions(max(1, steps), options...)
}
