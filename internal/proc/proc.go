// Package proc runs programs so that nothing they start outlives them.
//
// Each program gets a process group of its own. The whole group ends when the
// program exits, is killed or is cancelled, and when assay itself dies.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

// Cmd describes a program to run.
type Cmd struct {
	Argv []string
	Dir  string
	// Env is the whole environment. Nil inherits assay's.
	Env []string
	// A nil stream is the null device. An *os.File is handed over as it is, and
	// stays the caller's to close. Stdout and Stderr may be the same writer.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// ExtraFiles become descriptors 3, 4 and so on. Windows has none.
	ExtraFiles []*os.File
	// Sys holds system attributes, such as namespaces. Its process group is ignored.
	Sys *syscall.SysProcAttr
}

// Shell returns the Argv that has the system's shell run a line.
func Shell(line string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/c", line}
	}
	return []string{"sh", "-c", line}
}

// Process is a running program and its process group.
type Process struct {
	cmd   *exec.Cmd
	group *group
	done  chan struct{}
	err   error // set before done closes

	mu    sync.Mutex
	ended bool // once set, the group's id may belong to someone else
	cause error
}

// Starter starts a program. Start is one, and so is a confinement policy's method.
type Starter func(context.Context, Cmd) (*Process, error)

// Start starts c. Its resources are released when it ends, with or without Wait.
func Start(ctx context.Context, c Cmd) (*Process, error) {
	if len(c.Argv) == 0 {
		return nil, errors.New("cannot start an empty command")
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...) // Cancelling must end the group, so supervise does it.
	cmd.Dir, cmd.Env, cmd.ExtraFiles = c.Dir, c.Env, c.ExtraFiles
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if c.Sys != nil {
		*cmd.SysProcAttr = *c.Sys
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	var s streams
	err := checkDir(c.Dir)
	if err == nil {
		err = s.attach(cmd, c)
	}
	if err == nil {
		p.group, err = startInGroup(cmd)
	}
	closeAll(s.childEnds)
	if err != nil {
		s.finish()
		return nil, fmt.Errorf("cannot start %s: %w", c.Argv[0], err)
	}
	s.feed(c.Stdin)
	go p.supervise(ctx, &s)
	return p, nil
}

// checkDir exists because the system blames a missing folder on the program.
func checkDir(dir string) error {
	if dir == "" {
		return nil
	}
	_, err := os.Stat(dir)
	return err
}

func (p *Process) supervise(ctx context.Context, s *streams) {
	stop := context.AfterFunc(ctx, func() { p.Stop(context.Cause(ctx)) })
	err := p.cmd.Wait()
	stop()

	p.mu.Lock()
	p.ended = true
	if err != nil && p.cause != nil {
		err = p.cause
	}
	p.mu.Unlock()

	p.group.kill()
	p.group.release()
	s.finish()
	p.err = err
	close(p.done)
}

// Wait blocks until the program has ended and its output is delivered. It
// returns nil, an *exec.ExitError, the context's cause or the cause given to
// Stop. Any number of goroutines may call it.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Done is closed when Wait would return.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill ends the whole group. It does nothing once the program has ended.
func (p *Process) Kill() { p.Stop(nil) }

// Stop is Kill with a cause for Wait to return. The first cause stays.
func (p *Process) Stop(cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	if p.cause == nil {
		p.cause = cause
	}
	p.group.kill()
	_ = p.cmd.Process.Kill() // It may have left the group.
}

// Pid is the program's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Group is the id of the process group, which is not Pid. It is 0 on Windows.
func (p *Process) Group() int { return p.group.id }

// Run runs c to its end, unconfined. See Starter.Run.
func Run(ctx context.Context, c Cmd) (exitCode int, err error) {
	return Starter(Start).Run(ctx, c)
}

// Run runs c to its end. A failing exit is a code and not an error, and death
// by a signal is 128 plus its number. The error says why the program could not
// start or was stopped, and comes with the code -1.
func (s Starter) Run(ctx context.Context, c Cmd) (exitCode int, err error) {
	p, err := s(ctx, c)
	if err != nil {
		return -1, err
	}
	return p.exitCode()
}

func (p *Process) exitCode() (int, error) {
	err := p.Wait()
	if err == nil {
		return 0, nil
	}
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return -1, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
