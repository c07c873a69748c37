package runtime

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/mirror"
)

// AddFiles tells a worker which files it must not read from disk: those that the
// overlay replaces, whose text goes to scratch space, and those that git ignores.
func (c *Config) AddFiles(src lang.Source) error {
	c.Overlay, c.Withheld = map[string]string{}, src.Withheld
	c.Caches = src.Caches
	for i, path := range slices.Sorted(maps.Keys(src.Overlay)) {
		// The name stays, since a library may choose a parser by it.
		c.Overlay[path] = filepath.Join(src.Scratch, fmt.Sprintf("overlay-%d-%s", i, filepath.Base(path)))
		if err := os.WriteFile(c.Overlay[path], src.Overlay[path], 0o600); err != nil {
			return err
		}
	}
	// Outside a repository the list stays null, and the worker goes by a file's name.
	if src.Repository.Root != "" {
		c.Ignored = append([]string{}, src.Repository.IgnoredFiles...)
	}
	return nil
}

// MoveTo makes a Config describe a copy of the project, which has the overlay's text already.
func (c *Config) MoveTo(copied *mirror.Mirror) {
	c.File, c.Root, c.Workspace = copied.Path(c.File), copied.Path(c.Root), copied.Root()
	for _, paths := range []*[]string{&c.Ignored, &c.Withheld, &c.Caches} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = copied.Path(path)
		}
	}
	c.Replaced = []string{}
	for path := range c.Overlay {
		c.Replaced = append(c.Replaced, copied.Path(path))
	}
}

// Write puts the Config, and each script under its name, in the Config's scratch folder.
func (c *Config) Write(scripts map[string]func() (string, error)) error {
	for name, script := range scripts {
		text, err := script()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(c.Scratch, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	settings, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.Scratch, ConfigName), settings, 0o600)
}

// ConfigName is that of the Config's file.
const ConfigName = "config.json"
