package api

import (
	"encoding/json"
	"regexp"
	"strings"

	"lodestone/internal/sys/textfile"
)

const maxTextRunes = 400

// Clean makes a stranger's text safe for a terminal or a log: one printable line of bounded length. It leaves markup
// alone, so a page must still show the result as text.
func Clean(text string) string { return strings.TrimSpace(textfile.Excerpt(text, maxTextRunes)) }

// text is a string that is cleaned as it is decoded. Every string from the server but a move list is read as one.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var raw string
	err := json.Unmarshal(data, &raw)
	*t = text(Clean(raw))
	return err
}

var nameText = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

// checkName refuses an id or a user name that could lead to another path.
func checkName(name string) error {
	if !nameText.MatchString(name) {
		return refuse("%.40q is not a Lichess name or id", name)
	}
	return nil
}
