package doctor

import (
	"context"
	"errors"
	"os/exec"

	"lodestone/internal/game/announce"
	"lodestone/internal/machine/config"
	"lodestone/plugins/motion"
)

const testSentence = "This is Lodestone. Knight f3, check."

// Speech plays a test sentence, and looks for the owner's program. A board can be played on with no voice, so the lack
// of one is only a warning.
func Speech(ctx context.Context, settings config.Announce) (findings []motion.Finding) {
	if settings.Speak != config.SpeakOff {
		findings = append(findings, tryVoice(ctx, settings))
	}
	if settings.Program == nil {
		return findings
	}
	if _, err := exec.LookPath(settings.Program[0]); err != nil {
		return append(findings, problem("announce.program cannot be run: "+err.Error(), "correct its path, and make it executable"))
	}
	return append(findings, fine("announcements go to %s", settings.Program[0]))
}

func tryVoice(ctx context.Context, settings config.Announce) motion.Finding {
	const orOff = `; or set speak = "off" under [announce]`
	voice, err := announce.FindVoice(settings)
	switch {
	case errors.Is(err, announce.ErrNoVoice):
		return warning("no voice is installed, so the board cannot speak, and whoever plays on it needs a screen", "install espeak-ng"+orOff)
	case err != nil:
		return problem("announce.voice cannot be run: "+err.Error(), "correct it, or remove it to use espeak-ng")
	}
	if err := voice.Say(ctx, testSentence); err != nil {
		return warning("the voice has failed: "+err.Error(), "connect a speaker, and on Linux add this user to the group audio"+orOff)
	}
	return fine("the voice %s has said %q", voice[0], testSentence)
}
