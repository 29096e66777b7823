package main

// The frame of the end-to-end tests. They all drive the real binary, in one of three ways:
//
//	testdata/commands/*.txtar  a testscript file for each scenario: `exec lodestone colour d3`, `stdout white`
//	newUser(t).run(...)        one command, to its end
//	newUser(t).start(...)      a process to hold a conversation with, line by line

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"lodestone/internal/dev/long"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

// hangLimit turns a hang into a failure. It is far above what anything takes, even on a loaded machine.
const hangLimit = 2 * time.Minute

// binaryPath is the program as `go build` makes it. TestMain sets it.
var binaryPath string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "lodestone-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binaryPath = filepath.Join(dir, "lodestone")
	if runtime.GOOS == "windows" {
		binaryPath += ".exe"
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binaryPath, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building the binary: %w\n%s", err, output)
	}
	// A test that forgets to choose a home must not reach the developer's own board.
	if err := os.Setenv("LODESTONE_HOME", filepath.Join(dir, "home")); err != nil {
		return err
	}
	// A board with sensors speaks by default, and the developer's computer may have a speaker.
	if err := os.WriteFile(filepath.Join(dir, "espeak-ng"), []byte("#!/bin/sh\n"), 0o700); err != nil {
		return err
	}
	if err := os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	// Under the race detector every process would otherwise sleep for a second as it exits.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1"); err != nil {
		return err
	}
	// These tests mostly wait for other processes, so more of them run at once than there are cores.
	if err := flag.Set("test.parallel", strconv.Itoa(max(8, runtime.GOMAXPROCS(0)))); err != nil {
		return err
	}
	m.Run()
	return nil
}

// TestCommands runs each file with the binary on its PATH and $LODESTONE_HOME at $WORK/home.
func TestCommands(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "commands"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binaryPath)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("LODESTONE_HOME", filepath.Join(env.WorkDir, "home"))
			return nil
		},
	})
}

// needTool returns the path of an outside program, by the first of its names that is installed. Without it the test is
// skipped, unless all tools are required.
func needTool(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		for _, candidate := range []string{name, "/usr/games/" + name} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	name := strings.Join(names, " or ")
	require.False(t, long.Wanted(), "%s is required but not installed", name)
	t.Skipf("%s is not installed", name)
	return ""
}

// testUser runs the binary with an empty home of its own, from a directory outside the checkout.
type testUser struct {
	t         *testing.T
	home, dir string
}

func newUser(t *testing.T) *testUser {
	t.Helper()
	home, err := os.MkdirTemp("", "home") // t.TempDir can be too long for a socket's path
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return &testUser{t: t, home: home, dir: t.TempDir()}
}

// write puts a file in the home, such as machine.toml, and returns its path.
func (u *testUser) write(name, text string) string {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

// command prepares any program to run as this user. It is killed when the test ends.
func (u *testUser) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.t.Context(), 2*hangLimit)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.dir, append(os.Environ(), "LODESTONE_HOME="+u.home), 5*time.Second
	return cmd
}

type runResult struct {
	stdout, stderr string
	code           int
}

// run runs the binary to its end.
func (u *testUser) run(stdin string, args ...string) runResult {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(binaryPath, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(u.t, err)
	}
	return runResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// conversation is a running process. Its standard error goes to the test's log.
type conversation struct {
	t     *testing.T
	cmd   *exec.Cmd
	stdin io.WriteCloser
	lines chan string
	heard []string // every line read so far
}

// start starts the binary. With no arguments it speaks UCI.
func (u *testUser) start(args ...string) *conversation {
	u.t.Helper()
	return u.converse(u.command(binaryPath, args...))
}

func (u *testUser) converse(cmd *exec.Cmd) *conversation {
	u.t.Helper()
	stdin, err := cmd.StdinPipe()
	require.NoError(u.t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(u.t, err)
	cmd.Stderr = u.t.Output()
	require.NoError(u.t, cmd.Start())
	c := &conversation{t: u.t, cmd: cmd, stdin: stdin, lines: make(chan string, 1<<16)}
	go func() {
		defer close(c.lines)
		for scanner := bufio.NewScanner(stdout); scanner.Scan(); {
			c.lines <- scanner.Text()
		}
	}()
	u.t.Cleanup(c.kill)
	return c
}

func (c *conversation) send(lines ...string) {
	c.t.Helper()
	_, err := io.WriteString(c.stdin, strings.Join(lines, "\n")+"\n")
	require.NoError(c.t, err)
}

// expect reads on to the first line that starts with a prefix, and returns it.
func (c *conversation) expect(prefix string) string {
	c.t.Helper()
	for {
		line, ok := c.next()
		require.True(c.t, ok, "the output ended before %q:\n%s", prefix, strings.Join(c.heard, "\n"))
		if strings.HasPrefix(line, prefix) {
			return line
		}
	}
}

func (c *conversation) next() (line string, ok bool) {
	c.t.Helper()
	select {
	case line, ok = <-c.lines:
	case <-time.After(hangLimit):
		require.FailNow(c.t, "the process has fallen silent", strings.Join(c.heard, "\n"))
	}
	if ok {
		c.heard = append(c.heard, line)
	}
	return line, ok
}

// finish closes standard input, reads the rest of the output into heard, and returns the exit status.
func (c *conversation) finish() int {
	c.t.Helper()
	_ = c.stdin.Close()
	for more := true; more; {
		_, more = c.next()
	}
	_ = c.cmd.Wait()
	return c.cmd.ProcessState.ExitCode()
}

// kill ends the process as an impatient GUI does, with no chance to clean up.
func (c *conversation) kill() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}
