package api

import (
	"errors"
	"regexp"
	"strings"
)

const hidden = "[token]"

var tokenText = regexp.MustCompile(`^[A-Za-z0-9_-]{1,512}$`)

// Client returns a client for a token as it is pasted or saved. There is none without one, so nothing can then reach
// the network. Its error never quotes the text.
func (s *Site) Client(token string) (*Client, error) {
	token = strings.Trim(token, " \t\r\n\"'\ufeff\u00a0\u200b")
	switch {
	case token == "":
		return nil, ErrNoToken
	case !tokenText.MatchString(token):
		return nil, errors.New("that is not a Lichess token, which is one word of up to 512 letters, digits and underscores")
	}
	return &Client{site: s, token: &token, turn: make(chan struct{}, 1), pauses: map[string]pause{}}, nil
}

// Token returns the secret itself, for the file that keeps it.
func (c *Client) Token() string { return *c.token }

// hide makes text from outside fit for an error, even if the server has echoed the token.
func (c *Client) hide(text string) string { return Clean(strings.ReplaceAll(text, c.Token(), hidden)) }
