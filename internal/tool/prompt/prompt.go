// Package prompt asks the person who is setting a board up.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ErrGivenUp is the answer when the person types quit, or their input or the context ends.
var ErrGivenUp = errors.New("it was given up")

// Person reads questions, and types a line for each.
type Person struct {
	Lines <-chan string
	Out   io.Writer
}

// Line prints a prompt, and returns the answer in lower case.
func (p Person) Line(ctx context.Context, format string, args ...any) (string, error) {
	fmt.Fprintf(p.Out, format+"> ", args...)
	select {
	case line, more := <-p.Lines:
		if line = strings.ToLower(strings.TrimSpace(line)); more && line != "quit" && line != "q" {
			return line, nil
		}
	case <-ctx.Done():
	}
	return "", ErrGivenUp
}

// Choose asks until a choice is typed, or its first letters are.
func (p Person) Choose(ctx context.Context, question string, choices ...string) (string, error) {
	for {
		line, err := p.Line(ctx, "%s [%s]", question, strings.Join(choices, ", "))
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(choices, func(choice string) bool { return strings.HasPrefix(choice, line) }); i >= 0 && line != "" {
			return choices[i], nil
		}
	}
}

// Agrees asks until the answer is yes or no.
func (p Person) Agrees(ctx context.Context, format string, args ...any) (bool, error) {
	answer, err := p.Choose(ctx, fmt.Sprintf(format, args...), "yes", "no")
	return answer == "yes", err
}
