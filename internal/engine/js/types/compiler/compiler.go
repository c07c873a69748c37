// Package compiler asks the project's own TypeScript for the types at some places
// in the source. The compiler runs confined, and sees the files as a worker does.
package compiler

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/engine/js/worker/script"
	"assay/internal/engine/lang"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Limits that keep a library's whole type graph out of the answer.
const (
	maxDepth       = 8    // of objects and functions: no input is nested as deeply
	maxResultDepth = 2    // below the top of a result or a reply
	maxShapes      = 2000 // about a second's work
	maxOptions     = 64   // of one union, which is about as many as a search tries

	// FewMembers is the size up to which an object's optional members are given, used or not.
	FewMembers = 6
	// ManyMembers is the most required members that a test spells out to do without a cast.
	ManyMembers = 16
)

// Inquiry is all that is to be asked about one file.
type Inquiry struct {
	Questions []Question
	// Used are the names of the properties that the code uses. Large types have only those.
	Used []string
	// Builtins are the global types to report by name.
	Builtins []string
}

// IsInstalled reports whether a project has a compiler.
func IsInstalled(p *project.Project) bool { return p.PackageVersion("typescript") != "" }

// Ask runs the compiler once.
func Ask(ctx context.Context, src lang.Source, inquiry Inquiry) (*Answers, error) {
	text, err := child()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(src.Scratch, "types.cjs")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return nil, err
	}
	input, err := json.Marshal(newRequest(src, inquiry))
	if err != nil {
		return nil, err
	}
	output, err := src.Tool(ctx, src.Project.Root, []string{src.Project.Runtime, file}, input)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Answers []ID
		Shapes  []Shape
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return nil, fmt.Errorf("read the compiler's answer: %w", err)
	}
	if len(reply.Answers) != len(inquiry.Questions) {
		return nil, fmt.Errorf("the compiler gave %d answers to %d questions", len(reply.Answers), len(inquiry.Questions))
	}
	answers := &Answers{To: map[Question]ID{}, Shapes: reply.Shapes}
	for i, question := range inquiry.Questions {
		answers.To[question] = reply.Answers[i]
	}
	return answers, nil
}

func newRequest(src lang.Source, inquiry Inquiry) request {
	userHome, _ := os.UserHomeDir() // There may be none.
	r := request{
		UserHome: userHome,
		File:     src.Path, Questions: inquiry.Questions, Used: inquiry.Used, Builtins: inquiry.Builtins,
		Configs: append([]string{}, resolve.Over(src.Overlay).TSConfigs(src.Path, src.Project.Workspace)...),
		Root:    cmp.Or(src.Repository.Root, src.Project.Workspace),
		Overlay: map[string]string{}, Decoys: []string{},
		Withheld: append([]string{}, src.Withheld...), Caches: append([]string{}, src.Caches...),
		Limits: map[string]int{
			"depth": maxDepth, "resultDepth": maxResultDepth, "types": maxShapes, "options": maxOptions,
			"few": FewMembers, "many": ManyMembers,
		},
	}
	for _, file := range slices.Sorted(maps.Keys(src.Overlay)) {
		r.Overlay[file] = string(src.Overlay[file])
		if file != src.Path && isIgnored(src.Repository, file) {
			r.Decoys = append(r.Decoys, file)
		}
	}
	return r
}

func isIgnored(repository lang.Repository, file string) bool {
	holds := func(dir string) bool { return project.Within(dir, file) }
	return slices.Contains(repository.IgnoredFiles, file) || slices.ContainsFunc(repository.IgnoredFolders, holds)
}

//go:embed src/*.ts
var sources embed.FS

// child returns the script that asks the compiler.
var child = script.Of(sources, "main.ts")
