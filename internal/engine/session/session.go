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

	"assay/internal/confine"
	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/engine/plan"
	"assay/internal/engine/purity"
	"assay/internal/engine/trace"
	"assay/internal/engine/worker"
	"assay/internal/fault"
	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/secrets"
)

const (
	workerMemory = 2 << 30
	// hostMemory leaves room for a compiler beside the worker.
	hostMemory = 4 << 30
	toolLimit  = 20 * time.Second
)

// Session is a source file, opened and loaded.
type Session struct {
	Source lang.Source
	Module lang.Module
	Unit   *plan.Unit
	// Worker runs the search.
	Worker *worker.Worker

	unconfined bool
	isAlone    bool
	scratch    string
	remove     func()
	// life bounds every process. It ends with the request being served, until detach is called.
	life   context.Context
	end    context.CancelCauseFunc
	detach func() bool
	// spentByClosed is the time of the workers that have been closed.
	spentByClosed time.Duration
	// workers are all that are open, and started counts the closed ones too.
	workers   []*worker.Worker
	started   int
	witnesses []*Witness
	replayer  *Witness
	// traveller is the process behind all of those, where workers travel.
	traveller *Witness
	pair      Pair
	// loading waits for a worker that loads in the background.
	loading  sync.WaitGroup
	shelving shelving
	// mirror has the real private files, and decoyMirror their decoys.
	mirror, decoyMirror copier
	// checkers are the project's, and checkMirror is their copy, with decoys.
	checkers    []lint.Checker
	checkMirror copier
	copying     sync.WaitGroup
	secrets     *secrets.Set
	// otherModule is Module with the second set of decoys.
	otherModule func() (lang.Module, error)
}

// Options say how a session treats the code.
type Options struct {
	Unconfined bool
	// Secrets are the private files, of which the code sees only decoys.
	Secrets *secrets.Set
	// Alone says that no witness is likely to be needed.
	Alone bool
}

// Open prepares src, whose Scratch and Tool it fills in, and loads it in a
// worker. The context bounds the session's processes.
func Open(ctx context.Context, open lang.Open, src lang.Source, options Options) (_ *Session, err error) {
	unconfined := options.Unconfined
	if support := confine.Probe(); !support.Available && !unconfined {
		if err := purity.Check(ctx, src); err != nil {
			return nil, fmt.Errorf("the code may have effects (%w), and they cannot be confined here: %s", err, support.Detail)
		}
		unconfined = true
	}
	s := &Session{Source: src, unconfined: unconfined, isAlone: options.Alone, secrets: options.Secrets}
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
	if err := s.load(ctx, open); err != nil {
		return nil, err
	}
	return s, nil
}

// load opens the source and starts the search's worker, in each of the language's ways until one works.
func (s *Session) load(ctx context.Context, open lang.Open) error {
	for {
		module, staged, err := s.openWith(open, s.Source, s.secrets.Decoys(), "lang")
		if err != nil {
			return err
		}
		source := s.Source
		source.IsForWitness = true
		s.Module, s.otherModule = module, sync.OnceValues(func() (lang.Module, error) {
			other, _, err := s.openWith(open, source, s.secrets.OtherDecoys(), "other")
			return other, err
		})
		if s.Worker, err = s.startWorker(searchWorld); err != nil {
			return err
		}
		if module.Worker().Travels && !s.isAlone {
			s.sendAhead()
		}
		if err = s.describe(ctx); err == nil {
			return nil
		}
		var way lang.Way
		if retrier, ok := module.(lang.Retrier); ok && ctx.Err() == nil {
			way = retrier.NextWay(err)
		}
		if way == 0 {
			return staged.inProject(err)
		}
		trace.Printf("trying the way %b to load %s: %v", way, s.Source.Path, s.secrets.Mask(err.Error()))
		s.closeWorker(s.Worker)
		s.traveller.dismiss()
		s.Source.Way, s.traveller = way, nil
	}
}

func (s *Session) describe(ctx context.Context) (err error) {
	report, err := s.Worker.Ready(ctx)
	if err != nil {
		return s.blameDecoys(err)
	}
	defer fault.Catch(&err)
	s.Unit, err = s.Module.Describe(report)
	return err
}

// serve ties the session's life to a request's.
func (s *Session) serve(ctx context.Context) {
	s.detach = context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
}

// Spent returns the time that the workers' runs would take on an idle machine. It never falls.
func (s *Session) Spent() time.Duration {
	total := s.spentByClosed
	for _, w := range s.workers {
		total += w.Spent()
	}
	return total
}

func (s *Session) closeWorker(w *worker.Worker) {
	w.Close()
	s.spentByClosed += w.Spent()
	s.workers = slices.DeleteFunc(s.workers, func(other *worker.Worker) bool { return other == w })
}

func (s *Session) startWorker(in world) (_ *worker.Worker, err error) {
	module := s.Module
	if in.otherSecrets && len(s.secrets.OtherDecoys()) > 0 {
		if module, err = s.otherModule(); err != nil {
			return nil, err
		}
	}
	s.started++
	home, err := s.folder("w" + strconv.Itoa(s.started))
	if err != nil {
		return nil, err
	}
	spec := module.Worker()
	spec.Env = slices.Concat(s.Source.Project.Env(), spec.Env)
	policy := confine.Policy{Home: home, Writable: spec.Writable, MemoryBytes: workerMemory, Unconfined: s.unconfined}
	if spec.Hosted {
		policy.MemoryBytes = hostMemory
	}
	w, err := worker.Start(s.life, policy.Start, spec, home, in.variables()...)
	if err != nil {
		return nil, err
	}
	s.workers = append(s.workers, w)
	return w, nil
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
	s.copying.Wait()
	s.remove()
}
