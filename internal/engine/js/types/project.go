package types

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/relatives"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/trace"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// Consult lets the module draw on the whole project. If the file has types that only
// the compiler can work out, it starts that, and Describe waits for the answer.
// A test helper may use the framework's module and globals.
func (m *Module) Consult(ctx context.Context, src lang.Source, traits framework.Traits) {
	m.resolver.Relatives.Project = relatives.Project{
		Files:      sync.OnceValue(func() []relatives.Candidate { return candidates(src) }),
		IsHelper:   func(c relatives.Candidate) bool { return isHelper(src.Project, c) },
		TestModule: traits.Module, TestGlobals: framework.GlobalNames, Extender: traits.Extender,
	}
	if !source.IsTypeScript(m.File.Path) || !compiler.IsInstalled(src.Project) || src.IsForWitness {
		return
	}
	var inquiry compiler.Inquiry
	// A fault will come again, and be reported, when its function is described.
	_ = fault.Try(func() { inquiry = m.resolver.Survey() })
	if len(inquiry.Questions) == 0 {
		return
	}
	answers := make(chan *compiler.Answers, 1)
	m.answers = answers
	go func() {
		answered, err := compiler.Ask(ctx, src, inquiry)
		if err != nil {
			trace.Printf("the compiler gave no types for %s, so they are inferred from use: %v", src.Path, err)
		} else {
			trace.Printf("the compiler gave %d types for %s", len(answered.Shapes), src.Path)
		}
		answers <- answered
	}()
}

// Sentinels returns the names of the constants that a test asserts by identity.
func (m *Module) Sentinels() []string { return m.resolver.Sentinels() }

// candidates reads the project's code that a test may import, nearest first. It has nothing that git ignores.
func candidates(src lang.Source) (found []relatives.Candidate) {
	paths, _, _ := project.CodeFiles(src.Project.Root) // An unreadable project only has no relatives.
	distance := func(path string) int {
		relative, _ := filepath.Rel(filepath.Dir(src.Path), path) // Both are absolute.
		return strings.Count(relative, string(filepath.Separator))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		isCode := project.LanguageOf(path) == project.JavaScript && !syntax.IsComponent(path) && !strings.HasSuffix(path, ".d.ts")
		// A typed test could not import an untyped file, nor might an untyped one's runner load a typed one.
		return !isCode || source.IsTypeScript(path) != source.IsTypeScript(src.Path)
	})
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	size := 0
	for _, path := range paths {
		if size > limits.SearchedBytes {
			break
		}
		text, err := src.Read(path)
		if err == nil {
			found, size = append(found, relatives.Candidate{Path: path, Text: string(text)}), size+len(text)
		}
	}
	return found
}

func isHelper(p *project.Project, c relatives.Candidate) bool {
	text := []byte(c.Text)
	if p.IsOwnSource(c.Path, text) {
		return false
	}
	return !p.Config.IsIgnored(c.Path) && !project.IsGenerated(c.Path, text) && !p.IsMigration(c.Path, text)
}
