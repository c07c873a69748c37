package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// TestKind is the kind of test file that TestPath names.
type TestKind int

// The kinds.
const (
	Unit TestKind = iota
	Integration
)

// TestPath returns the file for a source's tests: the one it has, or else a new
// one that follows the project's habits and that its test command collects. If no
// such path can be found it returns the conventional one, which Collects rejects.
func (p *Project) TestPath(source string, kind TestKind) string {
	if p.Language == Go {
		return p.goTestPath(source, kind)
	}
	rel, _ := relative(p.Root, source)
	l := p.readLayout(rel)
	home, _ := relative(p.Root, p.home)
	for _, t := range l.tests {
		if t.subject == rel && t.integration == (kind == Integration) && (home == "." || strings.HasPrefix(t.path, home+"/") || len(l.namesakes[stemKey(t.stem)]) == 1) {
			return manifest.Path(p.Root, t.path)
		}
	}

	neighbours := l.neighbours(rel, false)
	folders := p.testFolders(l, rel, home, kind)
	first := ""
	for _, dir := range folders {
		for _, stem := range stemsFor(rel, l.spell(rel, neighbours)) {
			if kind == Integration {
				stem += map[Language]string{Python: "_", JavaScript: "."}[p.Language] + "integration"
			}
			for _, name := range p.testNames(stem, path.Ext(rel), neighbours) {
				candidate := manifest.Path(p.Root, path.Join(dir, name))
				if candidate == source || !p.Collects(candidate) || !p.IsTest(candidate) {
					first = cmp.Or(first, candidate)
					continue
				}
				if p.isFree(l, candidate, rel) {
					return candidate
				}
				break // The name is another source's: try a longer stem.
			}
		}
	}
	// A command that lists its test files one by one collects no new one.
	for _, t := range l.tests {
		if slices.ContainsFunc(p.collection, func(s *selector) bool { return slices.Contains(s.include, t.path) }) {
			return manifest.Path(p.Root, t.path)
		}
	}
	return cmp.Or(first, manifest.Path(p.Root, path.Join(folders[0], p.testNames(stemOf(rel), path.Ext(rel), neighbours)[0])))
}

// isFree reports whether a path can hold the tests of source.
func (p *Project) isFree(l layout, candidate, source string) bool {
	rel, _ := relative(p.Root, candidate)
	// pytest imports a test outside any package by its bare name, which must be unique.
	bare := p.Language == Python && !isPackage(filepath.Dir(candidate)) && resolve.New().ImportMode(p.Root) != "importlib"
	for _, t := range l.tests {
		if t.path == rel {
			return t.subject == "" || t.subject == source
		}
	}
	return !slices.ContainsFunc(l.tests, func(t testFile) bool {
		return bare && path.Base(t.path) == path.Base(rel) && !isPackage(manifest.Path(p.Root, t.dir))
	}) && (!bare && path.Dir(rel) == path.Dir(source) || !l.yieldsName(rel, source, bare))
}

// yieldsName reports whether source must leave its plain name to a namesake that
// has no test yet, so that the answer does not depend on which is asked for first.
func (l layout) yieldsName(candidate, source string, anywhere bool) bool {
	key := stemKey(stemOf(source))
	parts := testNameParts.FindStringSubmatch(path.Base(candidate))
	own := plainFolders(path.Dir(source))
	mirrored := len(own) > 0 && commonSuffix(own, plainFolders(path.Dir(candidate))) > 0
	if parts == nil || stemKey(parts[2]) != key || mirrored && !anywhere {
		return false
	}
	return slices.ContainsFunc(l.namesakes[key], func(other string) bool {
		return cmp.Or(len(segments(other))-len(segments(source)), strings.Compare(other, source)) < 0
	})
}

// stemsFor lists the source's own stem, then ones that add its folders.
func stemsFor(source, stem string) []string {
	separator := "-"
	if path.Ext(source) == ".py" {
		separator = "_"
	}
	stems := []string{stem}
	for _, folder := range slices.Backward(segments(path.Dir(strings.TrimSuffix(source, "/__init__.py")))) {
		stem = strings.NewReplacer("-", separator, ".", separator).Replace(folder) + separator + stem
		stems = append(stems, stem)
	}
	return append(stems, stems[0]+separator+"unit")
}

// testFolders lists the folders to try, best first.
func (p *Project) testFolders(l layout, source, home string, kind TestKind) []string {
	dir := path.Dir(source)
	// inner is the source's folder within its source tree.
	inner := segments(dir)[commonPrefix(segments(home), segments(dir)):]
	if len(inner) > 0 && resolve.IsSourceFolder(inner[0]) {
		inner = inner[1:]
	}
	if p.Language == Python {
		inner = nil
	}
	var folders []string
	tree := func(base string) { folders = append(folders, path.Join(base, path.Join(inner...)), base) }
	switch location := p.Config.Test.Location; location {
	case "":
	case config.Beside:
		return []string{dir}
	default:
		tree(path.Join(home, location))
		return folders
	}

	inPackage := func(folder string) bool { return home == "." || strings.HasPrefix(folder+"/", home+"/") }
	if kind == Integration {
		folders = byVotes(l.neighbours(source, true), func(t testFile) string { return t.dir })
		folders = slices.DeleteFunc(folders, func(folder string) bool { return !integrationDir.MatchString(folder) })
	}
	folders = append(folders, byVotes(l.neighbours(source, false), func(t testFile) string { return l.folderLike(t, source) })...)
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !inPackage(folder) })
	importable := true
	if p.Language == Python {
		var root string
		// `python -m pytest` can always import from the root, but not from src.
		if root, importable = p.importsAnywhere(manifest.Path(p.Root, source)); !importable && root != p.Root {
			folders = append(folders, dir)
		}
	}
	if existing := firstPresent(p.home, "tests/unit", "test/unit", "tests", "test", "__tests__"); existing != "" && disk.IsFolder(manifest.Path(p.home, existing)) {
		tree(path.Join(home, existing))
	}
	switch {
	case p.Language == Python && importable:
		tree("tests")
	case p.Framework == Mocha || p.Framework == Node:
		tree(path.Join(home, "test"))
	}
	folders = append(folders, dir, path.Join(dir, "__tests__"))
	for _, s := range p.collection {
		for _, glob := range s.include {
			if strings.Contains(glob, "**") {
				tree(path.Dir(globExample(glob, "x")))
			}
			folders = append(folders, path.Dir(globExample(glob, "x")))
		}
		for _, folder := range slices.Concat(s.folders, s.filters) {
			tree(path.Clean(folder))
			tree(path.Join(folder, "__tests__"))
		}
	}
	for _, name := range []string{"test", "tests", "__tests__", "spec", "test/unit", "tests/unit"} {
		tree(path.Join(home, name))
	}
	return folders
}

// importsAnywhere returns a source's import root, and whether a plain `pytest` can
// import from there in a test in any folder. If not, a test beside the source
// works, as pytest puts that folder on the path.
func (p *Project) importsAnywhere(source string) (root string, ok bool) {
	root, _ = p.ModuleName(source)
	onPath := slices.Contains(resolve.New().PytestPath(p.Root), root)
	return root, onPath || root != resolve.New().PackageParent(filepath.Dir(source)) || disk.IsFile(filepath.Join(root, "conftest.py")) || p.HasPackage(p.distributionName())
}

// testNames lists the file names to try, best first.
func (p *Project) testNames(stem, ext string, neighbours []testFile) []string {
	forms := byVotes(neighbours, func(t testFile) string { return t.prefix + "*" + t.suffix })
	extensions := []string{ext}
	if p.Language == Python {
		forms = append(forms, "test_*", "*_test")
	} else {
		forms = append(forms, "*.test", "*.spec", "*_test", "*-test")
		extensions = p.scriptExtensions(ext, neighbours)
	}
	var names []string
	for _, ext := range extensions {
		for _, form := range forms {
			names = append(names, strings.Replace(form, "*", stem, 1)+ext)
		}
	}
	globs := p.Config.Test.Patterns
	for _, s := range p.collection {
		globs = slices.Concat(globs, s.include)
	}
	for _, glob := range globs {
		if name := path.Base(globExample(glob, stem)); strings.Contains(path.Base(glob), "*") && LanguageOf(name) == p.Language {
			names = append(names, strings.TrimSuffix(name, path.Ext(name))+extensions[0], name)
		}
	}
	return names
}

func (p *Project) scriptExtensions(ext string, neighbours []testFile) []string {
	typed := func(ext string) bool { return strings.Contains(ext, "t") }
	if p.Framework == Vitest {
		// vitest cannot be loaded with require.
		ext = strings.Replace(ext, ".c", ".m", 1)
	}
	var extensions []string
	if strings.HasSuffix(ext, "x") {
		extensions = []string{ext}
	}
	habits := byVotes(neighbours, func(t testFile) string {
		// A test is in TSX either by habit or because its subject is.
		if strings.HasSuffix(t.subject, "x") {
			return strings.TrimSuffix(t.ext, "x")
		}
		return t.ext
	})
	if len(habits) > 0 && typed(habits[0]) == typed(ext) {
		extensions = append(extensions, habits[0])
	}
	return slices.Concat(extensions, []string{ext, strings.TrimSuffix(ext, "x")}, habits, []string{".js", ".ts", ".mjs", ".cjs"})
}
