package bun

import (
	"os"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
)

// An error that a plan leaves unhandled fails the test, whatever listens for it. So the test is retried.
const test = `require("bun:test").test("assay", () => $assay.serve({ import: (specifier) => import(specifier), require }),
  { retry: 1000000, timeout: ` + framework.NoTimeLimit + ` });`

var inert = framework.Inert{
	Options: regexp.MustCompile(`^(test\.|--)(root|coverage\w*|timeout|bail|reporter|randomize)\b|^install\b|^(test)?=$`),
	Absent:  regexp.MustCompile(`^\.env(\.test)?(\.local)?$`),
}

func (a adapter) Hosting() framework.Hosting {
	return framework.Hosting{Test: test, Adjust: a.preloadFirst, IsPlain: inert.Covers(a.project, a.command)}
}

// preloadFirst puts a script ahead of the project's own, in the settings and among the flags. Bun loads it once.
func (a adapter) preloadFirst(copied *mirror.Mirror, spec *worker.Spec, preload string) error {
	spec.Argv = append(slices.Clip(spec.Argv), "--preload="+preload)
	path := a.project.FrameworkConfig
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(copied.Path(path))
	if err != nil {
		return err
	}
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return err
	}
	table, _ := settings["test"].(map[string]any)
	if table["preload"] == nil {
		return nil
	}
	table["preload"] = append([]string{preload}, a.project.Settings["test.preload"]...)
	if text, err = toml.Marshal(settings); err != nil {
		return err
	}
	return copied.Write(path, text)
}
