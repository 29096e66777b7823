package child

import (
	"os/exec"
	"strings"
)

// Run runs a command from exec.CommandContext, and then kills all that it has started. So does the end of its context,
// or of this process.
func Run(cmd *exec.Cmd) error {
	cmd.SysProcAttr = OwnGroup()
	cmd.Cancel = func() error {
		KillGroup(cmd.Process)
		return nil
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer Tie(cmd.Process.Pid, Killed)()
	defer KillGroup(cmd.Process)
	return cmd.Wait()
}

// Tail keeps the end of what a child writes.
type Tail []byte

func (t *Tail) Write(text []byte) (int, error) {
	const maxBytes = 1024
	*t = append(*t, text...)
	*t = (*t)[max(0, len(*t)-maxBytes):]
	return len(text), nil
}

// LastLine returns the last that is not blank. It may hold any bytes.
func (t *Tail) LastLine() string {
	text := strings.TrimSpace(string(*t))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
