package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"lodestone/internal/textfile"
)

// eachLine hands over each line that is neither blank nor a "#" comment. A bad line is reported with its number, and
// the rest are still read.
func eachLine(source io.Reader, mostBytes int, use func(line string) error) error {
	lines, failures := textfile.NewLines(textfile.NewReader(source), mostBytes), 0
	for number := 1; ; number++ {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF) && failures > 0:
			return fmt.Errorf("%s could not be used", countOf(failures, "line"))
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

func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
