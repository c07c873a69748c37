package compiler

import (
	"encoding/json"
	"os"
	"path/filepath"

	"assay/internal/engine/js/worker/script"
	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/workspace/resolve"
)

var checkingChild = script.Of(sources, "check.ts")

// Checker has the compiler judge files under the nearest config that includes them. It passes those that none does.
func Checker(src lang.Source) (lint.Checker, bool) {
	configs := resolve.Over(src.Overlay).TSConfigs(src.TestPath, src.Project.Workspace)
	command := func(job lint.Job) (lint.Command, error) {
		text, err := checkingChild()
		if err != nil {
			return lint.Command{}, err
		}
		var copies []string
		for _, config := range configs {
			copies = append(copies, job.Copy(config))
		}
		list, err := json.Marshal(copies)
		if err != nil {
			return lint.Command{}, err
		}
		file := filepath.Join(src.Scratch, "check.cjs")
		return lint.Command{Argv: []string{src.Project.Runtime, file, string(list)}}, os.WriteFile(file, []byte(text), 0o600)
	}
	read := lint.Lines(lint.Place + `(?P<rule>TS\d+) (?P<message>.*?)`)
	return lint.Checker{Name: "TypeScript", Dir: src.Project.Root, Command: command, Read: read}, len(configs) > 0 && IsInstalled(src.Project)
}
