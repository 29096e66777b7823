package announce

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
)

// withVoice runs a test on a virtual clock, with a function for the voice.
func withVoice(t *testing.T, amount config.Amount, say func(*room, context.Context, Announcement) error, test func(r *room, magnet *atomic.Bool, reports *atomic.Int32)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r, magnet, reports := openRoom(t, "lanes"), new(atomic.Bool), new(atomic.Int32)
		require.NoError(t, r.games.Start(rules.Start(), game.Setup{Players: game.Both(player.Page)}, nil))
		r.announcer = newAnnouncer(Options{Games: r.games, Log: noLog, OtherMagnet: magnet.Load, Report: func(string) { reports.Add(1) }})
		r.announcer.add("the voice", amount, func(ctx context.Context, a Announcement) error { return say(r, ctx, a) })
		r.announcer.run()
		r.listen(2 * time.Minute)
		test(r, magnet, reports)
	})
}

func (r *room) enter(moves string) {
	for move := range strings.FieldsSeq(moves) {
		require.NoError(r.t, r.games.Enter(r.t.Context(), move))
		require.NoError(r.t, r.games.Board().Wait(r.t.Context()))
		synctest.Wait()
	}
}

func TestAStuckVoiceHoldsNothingUpAndAMagnetCutsItShort(t *testing.T) {
	t.Parallel()
	stuck := func(r *room, ctx context.Context, a Announcement) error {
		if r.hear(a); a.Kind == Move {
			<-ctx.Done()
		}
		return ctx.Err()
	}
	withVoice(t, config.SpeakAll, stuck, func(r *room, magnet *atomic.Bool, reports *atomic.Int32) {
		r.enter("e4 e5 Nf3")
		r.hears(time.Minute, "move: pawn e4")
		magnet.Store(true)
		require.NoError(r.t, r.games.Board().Halt())
		r.hears(time.Second, "magnet: Warning. The magnet may still be on. Cut its power.")
		assert.Zero(r.t, reports.Load())
	})
}

func TestAVoiceThatFailsIsReportedOnceAndSeldomTried(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	broken := func(r *room, _ context.Context, a Announcement) error {
		if r.hear(a); mended.Load() {
			return nil
		}
		return errors.New("no sound card")
	}
	withVoice(t, config.SpeakAll, broken, func(r *room, _ *atomic.Bool, reports *atomic.Int32) {
		r.enter("e4 e5 Nf3")
		r.hears(time.Minute, "move: pawn e4")
		r.enter("Nc6")
		r.hears(time.Minute, "move: knight c6")
		status, _ := r.announcer.Status()
		assert.Equal(r.t, []string{"the voice has failed: no sound card"}, status.Problems)
		assert.EqualValues(r.t, 1, reports.Load())

		mended.Store(true)
		r.enter("Bb5 a6")
		r.hears(time.Second, "move: bishop b5", "move: pawn a6")
		status, _ = r.announcer.Status()
		assert.Empty(r.t, status.Problems)
	})
}

func TestTheAmountChoosesWhatIsSpoken(t *testing.T) {
	t.Parallel()
	say := func(r *room, _ context.Context, a Announcement) error {
		r.hear(a)
		return nil
	}
	for amount, want := range map[config.Amount][]string{
		config.SpeakAll:    {"move: pawn e4", "move: pawn f5", "move: queen h5, check"},
		config.SpeakAlerts: {"check: check"},
	} {
		withVoice(t, amount, say, func(r *room, _ *atomic.Bool, _ *atomic.Int32) {
			r.enter("e4 f5 Qh5")
			r.hears(time.Second, want...)
		})
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath(program); err != nil && !long.Wanted() {
		t.Skip(err)
	}
}

func espeak(t *testing.T, arguments ...string) Voice {
	t.Helper()
	voice, err := FindVoice(config.Announce{})
	require.NoError(t, err)
	require.Equal(t, "espeak-ng", voice[0])
	return append(voice, arguments...)
}

func TestTheRealVoiceSpeaksToAFile(t *testing.T) {
	need(t, "espeak-ng")
	path := filepath.Join(t.TempDir(), "said.wav")
	require.NoError(t, espeak(t, "-w", path).Say(t.Context(), "knight f3, check"))
	wav, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "WAVE", string(wav[8:12]))
	const bytesPerSecond = 2 * 22050
	assert.InDelta(t, 2, float64(len(wav))/bytesPerSecond, 1)
	assert.Less(t, strings.Count(string(wav), "\x00"), len(wav)/2, "it is mostly silence")
}

func TestTheRealVoiceTakesNoTextForACommand(t *testing.T) {
	need(t, "espeak-ng")
	phonemes := func(text string) string {
		path := filepath.Join(t.TempDir(), "phonemes")
		require.NoError(t, espeak(t, "-q", "-x", "--phonout", path).Say(t.Context(), text))
		said, err := os.ReadFile(path)
		require.NoError(t, err)
		return strings.Join(strings.Fields(string(said)), " ")
	}
	assert.Equal(t, phonemes("against bob 0A"), phonemes("against [[bob]] \x010A"))
	assert.NotEmpty(t, phonemes("--version"))
	assert.Contains(t, phonemes("pawn a4"), "eI f'o@", "the file is a letter, and not the article")
}

func TestTheRealVoiceIsFoundOutWhenItCannotPlay(t *testing.T) {
	need(t, "espeak-ng")
	assert.ErrorContains(t, espeak(t, "-d", "no-such-card").Say(t.Context(), "check"), "there may be no sound card")
}

func withProgram(t *testing.T, argv ...string) (r *room, reports chan string) {
	t.Helper()
	r, reports = openRoom(t, "lanes"), make(chan string, 8)
	settings := config.Announce{Speak: config.SpeakOff, Program: argv}
	r.announcer = Start(Options{Games: r.games, Settings: settings, Log: noLog, Report: func(text string) { reports <- text }})
	return r, reports
}

func TestTheProgramGetsALineForEachAnnouncement(t *testing.T) {
	need(t, "tee")
	path := filepath.Join(t.TempDir(), "$HOME; said")
	r, reports := withProgram(t, "tee", path)
	r.games.Update(func(t *game.Table) { t.Publish(game.Event{Kind: "hint", News: game.Speech{Text: "a \"b\"\nc"}}) })
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		text, _ := os.ReadFile(path)
		assert.Contains(t, strings.Split(string(text), "\n"), `{"kind":"hint","text":"a \"b\" c","squares":[]}`)
	}, 2*time.Minute, 10*time.Millisecond)
	r.announcer.Close()
	assert.Empty(t, reports)
}

func TestAProgramThatEndsOrIsMissingIsReported(t *testing.T) {
	need(t, "sh")
	_, reports := withProgram(t, "sh", "-c", "echo no lights >&2; exit 3")
	assert.Equal(t, "announce.program has failed: exit status 3 (no lights)", <-reports)
	_, reports = withProgram(t, filepath.Join(t.TempDir(), "missing"))
	assert.Contains(t, <-reports, "no such file")
}

func TestAProgramThatDoesNotReadIsReportedAndHoldsNothingUp(t *testing.T) {
	need(t, "sleep")
	r, reports := withProgram(t, "sleep", "600")
	for len(reports) == 0 { // until its pipe is full, and for slowTime more
		r.games.Update(func(t *game.Table) {
			for range maxBacklog {
				t.Publish(game.Event{Kind: "hint", News: game.Speech{Text: strings.Repeat("a", 300)}})
			}
		})
		time.Sleep(slowTime / 20)
	}
	assert.Equal(t, "announce.program has failed: it does not read its input", <-reports)
	assert.NoError(t, r.games.Board().Halt())
}
