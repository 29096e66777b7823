package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"lodestone/internal/textfile"
)

type queryCommands struct {
	Knight knightCommand `cmd:"" help:"Print a knight's shortest path between two squares."`
	Colour colourCommand `cmd:"" aliases:"color" help:"Print the colour of a square."`
}

const queryLineBytes = 4096

// answerQueries prints the answer to the command's arguments or, with none, to each line of standard input.
func answerQueries(arguments []string, answer func(words []string) (string, error)) error {
	reply := func(query string) error {
		text, err := answer(queryWords(query))
		if err == nil {
			_, err = fmt.Println(text)
		}
		return err
	}
	if len(arguments) > 0 {
		return reply(strings.Join(arguments, " "))
	}
	input, failures := bufio.NewReaderSize(textfile.NewReader(os.Stdin), queryLineBytes), 0
	for number := 1; ; number++ {
		line, tooLong, readErr := readQuery(input)
		var err error
		if tooLong {
			err = fmt.Errorf("it is over %d bytes long", queryLineBytes)
		} else if len(queryWords(line)) > 0 {
			err = reply(line)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "line %d: %v\n", number, err)
			failures++
		}
		switch {
		case readErr == nil:
		case !errors.Is(readErr, io.EOF):
			return readErr
		case failures > 0:
			return fmt.Errorf("%s could not be answered", countOf(failures, "line"))
		default:
			return nil
		}
	}
}

// readQuery returns the next line without its comment, or passes over a line that does not fit the buffer.
func readQuery(input *bufio.Reader) (line string, tooLong bool, err error) {
	text, err := input.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) {
		tooLong = true
		text, err = input.ReadSlice('\n')
	}
	line, _, _ = strings.Cut(string(text), "#")
	return line, tooLong, err
}

// queryWords splits a query as a person types it or a spreadsheet saves it.
func queryWords(query string) []string {
	return strings.FieldsFunc(query, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'`, r) })
}

func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
