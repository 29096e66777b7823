// Lights is a program for announce.program. It keeps a picture of the squares that want attention in a file, where one
// for real lights would set their pins. Watch it with `watch -n 0.2 cat FILE`.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"strings"
)

type announcement struct {
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	Squares []string `json:"squares"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: lights FILE")
	}
	for input := json.NewDecoder(os.Stdin); ; {
		var a announcement
		if err := input.Decode(&a); errors.Is(err, io.EOF) {
			return // the service has ended
		} else if err != nil {
			log.Fatal(err)
		} else if a.Kind == "ready" {
			continue // the move stays lit
		}
		if err := os.WriteFile(os.Args[1], []byte(picture(a)), 0o644); err != nil {
			log.Fatal(err) // the service reports the last line of standard error
		}
	}
}

func picture(a announcement) string {
	var text strings.Builder
	for rank := '8'; rank >= '1'; rank-- {
		for file := 'a'; file <= 'h'; file++ {
			if a.Kind == "magnet" || slices.Contains(a.Squares, string(file)+string(rank)) {
				text.WriteString(" *")
			} else {
				text.WriteString(" .")
			}
		}
		text.WriteString("\n")
	}
	return text.String() + a.Text + "\n"
}
