package pipeline

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/engine/execute"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/engine/trace"
	"assay/internal/mirror"
)

// Options say how one file is run and searched.
type Options struct {
	Seed       int64
	Budget     time.Duration
	Unconfined bool
	// Progress, if set, is given the share of the work on the file that is done.
	Progress func(message string, fraction float64)

	// spareCore lets a long search take a second worker.
	spareCore bool
	// alone says that no witness may be needed, so none starts ahead of its use.
	alone bool
	// unwitnessed says that no test will assert what the search finds, so no other machine is imitated.
	unwitnessed bool
	// oneTarget says that the user asked for the targets as one, such as a class.
	oneTarget bool
}

// The share of the work on a file that is done as each stage begins.
const (
	loadingAt   = 0.02
	searchingAt = 0.1
	comparingAt = 0.7
	verifyingAt = 0.8
)

func (o Options) report(message string, fraction float64) {
	if o.Progress != nil {
		o.Progress(message, fraction)
	}
}

// File is a source file that is loaded in its workers. End it with Close or Suspend.
type File struct {
	*session.Session
	options Options
}

// Open loads a file, confined, or takes over the workers that an earlier request left warm.
func Open(ctx context.Context, source lang.Source, private Private, options Options) (*File, error) {
	open := func(ctx context.Context, source lang.Source) (lang.Module, error) {
		options.report("loading", loadingAt)
		return languages[source.Project.Language](ctx, source)
	}
	source.Repository = private.repository
	s, err := session.Resume(ctx, open, source, session.Options{Unconfined: options.Unconfined, Secrets: private.secrets, Alone: options.alone})
	if err != nil {
		return nil, err
	}
	trace.Printf("loaded %s: %d targets, %d probes, %d mutants", source.Path, len(s.Unit.Targets), len(s.Unit.Probes), len(s.Unit.Mutants))
	return &File{s, options}, nil
}

// Found is a report for each target, and the search that can say more of them.
type Found struct {
	Search  *search.Search
	Reports []*search.Report

	replayer execute.Executor
}

// Search finds stable cases for some of the file's targets. tested holds the calls that
// the project's tests were read to make, and seen, if set, what they were seen to do.
func (f *File) Search(ctx context.Context, targets []*plan.Target, tested []plan.Example, seen *plan.Observation) (Found, error) {
	s, fresh := f.newSearch(ctx, tested)
	s.Observed = seen
	found := Found{Search: s, replayer: fresh}
	found.Reports = found.run(targets)
	return found, s.Err()
}

// run finds stable cases for some targets.
func (f Found) run(targets []*plan.Target) []*search.Report {
	reports := f.Search.Run(targets)
	f.Search.Replay(f.replayer, reports)
	return reports
}

// showsPlace holds for a path in scratch space, and for one that climbs from the project to the top of the disk.
func (f *File) showsPlace(text string) bool {
	const shortestClimb = 3 // Code has shorter ones as constants.
	depth := strings.Count(filepath.ToSlash(f.Source.Project.Root), "/")
	return mirror.NamesScratch(text) || strings.Count(text, "../") >= max(depth, shortestClimb)
}

// newSearch prepares a search, and a fresh worker for its replay.
func (f *File) newSearch(ctx context.Context, tested []plan.Example) (*search.Search, execute.Executor) {
	options := search.Options{
		Worker: f.Worker, Seed: f.options.Seed, Budget: f.options.Budget, Shared: f.options.oneTarget, Tested: tested, Log: trace.Printf,
		Clock: f.Spent, ShowsPlace: f.showsPlace,
		Progress: func(symbol string, fraction float64) {
			f.options.report("searching "+symbol, searchingAt+(comparingAt-searchingAt)*fraction)
		},
	}
	if hidden := f.Secrets(); hidden != nil {
		options.HasDecoy = hidden.HasDecoy
	}
	if f.options.spareCore {
		options.Worker = f.Pair()
	}
	if f.options.unwitnessed {
		return search.New(ctx, f.Unit, options), nil
	}
	witnesses, replayer := f.Witnesses()
	for _, witness := range witnesses {
		options.Witnesses = append(options.Witnesses, witness)
	}
	return search.New(ctx, f.Unit, options), replayer
}
