// Package session owns the processes and the scratch space that the work on one
// source file needs. Everything that runs the user's code starts here, confined.
package session

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"assay/generator/internal/lang"
	"assay/generator/internal/plan"
	"assay/generator/internal/purity"
	"assay/generator/internal/worker"
	"assay/internal/confine"
	"assay/internal/mirror"
	"assay/internal/proc"
)

const (
	workerMemory = 2 << 30
	toolLimit    = 20 * time.Second
)

// An environment is one of the worlds in which a test must pass.
type environment struct {
	zone       string
	hashSeed   int
	clockShift time.Duration
}

// The zones lie on both sides of the date line and off the whole hour. The
// shifts change every field of a date, the weekday included.
var (
	searchEnvironment   = environment{"UTC", 0, 0}
	replayEnvironment   = environment{"Asia/Kathmandu", 3, 0}
	witnessEnvironments = []environment{
		{"Pacific/Kiritimati", 1, 400*24*time.Hour + 7*time.Hour + 1403*time.Second},
		{"America/St_Johns", 2, 171*24*time.Hour + 13*time.Hour + 611*time.Second},
	}
)

func (e environment) variables() []string {
	variables := []string{"TZ=" + e.zone, "PYTHONHASHSEED=" + strconv.Itoa(e.hashSeed)}
	if e.clockShift != 0 {
		variables = append(variables, "ASSAY_CLOCK_SHIFT="+strconv.Itoa(int(e.clockShift.Seconds())))
	}
	return variables
}

// Session is a source file, opened and loaded.
type Session struct {
	Source lang.Source
	Module lang.Module
	Unit   *plan.Unit
	// Worker runs the search.
	Worker *worker.Worker
	// Loopback gives the tests that are run a private network, for their servers.
	Loopback bool

	unconfined bool
	scratch    string
	remove     func()
	// life bounds every process. It ends with the request being served, until detach is called.
	life   context.Context
	end    context.CancelCauseFunc
	detach func() bool
	// workers are all that are open, and started counts the closed ones too.
	workers   []*worker.Worker
	started   int
	witnesses []*worker.Worker
	replayer  *worker.Worker
	pair      Pair
	// loading waits for a worker that loads in the background.
	loading  sync.WaitGroup
	shelving shelving
	// mirror returns the project's copy, once that is made.
	mirror func() (*mirror.Mirror, error)
}

// Open prepares src, whose Scratch and Tool it fills in, and loads it in a
// worker. The context bounds the session's processes.
func Open(ctx context.Context, open lang.Open, src lang.Source, unconfined bool) (_ *Session, err error) {
	if support := confine.Probe(); !support.Available && !unconfined {
		if err := purity.Check(ctx, src); err != nil {
			return nil, fmt.Errorf("the code may have effects (%w), and they cannot be confined here: %s", err, support.Detail)
		}
		unconfined = true
	}
	s := &Session{Source: src, unconfined: unconfined}
	if s.scratch, s.remove, err = mirror.Scratch("gen"); err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	s.serve(ctx)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.Source.Tool = s.tool
	if s.Source.Scratch, err = s.folder("lang"); err != nil {
		return nil, err
	}
	if s.Module, err = open(s.life, s.Source); err != nil {
		return nil, err
	}
	if s.Worker, err = s.startWorker(searchEnvironment); err != nil {
		return nil, err
	}
	report, err := s.Worker.Ready(ctx)
	if err != nil {
		return nil, err
	}
	s.Unit, err = s.Module.Describe(report)
	return s, err
}

// serve ties the session's life to a request's.
func (s *Session) serve(ctx context.Context) {
	s.detach = context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
}

// Witnesses returns more workers, each under another clock, time zone and hash
// seed. The replayer has run nothing yet. They load while the search begins.
func (s *Session) Witnesses() (witnesses []*worker.Worker, replayer *worker.Worker, err error) {
	if s.replayer, err = s.startWorker(replayEnvironment); err != nil {
		return nil, nil, err
	}
	for _, env := range witnessEnvironments[len(s.witnesses):] {
		w, err := s.startWorker(env)
		if err != nil {
			return nil, nil, err
		}
		s.witnesses = append(s.witnesses, w)
	}
	return s.witnesses, s.replayer, nil
}

// Spent returns the time that the workers' runs would take on an idle machine.
func (s *Session) Spent() (total time.Duration) {
	for _, w := range s.workers {
		total += w.Spent()
	}
	return total
}

func (s *Session) dismissReplayer() {
	if s.replayer != nil {
		s.replayer.Close()
		s.workers = slices.DeleteFunc(s.workers, func(w *worker.Worker) bool { return w == s.replayer })
	}
}

func (s *Session) startWorker(env environment) (*worker.Worker, error) {
	s.started++
	home, err := s.folder("w" + strconv.Itoa(s.started))
	if err != nil {
		return nil, err
	}
	spec := s.Module.Worker()
	spec.Env = slices.Concat(s.Source.Project.Env(), spec.Env)
	policy := confine.Policy{Home: home, MemoryBytes: workerMemory, Unconfined: s.unconfined}
	w, err := worker.Start(s.life, policy.Start, spec, home, env.variables()...)
	if err == nil {
		s.workers = append(s.workers, w)
	}
	return w, err
}

func (s *Session) folder(name string) (string, error) {
	dir := filepath.Join(s.scratch, name)
	return dir, os.MkdirAll(dir, 0o700)
}

func (s *Session) tool(ctx context.Context, dir string, argv []string, stdin []byte) ([]byte, error) {
	policy := confine.Policy{Home: filepath.Join(s.scratch, "tool"), Unconfined: s.unconfined}
	var stdout bytes.Buffer
	stderr := proc.NewTail(2000)
	code, err := proc.Starter(policy.Start).Within(toolLimit).Run(ctx, proc.Cmd{
		Argv: argv, Dir: dir, Env: s.Source.Project.Env(), Stdin: bytes.NewReader(stdin), Stdout: &stdout, Stderr: stderr,
	})
	if err == nil && code != 0 {
		err = fmt.Errorf("%s exited with %d: %s", filepath.Base(argv[0]), code, strings.TrimSpace(stderr.String()))
	}
	return stdout.Bytes(), err
}

// Close ends every process and removes the scratch space.
func (s *Session) Close() {
	s.detach()
	s.end(context.Canceled)
	s.loading.Wait()
	for _, w := range s.workers {
		w.Close()
	}
	if s.mirror != nil {
		_, _ = s.mirror() // The copying must end before its folder can go.
	}
	s.remove()
}
