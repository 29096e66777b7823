package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"lodestone/internal/game/words"
	"lodestone/internal/sys/textfile"
)

// eachLine hands over each line that is neither blank nor a "#" comment. A bad line is reported with its number, and
// the rest are still read.
func eachLine(source io.Reader, maxBytes int, use func(line string) error) error {
	lines, failures := textfile.NewLines(textfile.NewReader(source), maxBytes), 0
	for number := 1; ; number++ {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF) && failures > 0:
			return fmt.Errorf("%s could not be used", words.Count(failures, "line"))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, textfile.ErrTooLong):
			return err
		}
		if line, _, _ = strings.Cut(line, "#"); line != "" && err == nil {
			err = use(line)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "line %d: %v\n", number, err)
			failures++
		}
	}
}

// typedLines returns the lines of a source as they come, and is closed at its end.
func typedLines(source io.Reader) <-chan string {
	typed := make(chan string)
	go func() {
		defer close(typed)
		lines := textfile.NewLines(source, queryLineBytes)
		for line, err := lines.Next(); err == nil || errors.Is(err, textfile.ErrTooLong); line, err = lines.Next() {
			if err != nil {
				fmt.Fprintln(os.Stderr, err)
			} else {
				typed <- line
			}
		}
	}()
	return typed
}

// openInput opens a file, or standard input for "-".
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}
