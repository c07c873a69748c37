package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"assay/internal/engine/lexicon"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// lexicon returns the values that the project uses. It is read once for each project of a request.
func (t task) lexicon(ctx context.Context) plan.Lexicon {
	key := [2]string{t.project.Root, string(t.project.Language)}
	read, _ := t.links.lexicons.LoadOrStore(key, sync.OnceValue(func() *lexicon.Lexicon { return t.readLexicon(ctx) }))
	return read.(func() *lexicon.Lexicon)().For(filepath.ToSlash(t.path))
}

func (t task) readLexicon(ctx context.Context) *lexicon.Lexicon {
	paths := t.project.Files()
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var files []lexicon.File
	size, private := 0, t.private.secrets.Decoys()
	for _, path := range paths {
		if _, isPrivate := private[path]; isPrivate {
			continue
		}
		isTest := t.project.IsTest(path)
		text := t.settledText(ctx, path, isTest)
		if size += len(text); size > limits.LexiconBytes {
			break
		}
		files = append(files, lexicon.File{Path: filepath.ToSlash(path), Text: string(text), IsTest: isTest})
	}
	comment := "//"
	if t.project.Language == project.Python {
		comment = "#"
	}
	view := manifest.View(t.req.Overlay)
	pack, _ := view.Package(t.project.Root) // One that cannot be read has been reported, and gives no version.
	settings := view.Settings(filepath.Join(t.project.Root, "pyproject.toml"))
	return lexicon.Read(files, comment, pack.Version, settings.Get("project.version"), settings.Get("tool.poetry.version"))
}

// settledText returns a test as it was last committed, so that the tests of one run do not change
// the choices of the next. A file that cannot be read only suggests no values.
func (t task) settledText(ctx context.Context, path string, isTest bool) (text []byte) {
	set := t.change.set
	switch {
	case isTest && set == nil:
	case isTest && set.Touches(path):
		text, _ = set.Before(ctx, path)
	default:
		text, _ = t.req.read(path)
	}
	return text
}
