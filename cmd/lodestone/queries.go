package main

import (
	"fmt"
	"os"
	"strings"
	"unicode"
)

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
	return eachLine(os.Stdin, queryLineBytes, func(line string) error {
		if len(queryWords(line)) == 0 {
			return nil
		}
		return reply(line)
	})
}

// queryWords splits a query as a person types it or a spreadsheet saves it.
func queryWords(query string) []string {
	return strings.FieldsFunc(query, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'`, r) })
}
