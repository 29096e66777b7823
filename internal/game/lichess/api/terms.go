package api

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
)

// Side is the colour that a player asks for. Empty means AnySide.
type Side string

// The sides.
const (
	AnySide   Side = "random"
	WhiteSide Side = "white"
	BlackSide Side = "black"
)

// Terms are the conditions of a game. With no time, increment or days it has no clock.
type Terms struct {
	Time, Increment time.Duration
	Days            int // for each move
	Rated           bool
	Side            Side
	From            *rules.Position // nil for the start position
}

// RealTime reports whether the game has a running clock.
func (t Terms) RealTime() bool { return t.Time != 0 || t.Increment != 0 }

// Lichess judges speed by the time plus 40 increments, and allows a board no less than these.
const (
	minSeekLength      = 8 * time.Minute
	minChallengeLength = 3 * time.Minute
)

// Offer asks for a game: against a friend, against the computer, or with neither by a seek.
type Offer struct {
	Friend string
	Level  int // of the computer, from 1 to 8
	Terms
}

// Check says why an offer would be refused, without touching the network. Call it before setting the pieces up.
func (o Offer) Check() error {
	switch seek := o.Friend == "" && o.Level == 0; {
	case seek && (o.From != nil || !o.RealTime() && o.Days == 0):
		return refuse("a seek needs a clock or days for each move, and the start position")
	case seek:
		return o.check(minSeekLength, 3*time.Minute)
	case o.Friend != "" && o.Level != 0:
		return refuse("challenge a friend or the computer, not both")
	case strings.EqualFold(o.Friend, "ai"), strings.EqualFold(o.Friend, "open"): // these paths mean something else
		return refuse("%s is not a player", o.Friend)
	case o.Friend != "":
		return cmp.Or(checkName(o.Friend), o.check(minChallengeLength, time.Minute))
	case o.Level < 1 || o.Level > 8:
		return refuse("the Lichess computer's levels are 1 to 8")
	case o.Rated:
		return refuse("a game against the computer cannot be rated")
	}
	return o.check(minChallengeLength, time.Minute)
}

func (t Terms) check(minLength, maxIncrement time.Duration) error {
	switch {
	case !slices.Contains([]Side{"", AnySide, WhiteSide, BlackSide}, t.Side):
		return refuse("the side is white, black or random")
	case !slices.Contains([]int{0, 1, 2, 3, 5, 7, 10, 14}, t.Days):
		return refuse("the days for a move are 1, 2, 3, 5, 7, 10 or 14")
	case t.Rated && (t.From != nil || !t.RealTime() && t.Days == 0):
		return refuse("a rated game needs a clock and the start position")
	case !t.RealTime():
		return nil
	case t.Days != 0:
		return refuse("a game has a clock or days for each move, not both")
	case t.Time < 0 || t.Time > 3*time.Hour:
		return refuse("the time is from 0 to 180 minutes")
	case t.Increment < 0 || t.Increment > maxIncrement || t.Increment%time.Second != 0:
		return refuse("the increment is from 0 to %.0f whole seconds", maxIncrement.Seconds())
	case t.Time%time.Minute != 0 && t.Time != 90*time.Second && (t.Time > time.Minute || t.Time%(15*time.Second) != 0):
		return refuse("the time is whole minutes, or 15, 30, 45 or 90 seconds")
	case t.Time+40*t.Increment < minLength:
		return &UnplayableError{DeclineTooFast, fmt.Sprintf(
			"it is too fast, as Lichess wants the time and 40 increments to make at least %.0f minutes here", minLength.Minutes())}
	}
	return nil
}

// form writes the terms. A seek and a challenge differ in the clock's keys, and in the time's unit.
func (t Terms) form(timeKey, incrementKey string, unit time.Duration) url.Values {
	form := url.Values{"rated": {strconv.FormatBool(t.Rated)}}
	if t.RealTime() {
		form.Set(timeKey, fmt.Sprint(float64(t.Time)/float64(unit)))
		form.Set(incrementKey, fmt.Sprint(t.Increment.Seconds()))
	}
	if t.Days != 0 {
		form.Set("days", strconv.Itoa(t.Days))
	}
	if t.Side != "" {
		form.Set("color", string(t.Side))
	}
	if t.From != nil {
		form.Set("fen", t.From.FEN())
	}
	return form
}

func (t Terms) challengeForm() url.Values {
	return t.form("clock.limit", "clock.increment", time.Second)
}

var clockText = regexp.MustCompile(`^(\d{0,4}\.?\d{1,4})(?:[+|](\d{0,4}\.?\d{1,4}))?$`)

// ParseClock reads minutes and seconds of increment as Lichess shows them, as in "10+5", "0+5" or "½+4". No text is no
// clock, and so is "none".
func ParseClock(text string) (base, increment time.Duration, err error) {
	plain := strings.NewReplacer(" ", "", "¼", ".25", "½", ".5", "¾", ".75", "1/4", ".25", "1/2", ".5", "3/4", ".75").Replace(text)
	if plain == "" || strings.EqualFold(plain, "none") {
		return 0, 0, nil
	}
	match := clockText.FindStringSubmatch(plain)
	if match == nil {
		return 0, 0, refuse("a clock is minutes and seconds of increment, as in 10+5, not %.20q", text)
	}
	base, _ = time.ParseDuration(match[1] + "m")
	increment, _ = time.ParseDuration(match[2] + "s") // none is 0
	if base == 0 && increment == 0 {
		return 0, 0, refuse("a clock needs some time or an increment")
	}
	return base, increment, nil
}
