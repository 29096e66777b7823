package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/recognise"
)

type recogniseCommand struct{}

// maxLogMS is the latest time in a log. It admits milliseconds since 1970.
const maxLogMS = 1 << 53

var bothByHand = recognise.Options{ByHand: [2]bool{true, true}, Takebacks: true}

// sensorLog is a log that is being read.
type sensorLog struct {
	recogniser *recognise.Recogniser
	next       *rules.Game // starts at the next reading, until when the last one holds
	ms         int64
	hasReading bool
}

func (recogniseCommand) Run() error {
	log := sensorLog{recogniser: recognise.New(rules.NewGame(rules.Start()), bothByHand)}
	if err := eachLine(os.Stdin, rules.LongestGameBytes, log.take); err != nil {
		return err
	}
	if !log.hasReading {
		return errors.New("the log on standard input holds no readings")
	}
	log.advance(time.UnixMilli(maxLogMS).Add(time.Hour))
	return nil
}

func (l *sensorLog) take(line string) (err error) {
	words := strings.Fields(line)
	switch {
	case len(words) == 0 || strings.HasPrefix(line, "#"):
		return nil
	case strings.EqualFold(words[0], "position"):
		l.next, err = rules.ParseGame(strings.Join(words[1:], " "), nil)
		return err
	}
	ms, err := strconv.ParseInt(words[0], 10, 64)
	if err != nil || ms < 0 || ms > maxLogMS || len(words) != 2 {
		return fmt.Errorf("expected a position, or milliseconds and a reading, not %.40q", line)
	}
	if ms < l.ms {
		return fmt.Errorf("time runs backwards, from %d ms to %d", l.ms, ms)
	}
	reading, err := sense.ParseReading(words[1])
	if err != nil {
		return err
	}
	l.ms, l.hasReading = ms, true
	l.advance(time.UnixMilli(ms))
	if l.next != nil {
		l.recogniser.Reset(l.next, bothByHand)
		l.next = nil
	}
	printRecognised(l.recogniser.Feel(time.UnixMilli(ms), reading))
	return nil
}

func (l *sensorLog) advance(to time.Time) {
	events := l.recogniser.Advance(to)
	printRecognised(events)
	for _, event := range events {
		if start, ok := event.(recognise.Start); ok && !start.Turned && l.next == nil {
			l.next = rules.NewGame(rules.Start())
		}
	}
}

func printRecognised(events []recognise.Event) {
	for _, event := range events {
		say := func(words ...any) { fmt.Println(append([]any{event.Time().UnixMilli()}, words...)...) }
		switch e := event.(type) {
		case recognise.Move:
			say("move", e.Move)
		case recognise.Takeback:
			for range e.Plies {
				say("takeback")
			}
		case recognise.Ambiguous:
			say("ambiguous", strings.Trim(fmt.Sprint(e.Candidates), "[]"))
		case recognise.Illegal:
			if e.Plain {
				say("illegal", fmt.Sprintf("%v%v: %v", e.From, e.To, e.Why))
			} else {
				say("differs", strings.Trim(fmt.Sprintf("%v", e.Squares), "[]"))
			}
		case recognise.Kings:
			say("result", e.Result)
		case recognise.Start:
			say("start")
		}
	}
}
