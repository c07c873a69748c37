package change

import (
	"maps"
	"path/filepath"
	"slices"

	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// BaseView shows the files as they were at the base.
func (s *Set) BaseView() manifest.View {
	view := manifest.View{}
	maps.Copy(view, s.View)
	for _, f := range s.Files {
		if f.Path != "" {
			view[f.Path] = nil
		}
	}
	// One file may have moved to where another was.
	for _, f := range s.Files {
		if f.OldPath != "" {
			view[f.OldPath] = f.Before
		}
	}
	return view
}

// addDependents adds every project that imports a chosen one, directly or not.
// It errs towards finding an import, which only costs a run.
func (s *Set) addDependents(chosen map[*Project]bool) {
	// An import of what the change took away resolves only at the base.
	resolvers := []*resolve.Resolver{resolve.New(), resolve.Over(s.BaseView())}
	names, imported := s.importable(resolvers[0]), map[*Project]map[string]bool{}
	queue := slices.DeleteFunc(slices.Clone(s.all), func(p *Project) bool { return !chosen[p] })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range s.all {
			if chosen[user] || user.Language != queue[0].Language {
				continue
			}
			if imported[user] == nil {
				imported[user] = importedBy(user, resolvers, names)
			}
			if uses(user, queue[0], imported[user]) {
				chosen[user], queue = true, append(queue, user)
			}
		}
	}
}

// importable holds the sources on both sides of the change, and the packages of the changed ones.
func (s *Set) importable(resolver *resolve.Resolver) resolve.Names {
	names := resolve.Names{}
	addPackage := func(path string) {
		if dir := resolver.Package(path).Dir; dir != "" {
			names.Add(filepath.Join(dir, "package.json"))
		}
	}
	for _, p := range s.all {
		addPackage(filepath.Join(p.Root, "package.json"))
		for _, file := range p.Sources {
			names.Add(file)
		}
	}
	for _, f := range s.With(Source) {
		addPackage(f.Name())
		if f.OldPath != "" && f.OldPath != f.Path {
			names.Add(f.OldPath)
		}
	}
	return names
}

// importedBy returns the files and folders that a project's imports may lead to.
func importedBy(p *Project, resolvers []*resolve.Resolver, names resolve.Names) map[string]bool {
	targets := map[string]bool{}
	for _, file := range p.Code {
		text, _ := manifest.View{}.Text(file)
		for _, resolver := range resolvers {
			for _, target := range resolver.Imports(file, text, names) {
				targets[target] = true
			}
		}
	}
	return targets
}

func uses(user, used *Project, targets map[string]bool) bool {
	for target := range targets {
		// When one folder holds the other, a file belongs to the inner one.
		if used.Holds(target) && (!user.Holds(target) || user.Holds(used.Root)) {
			return true
		}
	}
	return false
}
