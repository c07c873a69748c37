// Package agent makes one headless call of a coding agent, or of a shell command
// that stands for one, and reads its reply and its cost.
package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"assay/internal/mirror"
	"assay/internal/proc"
)

// Agent is a preset or a shell command. Exactly one of the two is set.
type Agent struct {
	// Preset is one of Presets.
	Preset string
	// Command runs through the shell, with the prompt on stdin.
	Command string
	// Args are added to a preset's command line, except in a ReadOnly call.
	Args []string
	// BypassPermissions turns a preset's permission checks off, except in a ReadOnly call.
	BypassPermissions bool
}

// Call is one question or task. Nothing is remembered from one call to the next.
type Call struct {
	Dir, Prompt string
	// ReadOnly takes away a preset's means to edit, and runs it in an empty
	// folder in place of Dir. It does not restrict a Command.
	ReadOnly bool
	// Schema is a JSON Schema for the reply, for the presets that take one.
	Schema string
	// BudgetUSD caps the call, for the presets that can. Zero is no cap.
	BudgetUSD float64
	// Timeout ends the agent and its children. Zero is no limit.
	Timeout time.Duration
	// Env has NAME=value settings to add to the environment.
	Env []string
}

// Reply is what came of a call.
type Reply struct {
	// Text is the agent's last message, or all that a Command printed.
	Text string
	// Failure says how the agent crashed, gave up or ran out of time. It is ""
	// only if the call went well.
	Failure string
	// ExitCode is -1 if the agent was stopped.
	ExitCode int
	// CostUSD means something only if CostKnown is set.
	CostUSD   float64
	CostKnown bool
}

const (
	maxReply  = 8 << 20
	maxStderr = 1000
)

func (a Agent) String() string {
	if a.Preset != "" {
		return a.Preset
	}
	return "`" + a.Command + "`"
}

// firstWord matches the program of a shell command, where it can be read off.
var firstWord = regexp.MustCompile(`^\s*(?:\w+=[^\s"'$\\` + "`" + `]*\s+)*([\w./+@-]+)(?:\s|;|$)`)

// Check reports, without starting it, why the agent could not run in dir.
func (a Agent) Check(ctx context.Context, dir string) error {
	switch {
	case (a.Preset == "") == (strings.TrimSpace(a.Command) == ""):
		return errors.New("name either an agent or a shell command, as in --agent NAME or --worker CMD")
	case a.Preset != "" && !slices.Contains(Presets, a.Preset):
		return fmt.Errorf("unknown agent %q: choose one of %s", a.Preset, strings.Join(Presets, ", "))
	case a.Preset != "":
		if _, err := exec.LookPath(a.Preset); err != nil {
			return fmt.Errorf("the agent %s is not on PATH: install it, or give a shell command in its place", a.Preset)
		}
		return nil
	}
	word := firstWord.FindStringSubmatch(a.Command)
	if word == nil || runtime.GOOS == "windows" || strings.Contains(word[0], "PATH=") {
		return nil
	}
	code, err := proc.Run(ctx, proc.Cmd{Dir: dir, Argv: []string{"sh", "-c", `case $0 in */*) test -x "$0";; *) command -v "$0";; esac`, word[1]}})
	if err == nil && code != 0 {
		err = fmt.Errorf("%s cannot run: %s is not an executable program in %s or on PATH", a, word[1], dir)
	}
	return err
}

// Run makes a call. An agent that fails is a Reply with a Failure. The error
// means that it could not start, or that ctx ended; the Reply still has the cost.
func (a Agent) Run(ctx context.Context, call Call) (Reply, error) {
	scratch, remove, err := mirror.Scratch("agent")
	if err != nil {
		return Reply{}, err
	}
	defer remove()
	argv, read, err := a.commandLine(call, scratch)
	if err != nil {
		return Reply{}, err
	}
	if call.ReadOnly && a.Preset != "" {
		call.Dir = scratch
	}
	start := proc.Starter(proc.Start)
	if call.Timeout > 0 {
		start = start.Within(call.Timeout)
	}
	stdout, stderr := proc.NewTail(maxReply), proc.NewTail(maxStderr)
	code, err := start.Run(ctx, proc.Cmd{
		Argv: argv, Dir: call.Dir, Env: slices.Concat(os.Environ(), []string{"PWD=" + call.Dir}, call.Env),
		Stdin: strings.NewReader(call.Prompt), Stdout: stdout, Stderr: stderr,
	})
	reply := read(stdout.String())
	reply.ExitCode = code
	switch {
	case errors.Is(err, proc.ErrTime):
		reply.Failure, err = fmt.Sprintf("it was stopped at the limit of %s", call.Timeout), nil
	case err != nil:
		reply.Failure = err.Error()
	case code != 0:
		detail := strings.TrimSpace(reply.Failure + "\n" + stderr.String())
		reply.Failure = strings.TrimSuffix(fmt.Sprintf("it exited with status %d: %s", code, detail), ": ")
	}
	return reply, err
}
