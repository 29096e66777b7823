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
	var complaints tail
	switch err := run(ctx, v, strings.NewReader(plain(text)+"\n"), &complaints); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // which only says that it has left a sound server running
		return complaints.explain(err)
	case strings.HasPrefix(complaints.lastLine(), "error:"): // espeak-ng exits with 0 when it cannot play
		return complaints.explain(fmt.Errorf("%s cannot play: there may be no sound card", v[0]))
	}
	return nil
}

// run returns once a program has ended. The end of the context, or of this process, kills it and all that it has started.
func run(ctx context.Context, argv []string, input io.Reader, complaints *tail) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = input, complaints, child.OwnGroup(), endingTime
	cmd.Cancel = func() error {
		child.KillGroup(cmd.Process)
		return nil
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer child.Tie(cmd.Process.Pid, child.Killed)()
	return cmd.Wait()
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

// tail keeps the end of what a program writes.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const maxBytes = 1024
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-maxBytes):]
	return len(p), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.text))
	return textfile.Excerpt(text[strings.LastIndexByte(text, '\n')+1:], 200)
}

// explain adds the program's last words to an error.
func (t *tail) explain(err error) error {
	if line := t.lastLine(); line != "" {
		return fmt.Errorf("%w (%s)", err, line)
	}
	return err
}
