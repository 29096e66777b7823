// Lodestone is host software for self-moving chessboards. With no subcommand it speaks UCI on standard input and output.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"lodestone/internal/config"
)

// version is set by the release build.
var version string

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Play    playCommands    `embed:""`
	Board   boardCommands   `embed:""`
	Replay  replayCommands  `embed:""`
	Setup   setupCommands   `embed:""`
	Planner plannerCommands `embed:""`
	Query   queryCommands   `embed:""`
	Plugins pluginCommands  `embed:""`
}

// environment is what every command's Run method may ask for.
type environment struct {
	home string // $LODESTONE_HOME, which may not exist yet
}

func main() {
	var line commandLine
	parsed := kong.Parse(&line,
		kong.Name("lodestone"),
		kong.Description("Host software for self-moving chessboards. With no command it speaks UCI on standard input and output."),
		kong.Vars{"version": "lodestone " + buildVersion()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
	// The home is looked up only for commands that ask for it.
	err := parsed.BindToProvider(func() (*environment, error) {
		home, err := config.Home()
		return &environment{home: home}, err
	})
	if err == nil {
		err = parsed.BindToProvider(untilSignal)
	}
	if err == nil {
		err = parsed.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lodestone:", err)
		os.Exit(1)
	}
}

// untilSignal gives a command that asks for one a context that ends at a signal. A second signal ends the process.
func untilSignal() (context.Context, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, nil
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
