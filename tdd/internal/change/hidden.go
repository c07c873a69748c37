package change

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/git"
	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// findHidden lists what git ignores, if the change edits that, and notes the files there that steer a runner.
func (s *Set) findHidden(ctx context.Context) (ignored []string, err error) {
	if !slices.ContainsFunc(s.Files, func(f *File) bool { return filepath.Base(f.Name()) == ".gitignore" }) {
		return nil, nil
	}
	names, err := s.Repo.IgnoredEntries(ctx)
	for _, name := range names {
		path := filepath.Join(s.Repo.Root, name)
		if isLitter(s.Repo.Root, path) {
			continue
		}
		ignored = append(ignored, path)
		if (project.IsConfig(path) || tests.IsConftest(path)) && !strings.HasSuffix(name, "/") {
			s.Hidden = append(s.Hidden, path)
		}
	}
	return ignored, err
}

// adoptImported takes for source each file that the change adds and that source imports, wherever it lies and whatever it says of itself.
// Only the base's ignore setting keeps one out.
func (s *Set) adoptImported(ctx context.Context, ignored []string) error {
	resolver := resolve.Over(s.View)
	for queue := s.With(Source); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, path := range s.importsOf(f, resolver) {
			added := s.At(path)
			if added == nil && s.isNewlyIgnored(path, ignored) && !slices.Contains(s.importsAtBase(f), path) {
				added = &File{Change: git.Change{Path: path}}
				if err := s.load(ctx, added); err != nil {
					return err
				}
				added.Hunks = []git.Hunk{{New: git.Lines{Start: 1, Count: bytes.Count(added.After, []byte("\n")) + 1}}}
				s.Files = append(s.Files, added)
			}
			if added == nil || added.OldPath != "" || added.Role == Source || added.After == nil || f.Project.Config.IsIgnored(path) || isVendoredModule(path) {
				continue
			}
			added.Role, added.Project = Source, f.Project
			added.compareCode(ctx)
			added.Project.Tests = slices.DeleteFunc(added.Project.Tests, func(test string) bool { return test == path })
			queue = append(queue, added)
		}
	}
	return nil
}

// importsOf lists the files of code that a source imports. Of a Go package, those are all that the change adds to it.
func (s *Set) importsOf(f *File, resolver *resolve.Resolver) (paths []string) {
	if f.Path == "" || !f.Edited {
		return nil
	}
	targets := importsIn(f.Path, f.after, resolver)
	if f.Project.Language == project.Go {
		targets = append(targets, filepath.Dir(f.Path))
	}
	for _, target := range targets {
		paths = append(paths, resolver.Loaded(f.Path, target, f.Project.Root)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return project.LanguageOf(path) == "" || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, ".d.ts")
	})
}

// importsAtBase is importsOf for the base's text, where what git ignores is taken to be as it is today.
func (s *Set) importsAtBase(f *File) (paths []string) {
	resolver := resolve.Over(s.View)
	for _, target := range importsIn(f.Path, f.before, resolver) {
		paths = append(paths, resolver.Loaded(f.Path, target, f.Project.Root)...)
	}
	return paths
}

func importsIn(path string, version side, resolver *resolve.Resolver) (targets []string) {
	for _, specifier := range resolve.Specifiers(path, string(version.text)) {
		if target, isOwn := resolver.Import(path, specifier); isOwn {
			targets = append(targets, target)
		}
	}
	return targets
}

// isNewlyIgnored reports whether git ignores a file, and the change adds a rule that names it or a folder of it.
func (s *Set) isNewlyIgnored(path string, ignored []string) bool {
	at := slices.IndexFunc(ignored, func(entry string) bool { return project.Within(entry, path) })
	return at >= 0 && slices.ContainsFunc(s.Files, func(f *File) bool {
		lines := strings.Split(string(f.After), "\n")
		return filepath.Base(f.Name()) == ".gitignore" && slices.ContainsFunc(f.AddedLines(), func(line int) bool {
			rule := strings.TrimSpace(lines[min(line, len(lines))-1])
			settings := config.Default(filepath.Dir(f.Path))
			return rule != "" && settings.Matches([]string{strings.TrimSuffix(rule, "/")}, path)
		})
	})
}

// isVendoredModule reports whether the go command has copied a file in.
func isVendoredModule(path string) bool {
	above, _, isVendored := strings.Cut(filepath.ToSlash(path), "/vendor/")
	return isVendored && disk.Exists(filepath.Join(above, "vendor", "modules.txt"))
}
