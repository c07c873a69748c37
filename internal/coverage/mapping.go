package coverage

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// mapper finds the file that each record is about.
type mapper struct {
	Options
	// bases are the folders that a relative name may start from, likeliest first.
	bases    []string
	resolver *resolve.Resolver
	// byName lists the files under Root. It is made when first needed.
	byName map[string][]string
}

var driveLetter = regexp.MustCompile(`^/?[A-Za-z]:/`)

func newMapper(report string, options Options) *mapper {
	dir := project.RealPath(filepath.Dir(report))
	m := &mapper{Options: options, resolver: resolve.New()}
	if m.Root == "" {
		m.Root = dir
	}
	m.Root = project.RealPath(m.Root)
	for ; strings.HasPrefix(dir, m.Root+string(filepath.Separator)); dir = filepath.Dir(dir) {
		m.bases = append(m.bases, dir)
	}
	m.bases = append(m.bases, m.Root)
	return m
}

func (m *mapper) place(p *parsed, report *Report) {
	records := map[string][]*File{}
	for _, r := range p.records {
		switch found := m.candidates(p, slashed(r.name)); len(found) {
		case 0:
			report.Unmapped = append(report.Unmapped, r.name)
		case 1:
			resolved := project.RealPath(found[0])
			records[resolved] = append(records[resolved], r.File)
		default:
			report.Ambiguous = append(report.Ambiguous, fmt.Sprintf(
				"%s: %s could be %s, so it was left out; have the runner write paths from the project's root",
				report.Path, r.name, strings.Join(found[:2], " or ")))
		}
	}
	for resolved, files := range records {
		report.Files[resolved] = Merge(files...)
	}
}

func slashed(name string) string {
	return path.Clean(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "file://"))
}

func isAbsolute(name string) bool { return path.IsAbs(name) || driveLetter.MatchString(name) }

func (m *mapper) candidates(p *parsed, name string) []string {
	if p.importPaths && !isAbsolute(name) {
		if found := m.goFile(name); found != "" {
			return []string{found}
		}
	}
	var found []string
	for _, source := range p.sources {
		if !isAbsolute(name) {
			found = append(found, m.exactly(path.Join(slashed(source), name))...)
		}
	}
	if slices.Sort(found); len(found) > 0 {
		return slices.Compact(found)
	}
	if found = m.exactly(name); len(found) > 0 || isAbsolute(name) {
		return found
	}
	// The name starts from a folder that the report does not give.
	for _, file := range m.named(path.Base(name)) {
		if strings.HasSuffix(filepath.ToSlash(file), "/"+name) {
			found = append(found, file)
		}
	}
	if len(found) == 0 && !strings.HasPrefix(name, "../") && strings.HasSuffix(filepath.ToSlash(m.Root), m.leadOf(name)) {
		return m.moved(name)
	}
	return found
}

// leadOf returns the part of name before the file under Root that it ends with.
func (m *mapper) leadOf(name string) string {
	for _, file := range m.moved(name) {
		return strings.TrimSuffix("/"+name, filepath.ToSlash(strings.TrimPrefix(file, m.Root)))
	}
	return ""
}

// exactly finds a name whose every segment is known.
func (m *mapper) exactly(name string) []string {
	if !isAbsolute(name) {
		for _, base := range m.bases {
			if file := filepath.Join(base, name); disk.IsFile(file) {
				return []string{file}
			}
		}
		return nil
	}
	file := filepath.FromSlash(name)
	if m.Rename != nil {
		file = m.Rename(file)
	}
	if filepath.IsAbs(file) && disk.IsFile(file) {
		return []string{file}
	}
	// A file that has gone from this very project must not pass for a namesake.
	if strings.HasPrefix(file, m.Root+string(filepath.Separator)) {
		return nil
	}
	return m.moved(name)
}

// moved maps a name from another machine: it must end with a file's whole path
// from Root, and the longest such path wins.
func (m *mapper) moved(name string) []string {
	for rest := name; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if file := filepath.Join(m.Root, rest); !path.IsAbs(rest) && disk.IsFile(file) {
			return []string{file}
		}
	}
	return nil
}

// goFile maps an import path through the go.mod that owns it.
func (m *mapper) goFile(name string) string {
	try := func(from string) string {
		dir, ok := m.resolver.Go(from, path.Dir(name))
		if file := filepath.Join(dir, path.Base(name)); ok && disk.IsFile(file) {
			return file
		}
		return ""
	}
	if file := try(filepath.Join(m.bases[0], "go.mod")); file != "" {
		return file
	}
	for _, manifest := range m.named("go.mod") {
		if file := try(manifest); file != "" {
			return file
		}
	}
	return ""
}

func (m *mapper) named(name string) []string {
	if m.byName == nil {
		m.byName = map[string][]string{}
		_ = filepath.WalkDir(m.Root, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || file == m.Root:
			case !entry.IsDir():
				m.byName[entry.Name()] = append(m.byName[entry.Name()], file)
			case entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "site-packages" || entry.Name() == "vendor":
				return filepath.SkipDir
			}
			return nil
		})
	}
	return m.byName[name]
}
