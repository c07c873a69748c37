package pipeline

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/engine/trace"
	"assay/internal/proc"
	"assay/internal/workspace/project"
)

// trial is what is known of how the project's tests fare on one file's mutants.
type trial struct {
	loaded
	text    string
	outline *outline.File
	allowed session.Allowance
	plot    *plot
	// searchTime, if set, is each function's for finding proofs, in place of the request's budget.
	searchTime time.Duration

	killed, infected, fired map[int]bool
	// unsure has, for each mutant, the test files on which switching it could not tell.
	unsure map[int][]string
	// untried says why a mutant gets no status.
	untried map[int]string
}

func (l loaded) newTrial(ctx context.Context, allowed session.Allowance) (*trial, error) {
	text, err := l.req.read(l.path)
	if err != nil {
		return nil, err
	}
	t := &trial{
		loaded: l, text: string(text), allowed: allowed,
		killed: map[int]bool{}, infected: map[int]bool{}, fired: map[int]bool{}, unsure: map[int][]string{}, untried: map[int]string{},
	}
	if t.outline, err = outline.Parse(ctx, l.path, text, outline.Options{Bodies: true}); err != nil {
		return nil, err
	}
	t.plot, err = newPlot(l.file, t.text, allowed.Run)
	return t, err
}

func (t *trial) mutant(id int) plan.Mutant { return t.file.Unit.Mutants[id-1] }

// mutantsOn lists those of some lines, apart from those in logging.
func (t *trial) mutantsOn(isWanted func(line int) bool) (ids []int) {
	for i, m := range t.file.Unit.Mutants {
		if t.file.Unit.InFile(m.Scope) && (isWanted(m.Line) || isWanted(m.Span.Line)) && !t.onlyLogs(m) {
			ids = append(ids, i+1)
		}
	}
	return ids
}

// symbolOf names the function that a mutant is in.
func (t *trial) symbolOf(id int) string {
	if d := t.outline.At(t.mutant(id).Line); d != nil && d.IsCallable() {
		return d.Symbol
	}
	return t.file.Unit.Scopes[t.mutant(id).Scope].Name
}

// testFiles returns those that syntax shows to reach some mutants, nearest first, and the others that load their file.
// If there are none, it goes by the files' names.
func (t *trial) testFiles(ctx context.Context, mutants []int) (near, far []string, err error) {
	symbols := map[string]bool{}
	for _, id := range mutants {
		symbols[t.symbolOf(id)] = true
	}
	reaching, err := t.links.reaching(ctx, t.file.Source, slices.Sorted(maps.Keys(symbols)))
	if err != nil || len(mutants) == 0 {
		return nil, nil, err
	}
	for _, test := range reaching {
		if t.project.Runs(test.path) && !slices.Contains(near, test.path) {
			near = append(near, test.path)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return t.kinship(b) - t.kinship(a) })
	err = t.links.ask(ctx, t.project.Root, func(links *index.Index) { far = links.Loading(t.path) })
	far = slices.DeleteFunc(far, func(path string) bool { return !t.project.Runs(path) || slices.Contains(near, path) })
	if err == nil && len(near)+len(far) == 0 && len(t.project.TestFiles()) > 0 {
		near, err = t.namesakes(ctx, nil, nil)
	}
	return near, far, err
}

// runsOf divides test files among calls of the runner. The first few go ahead, as they leave few mutants for the rest.
func (t *trial) runsOf(files []string) (runs [][]string) {
	places := map[string]int{}
	for i, path := range files {
		key := strconv.Itoa(t.project.CommandFor(path))
		if t.project.Language == project.Go {
			key += filepath.Dir(path)
		} else if i < limits.ObservedFiles && len(files) > 2*limits.ObservedFiles {
			key += "first"
		}
		if _, isKnown := places[key]; !isKnown {
			places[key], runs = len(runs), append(runs, nil)
		}
		runs[places[key]] = append(runs[places[key]], path)
	}
	return runs
}

// open returns those of some mutants that may yet get a status other than killed.
func (t *trial) open(mutants []int) []int {
	return slices.DeleteFunc(slices.Clone(mutants), func(id int) bool { return t.killed[id] || t.untried[id] != "" })
}

// switchEach tries mutants inside runs of some test files. Its error says why the first of those cannot run confined.
func (t *trial) switchEach(ctx context.Context, mutants []int, files []string) error {
	for i, run := range t.runsOf(files) {
		open := t.open(mutants)
		if len(open) == 0 {
			break
		}
		t.options.report("trying mutants on "+filepath.Base(run[0]), searchingAt)
		seen, err := t.file.Try(ctx, run, open, t.allowed)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if errors.Is(err, proc.ErrTime) {
			err = errTooSlow
		} else if err != nil || seen != nil && seen.IsPartial {
			// A mutant may have ended the run, or the rewrite may have upset a test. Then planting will tell.
			trace.Printf("switching mutants on %q was cut short: %v", run, err)
			seen, err = cmp.Or(seen, &plan.Observation{}), t.plot.control(ctx, run).trouble
		}
		switch {
		case err != nil && i == 0:
			return err
		case err != nil:
			t.giveUp(open, err)
		case seen != nil:
			t.learn(seen, open, run)
		}
	}
	return nil
}

func (t *trial) giveUp(mutants []int, cause error) {
	for _, id := range mutants {
		t.untried[id] = cause.Error()
	}
}

func (t *trial) learn(seen *plan.Observation, tried []int, files []string) {
	trace.Printf("%q killed %d of %d mutants, and missed %d", files, len(seen.Killed), len(tried), len(seen.Survived))
	for _, probe := range seen.Hits {
		t.fired[probe] = true
	}
	for _, id := range tried {
		t.killed[id] = slices.Contains(seen.Killed, id)
		t.infected[id] = t.infected[id] || slices.Contains(seen.Infected, id)
		if !t.killed[id] && !slices.Contains(seen.Survived, id) {
			t.unsure[id] = append(t.unsure[id], files...)
		}
	}
}

// plantUnsure writes into the source each mutant that switching left undecided, and runs the tests anew.
func (t *trial) plantUnsure(ctx context.Context, mutants []int) error {
	unsure := slices.DeleteFunc(t.open(mutants), func(id int) bool { return t.unsure[id] == nil })
	for i, id := range unsure {
		t.options.report("planting a mutant in "+t.symbolOf(id), searchingAt+(comparingAt-searchingAt)*float64(i)/float64(len(unsure)))
		m := t.mutant(id)
		isKilled, err := t.plot.kills(ctx, m.Span, m.Becomes, t.unsure[id])
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if t.killed[id] = isKilled; err != nil {
			t.giveUp([]int{id}, err)
		}
		// With nothing seen to run, the tests use another process, in which any line may have.
		t.infected[id] = t.infected[id] || len(t.fired) == 0
		delete(t.unsure, id)
	}
	return nil
}

// wasRun reports whether a test got to a mutant, though perhaps with values on which it changes nothing.
func (t *trial) wasRun(id int) bool {
	m, unit := t.mutant(id), t.file.Unit
	start, end, _ := m.Span.In(t.text)
	line, isRun := 0, false
	for i, probe := range unit.Probes {
		switch {
		case probe.Scope != m.Scope || probe.Line > m.Line:
		case probe.Line == m.Line && t.fired[i] && probe.Condition != "" && strings.Contains(probe.Condition, strings.TrimSpace(t.text[start:end])):
			return true
		case len(probe.Lines) == 0:
		case probe.Line > line:
			line, isRun = probe.Line, t.fired[i]
		case probe.Line == line:
			isRun = isRun && t.fired[i]
		}
	}
	return t.infected[id] || isRun
}
