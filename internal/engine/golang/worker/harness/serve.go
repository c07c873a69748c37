// Package harness is the Go worker: it runs plans by reflection, against a
// registry that is generated for the package under test.
//
// Like package probe it is compiled into the user's module, so it imports only the
// standard library, plan, ids and stops, and needs nothing newer than Go 1.23.
package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"time"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
)

// Registry is what reflection cannot find for itself.
type Registry struct {
	// File is the source file under test, and Root the folder of its module.
	File, Root string
	Calls      map[string]Callable
	// Types holds the types that a test can name.
	Types []Type
	// Errors holds pointers to the errors that tests compare with errors.Is.
	Errors []Named
	// Markers holds pointers to the other variables that tests pass, or expect, by name.
	Markers []Named
	// Support lists the files that are in the build only for the tests' sake.
	Support []string
	// Vars holds the variables that a plan may replace, and Kept what it may save and restore.
	Vars []Variable
	Kept []Kept
	// Globals holds, by a callable's ID, the variables that show what it does.
	Globals map[string][]Global
	// Packages are the import paths of the project's own packages.
	Packages []string
	// Fakes holds, by the name of an interface, a pointer to a struct that
	// implements it with a function field F<method> for each method.
	Fakes map[string]any
	// Bubble says that tests can run in a synctest bubble.
	Bubble bool
	// Prints says that the code may write to standard output.
	Prints bool
	// Sequences says that tests can range over functions.
	Sequences bool
	Limits    Limits
	// Columns is as in probe.Script.
	Columns map[string][]probe.Column
}

// Limits mirrors limits.Values, which a worker cannot import.
type Limits struct{ Text, Depth, Parts, Yields int }

// Callable is a function that returns a []any of pointers to the results of a
// call, and the names of its parameters.
type Callable struct {
	Func   any
	Params []string
	// Prop marks what only builds an argument, and so is not worth asserting.
	Prop bool
	// Helper marks a function of the project's tests.
	Helper bool
	// Scripted marks a door, whose test lists the statements that it sends.
	Scripted bool
	// Stop says how to stop the goroutines that it starts.
	Stop stops.Rule
	// OfResult, if it is not 0, says that the receiver is that result of its step, and not the first.
	OfResult int
}

// Type is a type, given as a nil pointer to it.
type Type struct {
	Name    string
	Pointer any
	// Open marks a struct whose unexported fields a test may spell out.
	Open bool
	// Handle marks a pointer to a library's object, which a fake does not record.
	Handle bool
	// Artificial marks a struct whose values tell of the worker's stand-ins, and would differ in a test.
	Artificial bool
}

// Named is a pointer to a package-level variable.
type Named struct {
	Name    string
	Pointer any
}

// Variable is a package-level variable that a test can set.
type Variable struct {
	ID      string
	Pointer any
	// OnlyAsPath marks a string that a test sets only if the code uses it as a path.
	OnlyAsPath bool
}

// Kept is a variable of probe.Watched, or a field of it, that a test can leave as it was.
type Kept struct{ ID, Variable, Field string }

type server struct {
	Registry
	types   map[string]reflect.Type
	names   map[reflect.Type]Type
	watched []watched
	logging logging
	stdout  *os.File
	ticker  *time.Ticker
	stacks  []byte
}

// Serve answers requests until they end.
func Serve(registry Registry) {
	if err := serve(registry, os.NewFile(3, "requests"), os.NewFile(4, "answers")); err != nil {
		fmt.Fprintln(os.Stderr, "assay worker:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func serve(registry Registry, requests io.Reader, answers io.Writer) error {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	s, err := newServer(registry)
	if err != nil {
		return err
	}
	out := json.NewEncoder(answers)
	if err := out.Encode(struct{}{}); err != nil {
		return err
	}
	lines := bufio.NewScanner(requests)
	lines.Buffer(make([]byte, 1<<16), 1<<28)
	for lines.Scan() {
		var req plan.Run
		if err := json.Unmarshal(lines.Bytes(), &req); err != nil {
			return err
		}
		if err := out.Encode(s.answer(req)); err != nil {
			return err
		}
	}
	return lines.Err()
}

func newServer(registry Registry) (*server, error) {
	s := &server{
		Registry: registry,
		types:    map[string]reflect.Type{},
		names:    map[reflect.Type]Type{},
		ticker:   time.NewTicker(time.Hour),
	}
	for _, t := range s.Types {
		rt := reflect.TypeOf(t.Pointer).Elem()
		s.types[t.Name] = rt
		if _, known := s.names[rt]; !known {
			s.names[rt] = t
		}
	}
	probe.Loaded()
	if err := os.Chdir(probe.Settings["PWD"]); err != nil {
		return nil, err
	}
	if s.Prints {
		if err := s.captureStdout(); err != nil {
			return nil, err
		}
	}
	s.remember()
	return s, nil
}

// await waits for a plan's goroutine. While every goroutine is blocked it moves
// the plan's clock on, and it gives up once nothing is left to wake them.
func (s *server) await(done <-chan struct{}, run *probe.Run) {
	runtime.Gosched()
	select {
	case <-done:
		return
	default:
	}
	s.ticker.Reset(200 * time.Microsecond)
	defer s.ticker.Stop()
	for idle := 0; idle < 25; {
		select {
		case <-done:
			return
		case <-s.ticker.C:
		}
		switch {
		case !s.allBlocked():
			idle = 0
		case run.Status != "":
			return
		case run.Clock.Slept > 1000*time.Hour || !run.Clock.Fire(forever):
			idle++
		}
	}
	run.Status, run.Detail = plan.Looped, "it blocks, waiting for a channel, lock or timer"
}

func (s *server) allBlocked() bool {
	if s.stacks == nil {
		s.stacks = make([]byte, 1<<20)
	}
	stacks := s.stacks[:runtime.Stack(s.stacks, true)]
	for _, state := range []string{" [runnable", " [syscall", " [GC ", " [preempted"} {
		if bytes.Contains(stacks, []byte(state)) {
			return false
		}
	}
	return true
}
