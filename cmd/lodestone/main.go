// Lodestone is host software for self-moving chessboards. With no subcommand it speaks UCI on standard input and output.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
	"lodestone/internal/service/client"
	"lodestone/internal/sys/textfile"
	"lodestone/internal/view"
)

// version is set by the release build.
var version string

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	UCI      uciCommand      `cmd:"" group:"Play" name:"uci" default:"withargs" help:"Speak UCI on standard input and output. This is the default."`
	Play     playCommand     `cmd:"" group:"Play" help:"Start a game on the board, and follow it."`
	Games    gamesCommand    `cmd:"" group:"Play" help:"List the kept games, or print them as PGN."`
	Review   reviewCommand   `cmd:"" group:"Play" help:"Judge the moves of a game, and name the better ones."`
	Mistakes mistakesCommand `cmd:"" group:"Play" help:"Have the board set up the mistakes of a game, and find better moves."`
	Script   scriptCommand   `cmd:"" group:"Play" help:"Play scripted protocol sessions on the simulator."`
	Replay   replayCommand   `cmd:"" group:"Play" help:"Play a PGN game on the board."`

	Puzzles puzzlesCommand `cmd:"" group:"Play" help:"Solve puzzles that the gantry sets up."`
	Card    cardCommand    `cmd:"" group:"Play" help:"Print a one-page card of what the pieces can tell the board, as an SVG."`
	Lichess lichessCommand `cmd:"" group:"Play" help:"Play or watch on Lichess."`

	Serve   serveCommand   `cmd:"" group:"Run the board" help:"Run the board service and its live view in the foreground."`
	Status  statusCommand  `cmd:"" group:"Run the board" help:"Say what the board is doing, or needs."`
	Halt    haltCommand    `cmd:"" group:"Run the board" help:"Stop the gantry at once. Nothing moves again until resume."`
	Resume  resumeCommand  `cmd:"" group:"Run the board" help:"Carry on after a halt or a fault."`
	Assume  assumeCommand  `cmd:"" group:"Run the board" help:"Record that you set the pieces up by hand."`
	Setup   setupCommand   `cmd:"" group:"Run the board" help:"Have the gantry set a position up."`
	Stop    stopCommand    `cmd:"" group:"Run the board" help:"End the board service."`
	Systemd systemdCommand `cmd:"" group:"Run the board" help:"Print a systemd unit that serves the board from boot."`

	MagnetOff magnetOffCommand `cmd:"" hidden:"" help:"Switch off a magnet that a killed service has left on."`

	Init      initCommand      `cmd:"" group:"Set up" help:"Write a commented machine file, from a preset or a few measurements."`
	Ports     portsCommand     `cmd:"" group:"Set up" help:"List the serial ports."`
	Calibrate calibrateCommand `cmd:"" group:"Set up" help:"Map the board to the controller, by jogging the head under three corners."`
	Tune      tuneCommand      `cmd:"" group:"Set up" help:"Measure where the squares are, and how fast pieces can be dragged."`
	Doctor    doctorCommand    `cmd:"" group:"Set up" help:"Check the whole set-up, and say how to fix what is wrong."`

	Gcode gcodeCommand `cmd:"" group:"Plan" help:"Print the GRBL G-code that reaches each position line of standard input."`
	Bench benchCommand `cmd:"" group:"Plan" help:"Report the gantry seconds per move and per reset of both planners."`
	Plan  planCommand  `cmd:"" group:"Plan" help:"Draw a move or a rearrangement as an SVG."`

	Readings  readingsCommand  `cmd:"" group:"Ask" help:"Print the service's latest sensor readings, as recognise reads them."`
	Recognise recogniseCommand `cmd:"" group:"Ask" aliases:"recognize" help:"Print the moves in a log of sensor readings on standard input."`
	Knight    knightCommand    `cmd:"" group:"Ask" help:"Print a knight's shortest path between two squares."`
	Colour    colourCommand    `cmd:"" group:"Ask" aliases:"color" help:"Print the colour of a square."`

	Plugin struct {
		Test  pluginTestCommand  `cmd:"" help:"Run the conformance suite on a plugin."`
		Serve pluginServeCommand `cmd:"" hidden:"" help:"Run a built-in plugin."`
	} `cmd:"" group:"Extend" help:"Work with motion and sensor plugins."`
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
		kong.Vars{"version": "lodestone " + buildVersion(), "view": view.DefaultAddress},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
	// The home is looked up only for commands that ask for it.
	err := parsed.BindToProvider(func() (*environment, error) {
		home, err := config.Home()
		if err == nil && !slices.Contains([]string{"uci", "status", "halt", "magnet-off"}, parsed.Command()) { // which say it themselves
			warnOfMagnet(home)
		}
		return &environment{home: home}, err
	})
	if err == nil {
		err = parsed.BindToProvider(untilSignal)
	}
	if err == nil {
		err = parsed.Run()
	}
	if err != nil {
		for line := range strings.SplitSeq("lodestone: "+err.Error(), "\n") { // which may quote a file, or its name
			fmt.Fprintln(os.Stderr, textfile.Printable(line))
		}
		os.Exit(1)
	}
}

func warnOfMagnet(home string) {
	if client.MagnetMayBeOn(context.Background(), home) {
		fmt.Fprintf(os.Stderr, "%s, or run `lodestone halt` to switch it off.\n", words.Capital(words.MagnetWarning))
	}
}

// untilSignal gives a command that asks for one a context that ends at a signal. A second signal ends the process.
func untilSignal() (context.Context, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, nil
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if version != "" || !ok {
		return cmp.Or(version, "dev")
	}
	return versionOf(info)
}

// versionOf adds the commit, unless Go has put it in the version already.
func versionOf(info *debug.BuildInfo) string {
	name, commit, dirty := info.Main.Version, "", ""
	if name == "" || name == "(devel)" {
		name = "dev"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = fmt.Sprintf("%.12s", setting.Value)
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			dirty = "+dirty"
		}
	}
	if strings.Contains(name, commit) {
		return name
	}
	return strings.TrimSuffix(name, dirty) + "-" + commit + dirty
}
