package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lodestone/internal/client"
	"lodestone/internal/rules"
	"lodestone/internal/service"
	"lodestone/physical"
)

type haltCommand struct{ boardFlags }

// Run halts whichever board is running, whatever the flags and the machine file say.
func (c *haltCommand) Run(ctx context.Context, env *environment) error {
	conn, err := service.Dial(env.home)
	greeted := err != nil
	if err != nil {
		link, err := c.inspect(ctx, env)
		if err != nil {
			return err
		}
		defer link.Close()
		conn = link.Conn
	} else {
		defer conn.Close()
	}
	ctx, cancel := withPatience(ctx)
	defer cancel()
	if _, err := conn.Call(ctx, service.Request{Op: service.Halt}); err != nil {
		return err
	}
	// A service of another version says no more than that it has halted.
	state := "the board is halted. `lodestone status` says what it needs"
	if !greeted {
		_, _ = conn.Greet(ctx, "", func(string) {})
	}
	if reply, err := conn.Call(ctx, service.Request{Op: service.Status}); err == nil {
		state = reply.Status.Fault
	}
	fmt.Println(state)
	return nil
}

type stopCommand struct{ boardFlags }

func (*stopCommand) Run(ctx context.Context, env *environment) error {
	conn, err := service.Dial(env.home)
	if err != nil {
		fmt.Println("The board service is not running.")
		return service.Sweep(env.home)
	}
	ctx, cancel := withPatience(ctx)
	defer cancel()
	if err := conn.End(ctx, service.Stop); err != nil {
		return err
	}
	fmt.Println("The board service has ended.")
	return nil
}

type resumeCommand struct {
	boardFlags
	plannerFlag
}

func (c *resumeCommand) Run(ctx context.Context, env *environment) error {
	options, err := c.options(env, c.Planner)
	if err != nil {
		return err
	}
	options.KeepLayout = true
	link, err := client.Inspect(ctx, options)
	if err != nil {
		return err
	}
	status, err := link.Status(ctx)
	if err == nil && status.Unasked && !link.Served() { // to resume is to say that the instruction has been followed
		err = errors.New(status.Fault)
	}
	if err == nil && !link.Served() && !link.Identity.Simulated {
		link.Close()
		if link, err = client.Connect(ctx, options); err != nil {
			return err
		}
	}
	defer link.Close()
	if err == nil {
		_, err = link.Call(ctx, service.Request{Op: service.Resume})
	}
	if err == nil && !link.Served() {
		err = link.Wait(ctx)
	}
	if err == nil {
		fmt.Println("The board carries on.")
	}
	return err
}

// positionArgument is embedded by the commands that take a position.
type positionArgument struct {
	Position []string `arg:"" help:"startpos, or a FEN."`
}

func (a positionArgument) position() (rules.Position, error) {
	return rules.ParseSetup(strings.Join(a.Position, " "))
}

type assumeCommand struct {
	boardFlags
	positionArgument
}

func (c *assumeCommand) Run(ctx context.Context, env *environment) error {
	position, err := c.position()
	if err != nil {
		return err
	}
	link, err := c.inspect(ctx, env)
	if err != nil {
		return err
	}
	defer link.Close()
	if !link.Served() && link.Identity.AssumeStart && position.Placement() != physical.StartPlacement() {
		return errors.New("service.assume_start is set, so the next service would forget this position: run `lodestone serve` first")
	}
	if _, err := link.Call(ctx, service.Request{Op: service.Assume, To: position.Placement()}); err != nil {
		return err
	}
	status, err := link.Status(ctx)
	if err != nil {
		return err
	}
	fmt.Print("Recorded. Check that the pieces stand like this, with every other slot empty:\n\n")
	printLayout(link.Identity.Machine, status)
	if status.Fault != "" {
		fmt.Printf("\nBefore the board can move: %s.\n", status.Fault)
	}
	return nil
}

type setupCommand struct {
	boardFlags
	plannerFlag
	positionArgument
}

func (c *setupCommand) Run(ctx context.Context, env *environment) error {
	position, err := c.position()
	if err != nil {
		return err
	}
	options, err := c.options(env, c.Planner)
	if err != nil {
		return err
	}
	options.Notice = printNotice
	link, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer link.Close()
	if err := link.Show(ctx, rules.NewGame(position)); err != nil {
		return err
	}
	fmt.Println("The position is set up.")
	return nil
}

// printNotice leaves errors out, since a command that fails gives its own.
func printNotice(notice string) {
	if !strings.HasPrefix(notice, "error: ") {
		fmt.Println(notice)
	}
}

func withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, 2*time.Minute, errors.New("the board service does not answer; cut the board's power if it must stop"))
}
