package change

import (
	"cmp"
	"os"
	"path/filepath"

	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// settings finds the assay.toml of a folder on both sides of the change.
type settings struct {
	set    *Set
	useNew bool
	folder map[string]*folderSettings
}

type folderSettings struct {
	before, now *config.Config
	// projects locates files under the settings that are in force.
	projects *project.Cache
	err      error
}

func newSettingsOf(s *Set, useNew bool) *settings {
	return &settings{set: s, useNew: useNew, folder: map[string]*folderSettings{}}
}

func (s *settings) at(dir string) *folderSettings {
	if known := s.folder[dir]; known != nil {
		return known
	}
	above := &folderSettings{before: config.Default(""), now: config.Default("")}
	if len(dir) > len(s.set.Repo.Root) {
		above = s.at(filepath.Dir(dir))
	}
	path := filepath.Join(dir, config.FileName)
	now, _ := os.ReadFile(path)
	before := now
	if f := s.set.From(path); f != nil {
		before = f.Before
	} else if s.set.At(path) != nil {
		before = nil
	}
	if now == nil && before == nil && above.projects != nil {
		s.folder[dir] = above
		return above
	}
	own := *above
	var errBefore, errNow error
	parse := func(text []byte, into **config.Config) error {
		parsed, err := config.Parse(path, text)
		if err == nil {
			*into = parsed
		}
		return err
	}
	if before != nil {
		errBefore = parse(before, &own.before)
	}
	if now != nil && s.useNew {
		errNow = parse(now, &own.now)
	}
	// A mistake in the base's file must not stop the change that mends it.
	if own.err = cmp.Or(above.err, errNow); string(before) == string(now) {
		own.err = cmp.Or(own.err, errBefore)
	}
	own.projects = &project.Cache{Options: project.Options{Config: inForce(own.before, own.now)}}
	s.folder[dir] = &own
	return &own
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
	at := s.settings.at(filepath.Dir(path))
	share = at.before.Gate.Coverage
	if at.now.Path != "" {
		share = max(share, at.now.Gate.Coverage)
	}
	return share, at.before.IsCritical(path) || at.now.IsCritical(path)
}
