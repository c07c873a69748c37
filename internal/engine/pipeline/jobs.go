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

	"assay/internal/code/syntax"
	"assay/internal/engine/behavior"
	"assay/internal/workspace/project"
)

// maxSourceBytes is far above any file that a person wrote.
const maxSourceBytes = 2 << 20

// selection is a file, and what a request asks of it.
type selection struct {
	path string
	// wanted is empty if the file is here only because it calls something that changed.
	wanted wanted
	// direct says that the user named the file, and not just a folder above it.
	direct bool
	// lenient lets a wanted symbol be something other than a public function.
	lenient bool
	// documented are the prompts, tools and functions that get behavioural tests.
	documented []*behavior.Capability
}

// job is a selection whose code is to be run, with all that is known of it beforehand.
type job struct {
	selection
	change  change
	project *project.Project
	// testPath is where its unit tests go.
	testPath string
	private  Private
	// err says why it cannot be run after all.
	err error
}

// work is a shard's jobs and behavioural documents, and what there is to say of their choice.
type work struct {
	batches   [][]job
	documents []document
	notes     []Note
}

// planWork returns this shard's work.
func planWork(ctx context.Context, req Request) (work, error) {
	selections, err := selectFiles(req)
	if err != nil {
		return work{}, err
	}
	changed, err := findChanges(ctx, req)
	if err != nil {
		return work{}, err
	}
	private := newPrivateFinder(req.Overlay)
	documents, selections, err := planDocuments(ctx, req, changed, selections, private)
	if err != nil {
		return work{}, err
	}
	jobs, notes, err := followChanges(ctx, req, changed, selections)
	if err != nil {
		return work{}, err
	}
	for i, j := range jobs {
		jobs[i] = j.located(project.Framework(req.Framework))
	}
	batches := req.ownShare(batch(jobs, req.Update))
	for _, batch := range batches {
		for i, j := range batch {
			if j.err != nil {
				continue
			}
			if batch[i].private, err = private.around(ctx, j.project); err != nil {
				return work{}, err
			}
		}
	}
	// A document goes with its source's job, whose calls it quotes; the rest go to the first shard.
	own := slices.Concat(batches...)
	documents = slices.DeleteFunc(documents, func(d document) bool {
		if indexOf(jobs, d.source) >= 0 {
			return indexOf(own, d.source) < 0
		}
		return req.Shard > 1
	})
	return work{batches, documents, notes}, nil
}

func indexOf(jobs []job, path string) int {
	return slices.IndexFunc(jobs, func(j job) bool { return j.path == path })
}

// selectFiles returns a selection for each file that the targets stand for.
func selectFiles(req Request) ([]selection, error) {
	var selections []selection
	index := map[string]int{}
	for _, target := range req.Targets {
		paths, named, err := expand(req, target)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if _, listed := index[path]; !listed {
				index[path], selections = len(selections), append(selections, selection{path: path})
			}
			s := &selections[index[path]]
			s.wanted, s.direct = append(s.wanted, target), s.direct || named
		}
	}
	return selections, nil
}

// expand returns the source files that a target stands for.
func expand(req Request, target Target) (paths []string, named bool, err error) {
	path := req.absolute(target.Path)
	info, err := os.Stat(path)
	_, unsaved := req.Overlay[path]
	mayBePrompt := behavior.IsDocument(path) && (req.allowsBehavioral() || req.fromInput)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !unsaved:
		return nil, false, fmt.Errorf("%s does not exist", target.Path)
	case err != nil && !unsaved:
		return nil, false, err
	case err == nil && info.IsDir():
		if target.Symbol != "" || target.Line != 0 || req.Call != "" {
			return nil, false, fmt.Errorf("%s is a folder; name the file that holds %s", target.Path, cmp.Or(target.Symbol, "the function"))
		}
		paths, err = project.SourceFiles(path)
		if req.allowsBehavioral() {
			paths = append(paths, promptsIn(rootOf(req.Dir, path), path)...)
		}
		if err == nil && len(paths) == 0 {
			err = fmt.Errorf("%s has no TypeScript, JavaScript, Python or Go source", target.Path)
		}
		return paths, false, err
	case project.LanguageOf(path) == "" && !mayBePrompt:
		return nil, false, fmt.Errorf("%s is not TypeScript, JavaScript, Python or Go, the languages that assay serves", target.Path)
	case syntax.IsComponent(path):
		return nil, false, fmt.Errorf("%s is a component, which assay cannot load; move the logic to a module, and name that", target.Path)
	case err == nil && info.Size() > maxSourceBytes:
		return nil, false, fmt.Errorf("%s is over the limit of %d MiB for a source file", target.Path, maxSourceBytes>>20)
	}
	return []string{path}, true, nil
}

// located returns the job with its project and test file. In a folder, the framework
// applies only to its own language.
func (j job) located(framework project.Framework) job {
	var options project.Options
	if j.direct || framework.Language() == project.LanguageOf(j.path) {
		options.Framework = framework
	}
	if j.project, j.err = project.Find(j.path, options); j.err != nil {
		return j
	}
	if j.project.IsTest(j.path) {
		j.err = errors.New("this is test code; name the source file that it tests")
		return j
	}
	j.testPath = j.project.TestPath(j.path, project.Unit)
	return j
}

// batch puts the jobs whose tests could clash together, so that they never run at once.
func batch(jobs []job, update bool) [][]job {
	var batches [][]job
	index := map[string]int{}
	for _, j := range slices.SortedFunc(slices.Values(jobs), func(a, b job) int { return strings.Compare(a.path, b.path) }) {
		key := j.batchKey(update)
		if _, listed := index[key]; !listed {
			index[key], batches = len(batches), append(batches, nil)
		}
		batches[index[key]] = append(batches[index[key]], j)
	}
	return batches
}

func (j job) batchKey(update bool) string {
	switch {
	case j.err != nil:
		return j.path
	case update:
		// Any test file of the project may hold a value to rewrite.
		return j.project.Root
	case j.project.Language == project.Go:
		// The test files of a package share their names.
		return filepath.Dir(j.testPath)
	}
	return j.testPath
}

// ownShare returns the batches of this shard.
func (req Request) ownShare(batches [][]job) (own [][]job) {
	for i, batch := range batches {
		if req.Shards == 0 || i%req.Shards == req.Shard-1 {
			own = append(own, batch)
		}
	}
	return own
}
