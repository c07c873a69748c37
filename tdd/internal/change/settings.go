package change

import (
	"cmp"
	"path/filepath"

	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// settings are those of a folder, on both sides of the change.
type settings struct {
	before, now *config.Config
	// projects locates files under the settings that are in force.
	projects *project.Cache
	err      error
}

func (s *Set) settingsAt(dir string) *settings {
	if known := s.settings[dir]; known != nil {
		return known
	}
	above := &settings{before: config.Default(""), now: config.Default("")}
	if len(dir) > len(s.Repo.Root) {
		above = s.settingsAt(filepath.Dir(dir))
	}
	path := filepath.Join(dir, config.FileName)
	now, _ := s.View.Read(path)
	before := now
	if f := s.From(path); f != nil {
		before = f.Before
	} else if s.At(path) != nil {
		before = nil
	}
	if now == nil && before == nil && above.projects != nil {
		s.settings[dir] = above
		return above
	}
	own := *above
	errBefore := parseInto(&own.before, path, before)
	var errNow error
	if s.newSettings {
		errNow = parseInto(&own.now, path, now)
	}
	// A mistake in the base's file must not stop the change that mends it.
	if own.err = cmp.Or(above.err, errNow); string(before) == string(now) {
		own.err = cmp.Or(own.err, errBefore)
	}
	own.projects = &project.Cache{Options: project.Options{Config: inForce(own.before, own.now)}}
	s.settings[dir] = &own
	return &own
}

// parseInto leaves the settings as they are if the file is missing or has a mistake.
func parseInto(into **config.Config, path string, text []byte) error {
	if text == nil {
		return nil
	}
	parsed, err := config.Parse(path, text)
	if err == nil {
		*into = parsed
	}
	return err
}

// inForce is the base's settings. The change may only fill in how to run the
// tests, since a run that leaves tests out is caught by comparing it with the base's.
func inForce(before, now *config.Config) *config.Config {
	merged := *before
	if before.Path == "" {
		merged.Path, merged.Dir, merged.Gate.Timeout = now.Path, now.Dir, now.Gate.Timeout
	}
	if merged.Dir == now.Dir {
		merged.Runtime, merged.Framework = cmp.Or(before.Runtime, now.Runtime), cmp.Or(before.Framework, now.Framework)
		merged.Test.Command = cmp.Or(before.Test.Command, now.Test.Command)
	}
	return &merged
}

// Bar returns the share of a file's changed lines that tests must run, and
// whether it is on a critical path. A change can raise its bar, but not lower it.
func (s *Set) Bar(path string) (share float64, critical bool) {
	at := s.settingsAt(filepath.Dir(path))
	share = at.before.Gate.Coverage
	if at.now.Path != "" {
		share = max(share, at.now.Gate.Coverage)
	}
	return share, at.before.IsCritical(path) || at.now.IsCritical(path)
}

// MutationBar returns the share of the mutants on a file's changed lines that tests must kill. A change can only raise it.
func (s *Set) MutationBar(path string) float64 {
	at := s.settingsAt(filepath.Dir(path))
	return max(at.before.Gate.Mutation, at.now.Gate.Mutation)
}
