// Package confine runs a project's code so that it can change nothing outside
// scratch space: no file, no other process, and nothing over the network.
// A Shield, for a project's own tests, protects only the paths that it is given.
//
// On Unix a program starts through a second copy of the running binary, which
// restricts itself in this package's init and then becomes the program. So any
// binary that imports the package can confine, a test binary included.
package confine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/proc"
)

var (
	// ErrUnavailable is wrapped by Start when this system cannot hold the policy.
	ErrUnavailable = errors.New("confinement is unavailable")
	// ErrMemory is wrapped by Wait when the program was ended for its use of memory.
	ErrMemory = errors.New("out of memory")
	// ErrProcesses is wrapped by Wait when the program was ended for runaway forking.
	ErrProcesses = errors.New("too many processes")
	// ErrScratch is wrapped by Wait when the program was ended for what it wrote.
	ErrScratch = errors.New("out of scratch space")
)

// Policy says what a program may do. It may always read and execute.
type Policy struct {
	// Home is a scratch folder, created if need be. It is writable, and is the
	// program's HOME and TMPDIR.
	Home string
	// Writable lists further files and folders that may change. They must exist.
	Writable []string
	// MemoryBytes bounds the memory in use, summed over the program and its
	// children. Zero means 4 GiB.
	MemoryBytes int64
	// Loopback gives the program a loopback interface of its own. See Support.Loopback.
	Loopback bool
	// Unconfined lifts the restrictions on files, network and signals. The
	// scrubbed environment, the limits and the process group remain.
	Unconfined bool
}

// Support describes confinement on this system.
type Support struct {
	Available bool
	// Loopback reports whether Policy.Loopback can be granted.
	Loopback  bool
	Mechanism string
	// Detail says what is not held here, or why nothing is and the remedy.
	Detail string
}

// Probe reports what Start can hold. It tries the mechanism once and remembers the answer.
func Probe() Support { return probe() }

func unavailable(cause, remedy string) Support {
	return Support{Mechanism: "none", Detail: fmt.Sprintf("%s; %s, or pass --unconfined for code that you trust", cause, remedy)}
}

// Start is a proc.Starter. c.Env is added to a scrubbed environment, and an
// empty c.Dir means assay's own working folder.
func (p Policy) Start(ctx context.Context, c proc.Cmd) (*proc.Process, error) {
	return p.startWith(ctx, c, launch)
}

// launcher starts a command that is ready to run, under a policy whose paths
// are real and whose Writable includes Home.
type launcher func(context.Context, Policy, proc.Cmd) (*proc.Process, error)

func (p Policy) startWith(ctx context.Context, c proc.Cmd, start launcher) (*proc.Process, error) {
	if len(c.Argv) == 0 {
		return nil, errors.New("cannot start an empty command")
	}
	if !p.Unconfined {
		if support := Probe(); !support.Available {
			return nil, fmt.Errorf("%w: %s", ErrUnavailable, support.Detail)
		}
	}
	p, err := p.resolved()
	if err != nil {
		return nil, fmt.Errorf("cannot confine %s: %w", c.Argv[0], err)
	}
	if c.Argv, err = located(c.Argv); err != nil {
		return nil, err
	}
	c.Env = append(scrubbed(os.Environ(), p.Home), c.Env...)
	before := footprintOf(p.Writable)
	process, err := start(ctx, p, c)
	if err != nil {
		return nil, err
	}
	go enforceLimits(process, p.MemoryBytes)
	go boundScratch(process, p.Writable, before)
	return process, nil
}

func (p Policy) resolved() (_ Policy, err error) {
	if p.Home == "" {
		return p, errors.New("the policy has no scratch folder")
	}
	if err := os.MkdirAll(p.Home, 0o700); err != nil {
		return p, err
	}
	paths := append([]string{p.Home}, p.Writable...)
	for i := range paths {
		if paths[i] == "" { // Abs would make it the working folder.
			return p, errors.New("the policy has an empty writable path")
		}
		if paths[i], err = filepath.Abs(paths[i]); err != nil {
			return p, err
		}
		if paths[i], err = filepath.EvalSymlinks(paths[i]); err != nil {
			return p, err
		}
	}
	// Nested paths are dropped: each would be a mount, and a rename cannot cross mounts.
	p.Home, p.Writable = paths[0], outermost(paths)
	return p, nil
}

// beneath reports whether the clean path is one of roots or lies inside one.
func beneath(roots []string, path string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		return path == root || strings.HasPrefix(path, root+string(filepath.Separator))
	})
}
