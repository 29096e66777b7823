package protocol

import (
	"fmt"

	"lodestone/internal/chess/uci"
)

type command struct {
	name  string
	run   func(c *conversation, arguments string) error
	usage string // empty for those that UCI itself defines
}

func commands() []command {
	ignore := func(*conversation, string) error { return nil }
	return []command{
		{"uci", (*conversation).uci, ""},
		{"setoption", (*conversation).setOption, ""},
		{"isready", (*conversation).isReady, ""},
		{"ucinewgame", (*conversation).newGame, ""},
		{"position", (*conversation).position, ""},
		{"go", (*conversation).think, ""},
		{"stop", (*conversation).stop, ""},
		{"ponderhit", (*conversation).ponderHit, ""},
		{"quit", (*conversation).quit, ""},
		{"debug", ignore, ""},
		{"register", ignore, ""},
		{"xboard", ignore, ""}, // how Arena finds out which protocol we speak
		{"move", (*conversation).move, "move e2e4: play a move, in UCI or algebraic notation"},
		{"plan", (*conversation).plan, "plan g1f3: list the drags of a move, and move nothing"},
		{"path", (*conversation).path, "path g1 f3: list a piece's paths across the squares"},
		{"wait", (*conversation).wait, "wait: hold later input until the search has ended and the board is at rest"},
		{"board", (*conversation).board, "board: show what physically stands where"},
		{"knight", (*conversation).knight, "knight g2 a8: give a knight's distance, and a shortest path"},
		{"colour", (*conversation).colour, "colour d3: give a square's colour"},
		{"color", (*conversation).colour, "color d3: the same"},
		{"help", (*conversation).help, "help: list these commands"},
	}
}

func lookUp(name string) command {
	for _, known := range commands() {
		if known.name == name {
			return known
		}
	}
	return command{run: func(*conversation, string) error {
		return fmt.Errorf("unknown command %.40q; try help", name)
	}}
}

// mayDispatch reports whether it is a line's turn. If not, it asks whatever is in the way to end.
func (c *conversation) mayDispatch(line input) bool {
	name, arguments := uci.Split(line.text)
	if c.task != nil {
		if lookUp(name).usage == "" {
			c.task.hurry()
		}
		return false
	}
	if c.search != nil && (name == "go" || name == "setoption" && c.changesEngine(arguments)) {
		_ = c.stop("")
		return false
	}
	return true
}

func (c *conversation) dispatch(line input) {
	name, arguments := uci.Split(line.text)
	if line.at.After(c.clockAt) {
		c.clockAt = line.at
	}
	err := line.err
	switch {
	case err != nil && name == "position":
		c.game = nil
	case err != nil, name == "", name[0] == '#':
	default:
		if lookUp(name).usage != "" {
			c.confirmGuess()
		}
		err = lookUp(name).run(c, arguments)
	}
	if err != nil {
		c.Log.Warn("refused", "line", fmt.Sprintf("%.200s", line.text))
		c.sayError(err)
	}
}

func (c *conversation) help(string) error {
	c.say("info string Lodestone speaks UCI, and also knows these commands:")
	for _, known := range commands() {
		if known.usage != "" {
			c.say("info string %s", known.usage)
		}
	}
	return nil
}

func (c *conversation) quit(string) error {
	c.confirmGuess()
	c.over = true
	return c.stop("")
}
