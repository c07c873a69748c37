// Package doctor explains what assay detects in a folder, why, and how to mend
// what is missing. It runs none of the user's code itself.
package doctor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/confine"
	"assay/internal/english"
	"assay/internal/workspace/project"
)

// Status grades a check.
type Status string

// The statuses. With a Warning assay works, but some feature does not.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Missing Status = "missing"
)

// Check is one thing that was detected or not found.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Value  string `json:"value"`
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

// Project is the diagnosis of one project.
type Project struct {
	Root      string            `json:"root"`
	Language  project.Language  `json:"language"`
	Framework project.Framework `json:"framework"`
	Checks    []Check           `json:"checks"`
}

// Report is the whole diagnosis.
type Report struct {
	// OK is false if any check is Missing.
	OK          bool      `json:"ok"`
	Projects    []Project `json:"projects"`
	Confinement Check     `json:"confinement"`
}

// Loader loads a source file as the generator does, and counts the functions that it finds.
type Loader func(path string) (functions int, err error)

// Examine diagnoses the project of a file, or every project in a folder. Paths
// in the report start from workDir. If load is set, it is tried on one source of each project.
func Examine(path, workDir string, opts project.Options, support confine.Support, load Loader) (*Report, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot examine %s: %w", path, errors.Unwrap(err))
	}
	path = project.RealPath(path)
	var projects []*project.Project
	sources := []string{path}
	if info.IsDir() {
		if projects, err = project.Discover(path, opts); err != nil {
			return nil, err
		}
		if sources, err = project.SourceFiles(path); err != nil {
			return nil, err
		}
	}
	if len(projects) == 0 {
		p, err := project.Locate(path, opts)
		if err != nil {
			return nil, err
		}
		projects = append(projects, p)
	}

	report := &Report{Confinement: confinement(support), OK: support.Available}
	e := examiner{workDir: project.RealPath(workDir), load: load}
	cache := project.Cache{Options: opts}
	for _, p := range projects {
		own := slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
			owner, err := cache.Locate(source)
			return err != nil || owner.Root != p.Root || owner.Language != p.Language || p.IsTest(source) || filepath.Base(source) == "__init__.py"
		})
		checks := e.checks(p, typical(own))
		report.Projects = append(report.Projects, Project{e.show(p.Root), p.Language, p.Framework, checks})
		report.OK = report.OK && !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Missing })
	}
	return report, nil
}

// typical returns the first source of the folder that has most, or "" for none.
func typical(sources []string) string {
	count := map[string]int{}
	for _, source := range sources {
		count[filepath.Dir(source)]++
	}
	best := ""
	for _, source := range sources {
		if best == "" || count[filepath.Dir(source)] > count[filepath.Dir(best)] {
			best = source
		}
	}
	return best
}

func confinement(support confine.Support) Check {
	if support.Available {
		return Check{Name: "confinement", Status: OK, Value: support.Mechanism, Reason: support.Detail}
	}
	return Check{Name: "confinement", Status: Missing, Value: "none", Remedy: support.Detail}
}

type examiner struct {
	workDir string
	load    Loader
}

// show makes a path relative, unless it is far from the working folder.
func (e examiner) show(path string) string {
	rel, err := filepath.Rel(e.workDir, path)
	if err != nil || len(rel) > len(path) {
		rel = path
	}
	return filepath.ToSlash(rel)
}

// checks shows where tests go by the example of one source, if there is one.
func (e examiner) checks(p *project.Project, sample string) []Check {
	unresolved := p.Resolve()
	detected := func(topic project.Topic, value string) Check {
		check := Check{Name: string(topic), Status: OK, Value: value, Reason: p.Reasons[topic]}
		if missing, ok := errors.AsType[*project.MissingError](unresolved); ok && missing.Topic == topic {
			check.Status, check.Reason, check.Remedy = Missing, missing.Cause, missing.Remedy
		}
		return check
	}
	runtime := "none"
	if p.Runtime != "" {
		runtime = e.show(p.Runtime)
	}
	checks := []Check{detected(project.TopicRoot, e.show(p.Root))}
	if p.Workspace != p.Root {
		checks = append(checks, Check{Name: "workspace", Status: OK, Value: e.show(p.Workspace)})
	}
	if p.Config.Path != "" {
		checks = append(checks, Check{Name: "settings", Status: OK, Value: e.show(p.Config.Path)})
	}
	checks = append(checks, detected(project.TopicRuntime, runtime), detected(project.TopicFramework, string(p.Framework)))
	if p.Runtime != "" {
		checks = append(checks, coverage(p))
	}
	if sample == "" {
		return checks
	}
	if p.Language == project.Python {
		root, name := p.ModuleName(sample)
		checks = append(checks, Check{Name: "imports", Status: OK, Value: e.show(root), Reason: e.show(sample) + " is imported as " + name})
	}
	checks = append(checks, e.placement(p, sample))
	if e.load != nil && unresolved == nil {
		checks = append(checks, e.loading(sample))
	}
	return checks
}

func (e examiner) loading(sample string) Check {
	functions, err := e.load(sample)
	if err != nil {
		return Check{Name: "loading", Status: Missing, Value: e.show(sample), Reason: err.Error()}
	}
	return Check{Name: "loading", Status: OK, Value: e.show(sample), Reason: "it loads, and has " + english.Count(functions, "function")}
}

func coverage(p *project.Project) Check {
	tool, err := p.CoverageTool()
	if missing, ok := errors.AsType[*project.MissingError](err); ok {
		return Check{Name: "coverage", Status: Warning, Value: "none", Reason: missing.Cause, Remedy: missing.Remedy}
	}
	return Check{Name: "coverage", Status: OK, Value: tool}
}

func (e examiner) placement(p *project.Project, sample string) Check {
	path := p.TestPath(sample, project.Unit)
	check := Check{Name: "tests", Status: OK, Value: e.show(path), Reason: "the tests of " + e.show(sample) + " go there"}
	if !p.Collects(path) {
		check.Status, check.Reason = Warning, check.Reason+", but the test command would not collect them"
		check.Remedy = "add the path to the test command's patterns, or set test.location in assay.toml"
	}
	return check
}
