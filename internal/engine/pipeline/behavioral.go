package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/engine/behavior"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/testfile"
	"assay/internal/workspace/project"
)

// paper is the behavioural tests of one file. It is a job of its own, so that it
// gets done even if the file cannot be run.
type paper struct {
	*job
	// source is the job that runs the file, and may observe calls.
	source       *job
	root         string
	capabilities []*behavior.Capability
}

func (req Request) read(path string) ([]byte, error) {
	if text, ok := req.Overlay[path]; ok {
		return text, nil
	}
	return os.ReadFile(path)
}

func (r *run) allowsBehavioral() bool { return r.allows(Behavioral) && r.Call == "" && !r.Update }

// promptsIn lists the documents under a folder that are prompts.
func (r *run) promptsIn(dir string) []string {
	if !r.allowsBehavioral() {
		return nil
	}
	root := r.rootOf(dir)
	return behavior.FilesIn(dir, func(path string) bool { return behavior.MayBePrompt(root, path) && testable(root, path) })
}

// rootOf returns the root of the project around a path, though it may have no framework.
func (r *run) rootOf(path string) string {
	for _, from := range []string{path, filepath.Dir(path)} {
		if p, err := project.Locate(from, project.Options{}); err == nil && (within(p.Root, r.Dir) || p.Root != filepath.Dir(path) || hasManifest(p.Root)) {
			return p.Root
		}
	}
	if within(r.Dir, path) {
		return r.Dir
	}
	return filepath.Dir(path)
}

func hasManifest(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return project.IsManifest(filepath.Join(dir, entry.Name())) })
}

// planPapers makes a paper for each file that gets behavioural tests. It returns
// the jobs whose files must still be run.
func (r *run) planPapers(ctx context.Context, jobs []*job) ([]*job, error) {
	finder := behavior.NewFinder(ctx, r.readerOfPublicFiles(ctx, jobs))
	hasNames := slices.ContainsFunc(r.Targets, func(t Target) bool { return t.Symbol != "" })
	var remaining []*job
	for _, j := range jobs {
		p := &paper{job: &job{path: j.path}, source: j}
		isCode := project.LanguageOf(j.path) != ""
		if r.allowsBehavioral() && j.lines() == nil && (!r.Changed || r.changes.Touches(j.path)) {
			if err := r.findCapabilities(ctx, finder, p, hasNames && r.fromInput); err != nil && !isCode {
				return nil, fmt.Errorf("%s: %w", r.relative(j.path), err)
			}
		}
		if len(p.capabilities) > 0 {
			r.papers = append(r.papers, p)
		} else if !isCode && j.direct && !r.fromInput && !r.Changed {
			return nil, fmt.Errorf("%s is not TypeScript, JavaScript, Python or Go; if it is a prompt, ask for --kind behavioral", r.relative(j.path))
		}
		if r.fromInput && hasNames && !r.allows(Regression) {
			// The rest of a changed file is there for regression tests alone.
			j.wanted = slices.DeleteFunc(j.wanted, func(t Target) bool { return t.Symbol == "" })
		}
		// A prompt or a tool need not be a function.
		j.lenient = r.fromInput || len(p.capabilities) > 0
		j.observe = r.named(Behavioral) && slices.ContainsFunc(p.capabilities, func(c *behavior.Capability) bool { return c.Kind == behavior.Function })
		if isCode && len(j.wanted) > 0 && r.needsRunning(ctx, p) {
			remaining = append(remaining, j)
		}
	}
	return remaining, nil
}

// needsRunning reports whether anything is left to ask of a file besides its paper.
func (r *run) needsRunning(ctx context.Context, p *paper) bool {
	j := p.source
	if len(p.capabilities) == 0 || j.observe {
		return true
	}
	file, err := r.outline(ctx, j.path)
	if err != nil {
		return true
	}
	for _, t := range j.wanted {
		if t.Symbol != "" && file.Find(t.Symbol) == nil && !slices.ContainsFunc(p.capabilities, func(c *behavior.Capability) bool { return c.Is(t.Symbol) }) {
			j.lenient = r.fromInput
			return true
		}
	}
	runs := r.allows(Unit) || r.allows(Regression) || r.allows(Integration)
	return runs && (file.Broken || slices.ContainsFunc(file.API(), func(d *outline.Decl) bool { return j.asksFor(d.Symbol) }))
}

// findCapabilities fills in the tools and prompts that a job asks for and, if the
// kind was asked for by name, its functions: with onlyNamed, those that it names.
func (r *run) findCapabilities(ctx context.Context, finder behavior.Finder, p *paper, onlyNamed bool) error {
	j := p.source
	p.root = r.rootOf(j.path)
	found, err := finder.Find(p.root, j.path, r.named(Behavioral) && j.direct)
	if err != nil {
		return err
	}
	if owner, err := project.Locate(j.path, project.Options{}); err == nil && owner.IsTest(j.path) {
		return nil
	}
	p.capabilities = slices.DeleteFunc(found, func(c *behavior.Capability) bool {
		return !slices.ContainsFunc(j.wanted, func(t Target) bool { return t.Symbol == "" || c.Is(t.Symbol) })
	})
	if !r.named(Behavioral) || project.LanguageOf(j.path) == "" {
		return nil
	}
	file, err := r.outline(ctx, j.path)
	if err != nil {
		return err
	}
	for _, d := range file.Decls {
		asked := slices.ContainsFunc(j.wanted, func(t Target) bool { return t.Symbol == d.Symbol }) ||
			d.Public && d.IsCallable() && !d.Implicit && (j.names(d.Symbol) || j.wholeFile() && !onlyNamed)
		if asked && !slices.ContainsFunc(p.capabilities, func(c *behavior.Capability) bool { return c.Symbol == d.Symbol }) {
			if c := finder.Declared(j.path, d.Symbol); c != nil {
				p.capabilities = append(p.capabilities, c)
			}
		}
	}
	return nil
}

// observeCalls searches the targets only to see what they do.
func (f *fileRun) observeCalls(ctx context.Context) error {
	err := f.findCases(ctx)
	if err == nil {
		f.noteCalls()
	}
	return err
}

// maxObservedValue keeps a result that no reader would check out of a document.
const maxObservedValue = 200

// noteCalls keeps the calls that can be told in a line. It leaves out a function
// whose results changed unasked, since a change is not its own proof.
func (f *fileRun) noteCalls() {
	f.observed = map[string][]behavior.Call{}
	module := f.session.Module
	for _, report := range f.reports {
		symbol := report.Target.Symbol
		if slices.ContainsFunc(f.differences, func(d Difference) bool { return d.Symbol == symbol && !d.Accepted }) {
			continue
		}
		for _, c := range report.Cases {
			if !standsAlone(c) {
				continue
			}
			check := c.Checks[0]
			call, value := module.CallText(c.Plan), module.Literal(check.Want)
			switch {
			case len(call)+len(value) > 2*maxObservedValue:
			case check.Kind == plan.Throws:
				f.observed[symbol] = append(f.observed[symbol], behavior.Raised(call, value))
			case check.Kind == plan.Returns:
				f.observed[symbol] = append(f.observed[symbol], behavior.Returned(call, value))
			}
		}
	}
}

// writePapers writes this shard's behavioural tests, each file seeing those before it.
func (r *run) writePapers() {
	shelves := map[string]*behavior.Shelf{}
	overlay := r.Overlay
	for _, p := range r.papers {
		if shelves[p.root] == nil {
			shelves[p.root] = behavior.NewShelf(p.root)
		}
		// A paper goes with its source's job, whose calls it quotes; the rest go to the first shard.
		if !slices.Contains(r.jobs, p.source) && (p.source.located || r.Shard > 1) {
			continue
		}
		p.err = r.writePaper(p, shelves[p.root], Request{Overlay: overlay}.read)
		overlay, r.jobs = p.withOwnFiles(r, overlay), append(r.jobs, p.job)
	}
	slices.SortStableFunc(r.jobs, func(a, b *job) int { return strings.Compare(a.path, b.path) })
}

func (r *run) writePaper(p *paper, shelf *behavior.Shelf, read func(string) ([]byte, error)) error {
	path, modelPath := shelf.Place(p.path)
	file, err := testfile.Load(path, read)
	if err != nil {
		return err
	}
	model, _ := testfile.Load(modelPath, read) // Without one, the default style serves.
	for _, c := range p.capabilities {
		c.Calls = p.source.observed[c.Symbol]
	}
	source, _ := filepath.Rel(p.root, p.path)
	text, counts := behavior.Addition{
		Source: filepath.ToSlash(source), Capabilities: p.capabilities, Description: r.Description, Text: file.Text, Model: model.Text,
	}.Write()
	for i, c := range p.capabilities {
		result := TargetResult{File: r.relative(p.path), Symbol: c.Name, Tests: counts[i].Added, Behavioral: true}
		if counts[i].Total == 0 {
			result.Skipped = new("nothing says what it should do; give it a doc comment, or pass --description")
		}
		p.targets = append(p.targets, result)
	}
	if content, whole := file.Encode(text); whole && text != file.Text {
		p.files = []TestFile{{Path: r.relative(path), Content: string(content), Type: Behavioral, Previous: file.Original}}
	}
	return nil
}

// standsAlone reports whether a case can be told by its call and its result: it needs no mock or folder.
func standsAlone(c *search.Case) bool {
	plain := len(c.Plan.Mocks) == 0 && c.Checks[0].Step == c.Plan.Focus
	c.Plan.Walk(func(v plan.Value) { plain = plain && v.Kind != plan.Func && v.Kind != plan.Stub && v.Kind != plan.Path })
	c.Checks[0].Want.Walk(func(v plan.Value) { plain = plain && v.Kind != plan.Opaque })
	return plain
}

func (r *run) hasPaper(j *job, symbol string) bool {
	return slices.ContainsFunc(r.papers, func(p *paper) bool {
		return p.source == j && slices.ContainsFunc(p.capabilities, func(c *behavior.Capability) bool { return c.Is(symbol) })
	})
}
