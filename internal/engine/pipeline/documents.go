package pipeline

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/code/outline"
	"assay/internal/engine/behavior"
	"assay/internal/engine/changes"
	"assay/internal/engine/lang"
	"assay/internal/workspace/project"
)

// document is what one source file gets behavioural tests for. It is apart from the
// file's job, so that it gets written even if the file cannot be run.
type document struct {
	source, root string
	capabilities []*behavior.Capability
}

// planDocuments returns a document for each file that gets behavioural tests, and the
// selections whose code must still be run.
func planDocuments(
	ctx context.Context, req Request, changed *changes.Set, selections []selection, private *privateFinder,
) (documents []document, toRun []selection, err error) {
	finder := behavior.NewFinder(ctx, private.readerOfPublicFiles(ctx, req.Dir, selections), slices.Collect(maps.Keys(req.Overlay))...)
	for _, s := range selections {
		isCode := project.LanguageOf(s.path) != ""
		d := document{source: s.path}
		if req.allowsBehavioral() && s.wanted.lines() == nil && (!req.Changed || changed.Touches(s.path)) {
			d.root = rootOf(req.Dir, s.path)
			d.capabilities, err = s.capabilities(ctx, req, finder, d.root)
			// What is wrong with a file of code is said when it is run.
			if err != nil && !isCode {
				return nil, nil, fmt.Errorf("%s: %w", req.relative(s.path), err)
			}
		}
		if len(d.capabilities) > 0 {
			documents = append(documents, d)
		} else if !isCode && s.direct && !req.fromInput && !req.Changed {
			return nil, nil, fmt.Errorf("%s is not TypeScript, JavaScript, Python or Go; if it is a prompt, ask for --kind behavioral", req.relative(s.path))
		}
		if req.onlyNamed() && !req.allows(Regression) {
			// The rest of a changed file is there for regression tests alone.
			s.wanted = slices.DeleteFunc(slices.Clone(s.wanted), func(t Target) bool { return t.Symbol == "" })
		}
		if !isCode || len(s.wanted) == 0 {
			continue
		}
		// A prompt or a tool need not be a function.
		s.documented, s.lenient = d.capabilities, req.fromInput || len(d.capabilities) > 0
		needed, misnamed := s.needsRunning(ctx, req)
		if misnamed {
			s.lenient = req.fromInput
		}
		if needed {
			toRun = append(toRun, s)
		}
	}
	return documents, toRun, nil
}

// onlyNamed reports whether an agent names its new functions. It then wants tests for
// those, and not for all of their files.
func (req Request) onlyNamed() bool {
	return req.fromInput && slices.ContainsFunc(req.Targets, func(t Target) bool { return t.Symbol != "" })
}

// quotesCalls reports whether the file's behavioural tests need to see it run.
func (s selection) quotesCalls(req Request) bool {
	return req.names(Behavioral) && slices.ContainsFunc(s.documented, func(c *behavior.Capability) bool { return c.Kind == behavior.Function })
}

// needsRunning reports whether anything is left to ask of a file besides its document.
// misnamed says that it is a symbol which the file does not seem to have.
func (s selection) needsRunning(ctx context.Context, req Request) (needed, misnamed bool) {
	if len(s.documented) == 0 || s.quotesCalls(req) {
		return true, false
	}
	file, err := outlineOf(ctx, s.path, req.Overlay)
	if err != nil {
		return true, false
	}
	for _, t := range s.wanted {
		if t.Symbol != "" && file.Find(t.Symbol) == nil && !hasCapability(s.documented, t.Symbol) {
			return true, true
		}
	}
	if !req.allowsUnitFile() && !req.allows(Integration) {
		return false, false
	}
	return file.Broken || slices.ContainsFunc(file.API(), func(d *outline.Decl) bool { return s.wanted.includes(d.Symbol) }), false
}

func hasCapability(capabilities []*behavior.Capability, name string) bool {
	return slices.ContainsFunc(capabilities, func(c *behavior.Capability) bool { return c.Is(name) })
}

// capabilities returns the tools and prompts that a selection asks for and, if the
// kind was asked for by name, its functions.
func (s selection) capabilities(ctx context.Context, req Request, finder behavior.Finder, root string) ([]*behavior.Capability, error) {
	byName := req.names(Behavioral)
	found, err := finder.Find(root, s.path, byName && s.direct)
	if err != nil || isTest(s.path) {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(c *behavior.Capability) bool {
		return !slices.ContainsFunc(s.wanted, func(t Target) bool { return t.Symbol == "" || c.Is(t.Symbol) })
	})
	if !byName || project.LanguageOf(s.path) == "" {
		return found, nil
	}
	file, err := outlineOf(ctx, s.path, req.Overlay)
	if err != nil {
		return found, err
	}
	for _, d := range file.Decls {
		exact := slices.ContainsFunc(s.wanted, func(t Target) bool { return t.Symbol == d.Symbol })
		isAPI := d.Public && d.IsCallable() && !d.Implicit
		asked := exact || isAPI && (s.wanted.names(d.Symbol) || s.wanted.wholeFile() && !req.onlyNamed())
		if !asked || slices.ContainsFunc(found, func(c *behavior.Capability) bool { return c.Symbol == d.Symbol }) {
			continue
		}
		if c := finder.Declared(s.path, d.Symbol); c != nil {
			found = append(found, c)
		}
	}
	return found, nil
}

// Names lists the tools, prompts and declarations of a file, any of which a target may name.
func Names(ctx context.Context, root, path string, overlay lang.Overlay) (names []string, err error) {
	found, err := behavior.NewFinder(ctx, overlay.Read, slices.Collect(maps.Keys(overlay))...).Find(root, path, false)
	for _, c := range found {
		names = append(names, c.Name)
	}
	if err != nil || project.LanguageOf(path) == "" {
		return names, err
	}
	file, err := outlineOf(ctx, path, overlay)
	if err != nil {
		return nil, err
	}
	for _, d := range file.Decls {
		names = append(names, d.Symbol)
	}
	return names, nil
}

func outlineOf(ctx context.Context, path string, overlay lang.Overlay) (*outline.File, error) {
	text, err := overlay.Read(path)
	if err != nil {
		return nil, err
	}
	return outline.Parse(ctx, path, text, outline.Options{})
}

// Testable tells source and prompts from the tests, manifests and notes that change with them.
func Testable(root, path string) bool {
	if project.LanguageOf(path) != "" {
		return !isTest(path)
	}
	found, _ := behavior.NewFinder(context.Background(), os.ReadFile).Find(root, path, false)
	return len(found) > 0
}

func isTest(path string) bool {
	p, err := project.Locate(path, project.Options{})
	return err == nil && p.IsTest(path)
}

// promptsIn lists the documents under a folder that are prompts.
func promptsIn(root, dir string) []string {
	return behavior.FilesIn(dir, func(path string) bool { return behavior.MayBePrompt(root, path) && Testable(root, path) })
}

// rootOf returns the root of the project around a path, though it may have no framework.
func rootOf(dir, path string) string {
	for _, from := range []string{path, filepath.Dir(path)} {
		p, err := project.Locate(from, project.Options{})
		if err == nil && (project.Within(p.Root, dir) || p.Root != filepath.Dir(path) || hasManifest(p.Root)) {
			return p.Root
		}
	}
	if project.Within(dir, path) {
		return dir
	}
	return filepath.Dir(path)
}

func hasManifest(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return project.IsManifest(filepath.Join(dir, entry.Name())) })
}
