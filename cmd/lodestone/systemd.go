package main

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"unicode"

	"lodestone/internal/view"
)

type systemdCommand struct {
	machineFlag
	View string `help:"Where to serve the live view, as host:port, or off. :8064 serves it to a phone. By default the machine file's, else ${view}." placeholder:"ADDRESS"`
	User bool   `help:"Write it for systemctl --user, in place of the system."`
}

const unitText = `[Unit]
Description=Lodestone chessboard
After=network.target

[Service]
Type=exec
%sEnvironment=%s
ExecStart=%s
# After a crash systemd kills the plugin before that can switch the magnet off. This runs however the service ends.
ExecStopPost=%s
# SIGTERM goes to the service alone. It needs its plugin alive to stop the gantry and switch the magnet off.
KillMode=mixed
TimeoutStopSec=45
# The new service moves nothing that is in doubt.
Restart=on-failure
RestartSec=3

[Install]
WantedBy=%s
`

// Run checks the flags now, since nobody reads an error at boot.
func (c *systemdCommand) Run(env *environment) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if _, err := c.load(env); err != nil {
		return err
	}
	start, afterwards := []string{program, "serve"}, []string{program, "magnet-off"}
	if machine := c.source(); machine != "" {
		start, afterwards = append(start, "--machine="+machine), append(afterwards, "--machine="+machine)
	}
	if c.View != "" {
		if err := view.CheckAddress(c.View); err != nil {
			return err
		}
		start = append(start, "--view="+c.View)
	}
	home, err := filepath.Abs(env.home)
	if err != nil {
		return err
	}
	if all := strings.Join(start, " ") + " " + home; strings.ContainsFunc(all, unicode.IsControl) {
		return fmt.Errorf("a unit cannot hold the control characters in %q", all)
	}
	if strings.ContainsAny(program, `"'\`) {
		return fmt.Errorf("systemd runs no program with a quote or a backslash in its path: move %s", program)
	}
	account, target := "", "default.target"
	if !c.User {
		current, err := user.Current()
		if err != nil {
			return err
		}
		account, target = "User="+current.Username+"\n", "multi-user.target"
	}
	_, err = fmt.Printf(unitText, account, unitWord("LODESTONE_HOME="+home), unitCommand(start), unitCommand(afterwards), target)
	return err
}

func unitCommand(words []string) string {
	command := []string{unitWord(words[0])}
	for _, argument := range words[1:] {
		command = append(command, unitWord(strings.ReplaceAll(argument, "$", "$$")))
	}
	return strings.Join(command, " ")
}

// unitWord writes a text so that systemd reads it as one word, with no specifiers.
func unitWord(text string) string {
	if text = strings.ReplaceAll(text, "%", "%%"); !strings.ContainsAny(text, ` "'\;`) {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
