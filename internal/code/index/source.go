package index

import (
	"context"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"assay/internal/code/outline"
	"assay/internal/fault"
	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// Role says how a file counts.
type Role uint8

// The roles.
const (
	// OwnCode deserves tests.
	OwnCode Role = iota
	TestCode
	// OtherCode is generated, ignored, or a tool's settings. Tests may reach
	// the project's own code through it.
	OtherCode
)

// Source is a file as the index holds it. Its exported fields never change.
type Source struct {
	*outline.File
	Role Role
	// Project is nil if it could not be located.
	Project *project.Project
	// Hash identifies the text within one run of assay.
	Hash uint64
	// Modified is the time of the file on disk, or of the unsaved edit.
	Modified time.Time
	// Unsaved says that the text is not what is on disk.
	Unsaved bool

	// rows is what tests.Rows says of it, once someone has asked.
	rows atomic.Pointer[map[int]int]
}

// Rows returns how many rows one of the file's tests runs, and at least 1. Tables are evaluated
// only now, from what text returns, since that costs too much to do for every file.
func (s *Source) Rows(ctx context.Context, test *outline.Decl, text func() []byte) int {
	if s.rows.Load() == nil {
		// A file that cannot be read just counts each test once.
		_ = fault.Guard(func() error { return s.countRows(ctx, text()) })
	}
	total := 0
	if rows := s.rows.Load(); rows != nil {
		for start, count := range *rows {
			if test.Start <= start && start < test.End {
				total += count
			}
		}
	}
	return max(total, 1)
}

func (s *Source) countRows(ctx context.Context, text []byte) error {
	if Hash(text) != s.Hash {
		return nil // Its offsets are not the outline's.
	}
	parse := tests.Parse
	if s.Role != TestCode {
		parse = tests.ParseEmbedded
	}
	file, err := parse(ctx, s.Path, text)
	if err == nil {
		s.rows.Store(new(tests.Rows(file)))
	}
	return err
}

var benchmarkFolder = regexp.MustCompile(`^bench(marks?)?$`)

var hashSeed = maphash.MakeSeed()

// Hash is what Source.Hash holds for a text.
func Hash(text []byte) uint64 { return maphash.Bytes(hashSeed, text) }

// Reader makes Sources. The zero value is ready, and is safe for concurrent
// use. It remembers projects, so it must be replaced when a manifest changes.
type Reader struct {
	// Problem, if set, is told of each project that cannot be located, and by a
	// *Refusal of each file that ReadAll passes over.
	Problem func(error)

	mu                 sync.Mutex
	projects, fallback project.Cache
}

func (r *Reader) problem(err error) {
	if r.Problem != nil {
		r.Problem(err)
	}
}

// Project returns the project of a file, or nil.
func (r *Reader) Project(path string) *project.Project {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, err := r.projects.Locate(path)
	if err != nil {
		r.problem(err)
		// A mistake in the settings must not turn every test into source.
		if r.fallback.Options.Config == nil {
			r.fallback.Options.Config = config.Default(filepath.Dir(path))
		}
		p, _ = r.fallback.Locate(path)
	}
	return p
}

// Parse makes a Source of text. An open file has a memo, and others nil.
func (r *Reader) Parse(ctx context.Context, path string, text []byte, memo *outline.Memo) (*Source, error) {
	p := r.Project(path)
	source := &Source{Role: OtherCode, Project: p, Hash: Hash(text)}
	switch {
	case p == nil:
	case p.IsTest(path) && benchmarkFolder.MatchString(filepath.Base(filepath.Dir(path))) && !p.Collects(path):
		// No runner loads it unless a test imports it.
	case p.IsTest(path):
		source.Role = TestCode
	case p.IsOwnSource(path, text):
		source.Role = OwnCode
	}
	embedded := source.Role == OwnCode && tests.MayEmbed(text) && p.CollectsEmbedded(path)
	options := outline.Options{Tests: source.Role == TestCode, Embedded: embedded, Memo: memo}
	options.AnyClass = options.Tests && p.NamesItsSuites()
	var err error
	source.File, err = outline.Parse(ctx, path, text, options)
	return source, err
}

// ReadFile returns a file's text and time, unless it is over the size limit.
func ReadFile(path string) ([]byte, time.Time, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, time.Time{}, err
	}
	if !info.Mode().IsRegular() {
		return nil, time.Time{}, fmt.Errorf("%s: not a file", path)
	}
	if info.Size() > outline.MaxSize {
		return nil, time.Time{}, fmt.Errorf("%s: %w", path, outline.ErrTooLarge)
	}
	text, err := os.ReadFile(path)
	return text, info.ModTime(), err
}

// Read makes a Source of a file on disk.
func (r *Reader) Read(ctx context.Context, path string) (*Source, error) {
	text, modified, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	source, err := r.Parse(ctx, path, text, nil)
	source.Modified = modified
	return source, err
}

// ReadAll reads files on every core. use may be called from several at once.
func (r *Reader) ReadAll(ctx context.Context, paths []string, use func(*Source)) error {
	queue := make(chan string, len(paths))
	for _, path := range paths {
		queue <- path
	}
	close(queue)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for path := range queue {
				if ctx.Err() == nil {
					r.readOne(ctx, path, use)
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

func (r *Reader) readOne(ctx context.Context, path string, use func(*Source)) {
	err := fault.Guard(func() error {
		source, err := r.Read(ctx, path)
		if err == nil {
			use(source)
			return nil
		}
		if ctx.Err() != nil || os.IsNotExist(err) {
			return nil
		}
		// Bundles and ignored files are often huge, and nobody wants them read.
		if p := r.Project(path); p != nil && !p.IsSource(path) && !p.IsTest(path) {
			return nil
		}
		return err
	})
	if err != nil {
		r.problem(&Refusal{path, err})
	}
}

// Refusal says why a file is not in the index.
type Refusal struct {
	Path  string
	Cause error
}

func (r *Refusal) Error() string {
	if text := r.Cause.Error(); strings.Contains(text, r.Path) {
		return text
	}
	return r.Path + ": " + r.Cause.Error()
}

func (r *Refusal) Unwrap() error { return r.Cause }

// Load indexes the files under dir. overlay holds text, by path, that replaces
// or adds to the disk's. Files that cannot be read are passed over.
func Load(ctx context.Context, dir string, overlay map[string][]byte) (*Index, error) {
	paths, _, err := project.CodeFiles(project.RealPath(dir))
	if err != nil {
		return nil, err
	}
	x, reader := New(), &Reader{}
	var mu sync.Mutex
	err = reader.ReadAll(ctx, paths, func(source *Source) {
		mu.Lock()
		defer mu.Unlock()
		x.Set(source)
	})
	for path, text := range overlay {
		if source, err := reader.Parse(ctx, path, text, nil); err == nil {
			source.Unsaved = true
			x.Set(source)
		}
	}
	return x, err
}
