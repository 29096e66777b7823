package action

// SpeechProblems returns what is wrong with the voice and the owner's program.
var SpeechProblems = query("speech-problems", SocketOnly, func(c Call, _ None) ([]string, error) {
	status, _ := c.Announcer.Status()
	return status.Problems, nil
})
