package change

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// Project is a project in the repository.
type Project struct {
	*project.Project
	// Code lists all its files in its language, Tests those that are test code now, and Sources the rest.
	Code, Tests, Sources []string
	// Touched says that its own source or tests changed.
	Touched bool
	// HasSuite says that it has test files, or had them at the base.
	HasSuite bool
}

// Holds reports whether a path is in the project's folder.
func (p *Project) Holds(path string) bool { return project.Within(p.Root, path) }

// Embeds reports whether a source file has tests inside it that the project runs.
func (p *Project) Embeds(path string, text []byte) bool {
	return tests.MayEmbed(text) && p.CollectsEmbedded(path)
}

// projectOf returns nil for a Go file in no module.
func (s *Set) projectOf(path string) (*Project, error) {
	at := s.settingsAt(filepath.Dir(path))
	if at.err != nil {
		return nil, at.err
	}
	located, err := at.projects.Locate(path)
	if err != nil {
		if project.LanguageOf(path) == project.Go {
			err = nil
		}
		return nil, err
	}
	for _, p := range s.all {
		if p.Root == located.Root && p.Language == located.Language {
			return p, nil
		}
	}
	s.all = append(s.all, &Project{Project: located})
	return s.all[len(s.all)-1], nil
}

func (s *Set) findProjects() error {
	files, _, err := project.CodeFiles(s.Repo.Root)
	for _, file := range files {
		if text, isViewed := s.View[file]; isViewed && text == nil {
			continue
		}
		p, err := s.projectOf(file)
		// Any other fault stops the gate only if the change touches that project.
		if _, mistake := errors.AsType[*config.Error](err); mistake && len(s.all) == 0 {
			return err
		}
		if p == nil {
			continue
		}
		if p.Code = append(p.Code, file); p.IsTest(file) {
			p.Tests, p.HasSuite = append(p.Tests, file), p.HasSuite || isSuiteFile(p, file)
			continue
		}
		p.Sources = append(p.Sources, file)
		if !p.HasSuite && p.CollectsEmbedded(file) {
			text, _ := s.View.Read(file) // One that cannot be read has no tests.
			p.HasSuite = tests.MayEmbed(text)
		}
	}
	return err
}

func isSuiteFile(p *Project, path string) bool {
	isSupport := tests.IsConftest(path) || filepath.Base(path) == "__init__.py" || p.IsSetUp(path) || p.IsHelper(path)
	return p.Collects(path) || !isSupport
}

func (s *Set) chooseProjects() {
	chosen := map[*Project]bool{}
	for _, f := range s.Files {
		if p := f.Project; p != nil {
			p.Touched, chosen[p] = true, true
			p.HasSuite = p.HasSuite || f.EditsTests
			if f.Role == Test {
				p.HasSuite = p.HasSuite || isSuiteFile(p, f.Name())
				if f.Path != "" && !slices.Contains(p.Tests, f.Path) {
					p.Tests = append(p.Tests, f.Path)
				}
			}
			continue
		}
		// Any other file belongs to the nearest projects around it, and settings
		// reach the projects beneath them too.
		nearest, reachesDown := 0, f.Role == Config || lockName.MatchString(filepath.Base(f.Name()))
		for _, p := range s.all {
			if p.Holds(f.Name()) {
				nearest = max(nearest, len(p.Root))
			}
		}
		for _, p := range s.all {
			if p.Holds(f.Name()) && len(p.Root) == nearest || reachesDown && project.Within(filepath.Dir(f.Name()), p.Root) {
				chosen[p] = true
			}
		}
	}
	s.addDependents(chosen)
	s.Projects = slices.DeleteFunc(slices.Clone(s.all), func(p *Project) bool { return !chosen[p] })
	if !slices.ContainsFunc(s.Projects, func(p *Project) bool { return p.HasSuite }) {
		// Nothing narrower can show that the repository is green.
		s.Projects = slices.DeleteFunc(slices.Clone(s.all), func(p *Project) bool { return !chosen[p] && !p.HasSuite })
	}
	s.Projects = slices.DeleteFunc(s.Projects, func(p *Project) bool {
		_, err := os.Stat(p.Root)
		return err != nil
	})
}

// Near lists the changed files with one of the roles that can bear on how a
// project's tests run: those in its folder, or in a folder above it.
func (s *Set) Near(p *Project, roles ...Role) []*File {
	return slices.DeleteFunc(s.With(roles...), func(f *File) bool { return !p.Holds(f.Name()) && !project.Within(filepath.Dir(f.Name()), p.Root) })
}
