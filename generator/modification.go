package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/engine/behavior"
	"assay/internal/engine/pipeline"
	"assay/internal/workspace/project"
)

// TestGeneratorInput is how an agent describes a change that needs tests.
type TestGeneratorInput struct {
	Modification Modification `json:"modification"`
	Options      TestOptions  `json:"options,omitzero"`
}

// Modification is a change to some files.
type Modification struct {
	// Target is the name of the project's folder, which Files may start from, or just a label.
	Target      string   `json:"target"`
	Files       []string `json:"files"`
	Description string   `json:"description"`
	// NewFunctions and NewClasses are names or whole signatures. A change in
	// their results is meant; one elsewhere in Files is not.
	NewFunctions []string `json:"newFunctions"`
	NewClasses   []string `json:"newClasses"`
}

// TestOptions narrow what is written. One that is unset keeps its default.
type TestOptions struct {
	TestTypes        []string `json:"testTypes,omitempty"`
	CoverageTarget   *float64 `json:"coverageTarget,omitempty"`
	GenerateFixtures *bool    `json:"generateFixtures,omitempty"`
}

// Request returns base with the input's targets and options, ready for Generate.
// The workspace is base.Dir. An error names the field at fault.
func (in TestGeneratorInput) Request(ctx context.Context, base Request) (Request, error) {
	req := pipeline.FromInput(base)
	if err := in.Options.apply(&req); err != nil {
		return base, err
	}
	req.Dir, req.Description = project.RealPath(req.Dir), cmp.Or(in.Modification.Description, req.Description)
	req.Targets = nil
	files, err := in.Modification.files(req.Dir)
	if err != nil {
		return base, err
	}
	for _, file := range files {
		if pipeline.Testable(req.Dir, file) {
			req.Targets = append(req.Targets, Target{Path: file})
		}
	}
	if len(req.Targets) == 0 && len(files) == 1 && behavior.IsDocument(files[0]) && slices.Contains(req.Kinds, Behavioral) {
		// A document is all that the tests can be meant for.
		req.Targets = []Target{{Path: files[0]}}
	}
	if len(req.Targets) == 0 {
		return base, errors.New("modification.files: none is a prompt, or TypeScript, JavaScript, Python or Go source other than a test")
	}
	named, err := in.Modification.declarations(ctx, req)
	req.Targets = append(req.Targets, named...)
	return req, err
}

func (o TestOptions) apply(req *Request) error {
	for i, kind := range o.TestTypes {
		if !slices.Contains(pipeline.Kinds, kind) {
			return fmt.Errorf("options.testTypes[%d]: unknown test type %q; use unit, integration, regression or behavioral", i, kind)
		}
	}
	if len(o.TestTypes) > 0 {
		req.Kinds = o.TestTypes
	}
	if share := o.CoverageTarget; share != nil {
		if !(*share >= 0 && *share <= 1) {
			return fmt.Errorf("options.coverageTarget: %v is not from 0 to 1; write 80%% as 0.8", *share)
		}
		// To a Request, zero means the default.
		req.CoverageTarget = max(*share, math.SmallestNonzeroFloat64)
	}
	if o.GenerateFixtures != nil {
		req.NoFixtures = !*o.GenerateFixtures
	}
	return nil
}

// files returns the real paths of the modification's files, all inside the workspace.
func (m Modification) files(workspace string) ([]string, error) {
	if len(m.Files) == 0 {
		return nil, errors.New("modification.files: list at least one changed file")
	}
	start, err := m.folder(workspace)
	if err != nil {
		return nil, err
	}
	var paths []string
	for i, name := range m.Files {
		path, err := findFile(name, workspace, slices.Compact([]string{start, workspace}))
		if err != nil {
			return nil, fmt.Errorf("modification.files[%d]: %w", i, err)
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// folder returns the folder that Target names, in the workspace or one level down.
// For a label it returns the workspace.
func (m Modification) folder(workspace string) (string, error) {
	if dir := project.RealPath(from(workspace, m.Target)); disk.IsFolder(dir) {
		if !project.Within(workspace, dir) {
			return "", fmt.Errorf("modification.target: %q is outside the workspace; run assay in a folder that holds it", m.Target)
		}
		return dir, nil
	}
	var found []string
	entries, _ := os.ReadDir(workspace)
	for _, entry := range entries {
		dir := filepath.Join(workspace, entry.Name(), m.Target)
		if filepath.Base(m.Target) == m.Target && m.Target != filepath.Base(workspace) && disk.IsFolder(dir) && project.IsListed(workspace, dir, true) {
			found = append(found, dir)
		}
	}
	if len(found) != 1 {
		// Of several, none is the project's folder.
		return workspace, nil
	}
	return found[0], nil
}

func findFile(name, workspace string, starts []string) (string, error) {
	if strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0) {
		return "", fmt.Errorf("%q is not a path", name)
	}
	problem := fmt.Errorf("%q does not exist; paths start from the working folder or the target's, and a deleted file is left out", name)
	for _, start := range starts {
		for _, spelling := range []string{name, strings.ReplaceAll(name, `\`, "/")} {
			path := project.RealPath(from(start, spelling))
			switch info, err := os.Stat(path); {
			case !project.Within(workspace, path):
				problem = fmt.Errorf("%q leads outside the workspace; run assay in a folder that holds it", name)
			case err == nil && info.Mode().IsRegular():
				return path, nil
			case err == nil:
				problem = fmt.Errorf("%q is not a regular file; list each changed file", name)
			case !errors.Is(err, fs.ErrNotExist):
				problem = err
			}
		}
		if disk.Exists(from(start, name)) {
			break
		}
	}
	return "", problem
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}
