package change

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// importPatterns err towards finding an import, which only costs a run.
var importPatterns = map[project.Language]*regexp.Regexp{
	project.JavaScript: regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']`),
	project.Python:     regexp.MustCompile(`(?m)^\s*(?:from\s+(\w+)|import\s+([\w., ]+))`),
	project.Go:         regexp.MustCompile(`(?m)^\s*(?:import\s*\(?\s*)?(?:[\w.]+\s+)?"([^"\s]+)"`),
}

var packageName = regexp.MustCompile(`"name"\s*:\s*"([^"]+)"`)

// imports is what a project's files import, and the files that those lead to.
type imports struct {
	names map[string]bool
	files []string
}

// addDependents adds every project that imports a chosen one, directly or not.
func (s *Set) addDependents(chosen map[*Project]bool) {
	resolver, known := resolve.New(), map[*Project]imports{}
	queue := slices.DeleteFunc(slices.Clone(s.all), func(p *Project) bool { return !chosen[p] })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range s.all {
			if chosen[user] || user.Language != queue[0].Language {
				continue
			}
			if _, ok := known[user]; !ok {
				known[user] = importsOf(user, resolver)
			}
			if s.uses(known[user], user, queue[0]) {
				chosen[user], queue = true, append(queue, user)
			}
		}
	}
}

func importsOf(p *Project, resolver *resolve.Resolver) imports {
	found := imports{names: map[string]bool{}}
	for _, file := range p.Code {
		text, _ := os.ReadFile(file)
		for _, match := range importPatterns[p.Language].FindAllStringSubmatch(string(text), -1) {
			for _, name := range strings.FieldsFunc(strings.Join(match[1:], " "), func(c rune) bool { return c == ',' || c == ' ' }) {
				if p.Language == project.Python {
					name, _, _ = strings.Cut(name, ".")
				}
				if found.names[name] = true; p.Language != project.JavaScript {
					continue
				}
				if target, ok := resolver.JavaScript(file, name); ok {
					found.files = append(found.files, target)
				} else if strings.HasPrefix(name, ".") {
					found.files = append(found.files, filepath.Join(filepath.Dir(file), name))
				}
			}
		}
	}
	return found
}

func (s *Set) uses(found imports, user, used *Project) bool {
	// When one folder holds the other, a file belongs to the inner one.
	if slices.ContainsFunc(found.files, func(file string) bool { return used.Holds(file) && (!user.Holds(file) || user.Holds(used.Root)) }) {
		return true
	}
	for _, offered := range s.namesOf(used) {
		for name := range found.names {
			if offered != "" && strings.HasPrefix(name+"/", offered+"/") {
				return true
			}
		}
	}
	return false
}

// namesOf lists the names by which a project is imported, or was at the base.
func (s *Set) namesOf(p *Project) (names []string) {
	switch p.Language {
	case project.Go:
		text, _ := os.ReadFile(filepath.Join(p.Root, "go.mod"))
		return []string{modfile.ModulePath(text)}
	case project.JavaScript:
		for _, dir := range s.packageFolders(p) {
			text, _ := os.ReadFile(filepath.Join(dir, "package.json"))
			if match := packageName.FindSubmatch(text); match != nil {
				names = append(names, string(match[1]))
			}
		}
		return names
	}
	files := slices.Clone(p.Code)
	for _, f := range s.With(Source) {
		if f.Project == p && f.OldPath != "" {
			files = append(files, f.OldPath)
		}
	}
	folders := map[string]bool{}
	for _, file := range files {
		if dir := filepath.Dir(file); !p.IsTest(file) && !folders[dir] {
			_, dotted := p.ModuleName(file)
			top, _, nested := strings.Cut(dotted, ".")
			names, folders[dir] = append(names, top), nested
		}
	}
	return names
}

// packageFolders is the root, and the folders between it and each changed source.
func (s *Set) packageFolders(p *Project) []string {
	folders := []string{p.Root}
	for _, f := range s.With(Source) {
		for dir := filepath.Dir(f.Name()); f.Project == p && p.Holds(dir) && !slices.Contains(folders, dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}
