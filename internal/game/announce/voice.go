package announce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"
	"unicode"

	"lodestone/internal/machine/config"
	"lodestone/internal/sys/child"
	"lodestone/internal/sys/textfile"
)

// Voice is a program, with its arguments, that speaks its standard input and then ends.
type Voice []string

// ErrNoVoice says that none of the usual voices is installed.
var ErrNoVoice = errors.New("no voice is installed")

// systemVoices are those that come with a system, by runtime.GOOS.
var systemVoices = map[string][]Voice{
	"darwin": {{"say"}},
	"linux":  {{"espeak", "--stdin"}},
	"windows": {{
		"powershell", "-NoProfile", "-NonInteractive", "-Command",
		"Add-Type -AssemblyName System.Speech; (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())",
	}},
}

// FindVoice returns the machine file's voice, else espeak-ng, else the system's.
func FindVoice(settings config.Announce) (Voice, error) {
	if settings.Voice != nil {
		_, err := exec.LookPath(settings.Voice[0])
		return settings.Voice, err
	}
	for _, voice := range append([]Voice{{"espeak-ng", "--stdin", "-s", "150"}}, systemVoices[runtime.GOOS]...) {
		if _, err := exec.LookPath(voice[0]); err == nil {
			return voice, nil
		}
	}
	return nil, ErrNoVoice
}

// How long a voice may take, which is about three times what one needs.
const (
	startingTime  = 8 * time.Second
	characterTime = 200 * time.Millisecond
)

// Say returns once a text has been spoken.
func (v Voice) Say(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startingTime+time.Duration(len(text))*characterTime, errors.New("it does not finish its sentence"))
	defer cancel()
	switch complaint, err := run(ctx, v, strings.NewReader(plain(text)+"\n")); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // which only says that it has left a sound server running
		return explain(err, complaint)
	case strings.HasPrefix(complaint, "error:"): // espeak-ng exits with 0 when it cannot play
		return explain(fmt.Errorf("%s cannot play: there may be no sound card", v[0]), complaint)
	}
	return nil
}

// run returns once a program has ended, with the last line of its standard error.
func run(ctx context.Context, argv []string, input io.Reader) (complaint string, err error) {
	var complaints child.Tail
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = input, &complaints, endingTime
	err = child.Run(cmd)
	return textfile.Excerpt(complaints.LastLine(), 200), err
}

func explain(err error, complaint string) error {
	if complaint == "" {
		return err
	}
	return fmt.Errorf("%w (%s)", err, complaint)
}

// plain leaves only words and the marks of a sentence. Voices take brackets, tags and control characters for commands.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(".,:;'?!-", r) {
			return r
		}
		return ' '
	}, text)
}
