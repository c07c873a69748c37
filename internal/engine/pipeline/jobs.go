package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/behavior"
	"assay/internal/engine/changes"
	"assay/internal/engine/search"
	"assay/internal/secrets"
	"assay/internal/workspace/project"
)

// maxSourceBytes is far above any file that a person wrote.
const maxSourceBytes = 2 << 20

// job is the work on one source file, and its result.
type job struct {
	path string
	// wanted lists the declarations asked for. One with no Symbol and no Line
	// stands for the whole file.
	wanted []Target
	// direct says that the user named the file, and not just a folder above it.
	direct   bool
	project  *project.Project
	testPath string
	progress float64
	secrets  *secrets.Set

	impact changes.Impact
	// callers holds the functions that lead to a changed target, and whether
	// that change is meant. They are searched for differences only.
	callers map[string]bool
	// onlyCallers says that the file is here for those alone.
	onlyCallers bool
	// servable lists the targets that get integration tests without being asked.
	servable []string
	// lenient lets a wanted symbol be something other than a public function.
	lenient bool
	// observe asks for observed, the calls that behavioural tests may quote, by symbol.
	observe  bool
	observed map[string][]behavior.Call
	// located says that some shard runs the job.
	located bool

	// err says why the file as a whole got no tests.
	err             error
	files           []TestFile
	targets         []TargetResult
	findings        []Finding
	differences     []Difference
	failing         []FailingTest
	updates         []Update
	stillRed        []redTests
	recommendations []string
	figures         search.Figures
}

// batches turns the targets into this shard's jobs. Jobs whose tests could
// clash share a batch, and so never run at once.
func (r *run) batches(ctx context.Context) ([][]*job, error) {
	byPath := map[string]*job{}
	var jobs []*job
	for _, target := range r.Targets {
		paths, named, err := r.expand(target)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if byPath[path] == nil {
				byPath[path] = &job{path: path}
				jobs = append(jobs, byPath[path])
			}
			j := byPath[path]
			j.wanted, j.direct = append(j.wanted, target), j.direct || named
		}
	}
	if err := r.findChanges(ctx); err != nil {
		return nil, err
	}
	jobs, err := r.planPapers(ctx, jobs)
	if err != nil {
		return nil, err
	}
	if jobs, err = r.markChanges(ctx, jobs); err != nil {
		return nil, err
	}
	slices.SortFunc(jobs, func(a, b *job) int { return strings.Compare(a.path, b.path) })

	var batches [][]*job
	index := map[string]int{}
	for _, j := range jobs {
		key := r.locate(j)
		if _, ok := index[key]; !ok {
			index[key], batches = len(batches), append(batches, nil)
		}
		batches[index[key]] = append(batches[index[key]], j)
	}
	var mine [][]*job
	for i, batch := range batches {
		if r.Shards == 0 || i%r.Shards == r.Shard-1 {
			mine, r.jobs = append(mine, batch), append(r.jobs, batch...)
		}
	}
	return mine, r.findSecrets(ctx)
}

// locate finds a job's project and test file, and returns the key of its batch.
func (r *run) locate(j *job) string {
	j.located = true
	var options project.Options
	if framework := project.Framework(r.Framework); framework.Language() == project.LanguageOf(j.path) || j.direct {
		options.Framework = framework
	}
	if j.project, j.err = project.Find(j.path, options); j.err != nil {
		return j.path
	}
	if j.project.IsTest(j.path) {
		j.err = errors.New("this is test code; name the source file that it tests")
		return j.path
	}
	j.testPath = j.project.TestPath(j.path, project.Unit)
	if r.Update {
		// Any test file of the project may hold a value to rewrite.
		return j.project.Root
	}
	if j.project.Language == project.Go {
		// The test files of a package share their names.
		return filepath.Dir(j.testPath)
	}
	return j.testPath
}

// expand returns the source files that a target stands for.
func (r *run) expand(target Target) (paths []string, named bool, err error) {
	path := r.absolute(target.Path)
	info, err := os.Stat(path)
	_, unsaved := r.Overlay[path]
	switch {
	case errors.Is(err, fs.ErrNotExist) && !unsaved:
		return nil, false, fmt.Errorf("%s does not exist", target.Path)
	case err != nil && !unsaved:
		return nil, false, err
	case err == nil && info.IsDir():
		if target.Symbol != "" || target.Line != 0 || r.Call != "" {
			return nil, false, fmt.Errorf("%s is a folder; name the file that holds %s", target.Path, cmp.Or(target.Symbol, "the function"))
		}
		paths, err = project.SourceFiles(path)
		if paths = append(paths, r.promptsIn(path)...); err == nil && len(paths) == 0 {
			err = fmt.Errorf("%s has no TypeScript, JavaScript, Python or Go source", target.Path)
		}
		return paths, false, err
	case project.LanguageOf(path) == "" && (!behavior.IsDocument(path) || !r.allowsBehavioral() && !r.fromInput):
		return nil, false, fmt.Errorf("%s is not TypeScript, JavaScript, Python or Go, the languages that assay serves", target.Path)
	case err == nil && info.Size() > maxSourceBytes:
		return nil, false, fmt.Errorf("%s is over the limit of %d MiB for a source file", target.Path, maxSourceBytes>>20)
	}
	return []string{path}, true, nil
}
