// Package host has the project's own runner start a worker. In a copy of the
// project, the rewritten files stand in place of the originals, and the test
// file begins with a test that does not end.
package host

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/confine"
	"assay/internal/disk"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

// Request describes a worker.
type Request struct {
	Source  lang.Source
	Hosting framework.Hosting
	Config  runtime.Config
	// Texts are the rewritten files, by path.
	Texts map[string]string
	Graph Graph
	// First is a module to load before the source, or "".
	First string
	// Writable lets the runner change all of its copy, and not only its caches.
	Writable bool
	Needs    doors.Needs
}

// foreign are the variables that assay sets for a runner, besides confinement's.
var foreign = strings.Fields("TZ PYTHONHASHSEED PWD OLDPWD INIT_CWD npm_package_json SHLVL _ CI NO_COLOR NODE_OPTIONS")

// Prepare writes the copy and the worker's own files, and returns the command that starts it.
func Prepare(ctx context.Context, r Request) (spec worker.Spec, err error) {
	src := r.Source
	r.Texts = maps.Clone(r.Texts)
	if r.Texts[src.TestPath], err = r.testFile(ctx); err != nil {
		return spec, err
	}
	spec, err = r.prepare([]string{src.TestPath}, runtime.Hosted)
	if spec.Renders = r.Needs.Runner; err != nil || r.Writable {
		return spec, err
	}
	copied, err := src.Stage.Copy()
	if err != nil {
		return spec, err
	}
	spec.Writable, err = caches(copied, src.Project, spec.Writable[0])
	return spec, err
}

// PrepareTests is Prepare for a run of the project's own test files, which Texts has rewritten.
func PrepareTests(r Request, files []string) (worker.Spec, error) {
	return r.prepare(files, runtime.Observer)
}

// prepare has the runner start on some files, with a script that makes $assay.
func (r Request) prepare(files []string, script func() (string, error)) (worker.Spec, error) {
	src := r.Source
	copied, err := src.Stage.Copy()
	if err != nil {
		return worker.Spec{}, err
	}
	if err := r.writeFiles(copied); err != nil {
		return worker.Spec{}, err
	}
	spec, err := src.Stage.Runner(files...)
	if err != nil {
		return worker.Spec{}, err
	}
	preload := filepath.Join(src.Scratch, "preload.cjs")
	spec.Prepend("NODE_OPTIONS", "--require "+strconv.Quote(preload)+" ")
	spec.Travels = true
	if r.Hosting.Adjust != nil {
		if err := r.Hosting.Adjust(copied, &spec, preload); err != nil {
			return worker.Spec{}, err
		}
	}
	config := r.Config
	config.MoveTo(copied)
	userHome, _ := os.UserHomeDir() // There may be none.
	config.Host = &runtime.Hosting{
		UserHome: userHome,
		Stage:    project.RealPath(filepath.Dir(spec.Writable[0])), Original: src.Project.Workspace,
		Repository: cmp.Or(src.Repository.Root, src.Project.Workspace), IsWritable: r.Writable,
		First: r.First, Example: example(src), MaySetVariables: maySetVariables(src), Database: libraries.DatabaseAddress,
		Loaders: append([]string{}, r.Hosting.Loaders...), Foreign: slices.Concat(confine.Variables(), foreign),
	}
	return spec, config.Write(map[string]func() (string, error){"worker.cjs": script, "preload.cjs": runtime.Preload})
}

// caches lists the folders in which runners keep theirs. In a copy, node_modules holds only links.
func caches(copied *mirror.Mirror, p *project.Project, own string) ([]string, error) {
	folders := []string{own}
	for dir := range disk.Upward(p.Root) {
		if !project.Within(p.Workspace, dir) {
			break
		}
		folder := filepath.Join(copied.Path(dir), "node_modules")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func (r Request) writeFiles(copied *mirror.Mirror) error {
	src, texts := r.Source, maps.Clone(r.Texts)
	// The rewrite loses types, which the files around it would then be faulted for.
	for _, path := range slices.Concat(r.Graph.Files, slices.Collect(maps.Keys(texts))) {
		if !r.Hosting.ChecksTypes || !source.IsTypeScript(path) || strings.HasSuffix(path, ".d.ts") {
			continue
		}
		if _, rewritten := texts[path]; !rewritten {
			data, _ := src.Read(path) // The graph has only what can be read.
			texts[path] = string(data)
		}
		texts[path] = unchecked(texts[path])
	}
	for path, text := range texts {
		if !project.Within(src.Project.Workspace, path) {
			continue
		}
		if err := copied.Write(path, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}

const noCheck = "// @ts-nocheck\n"

var firstLineOnly = regexp.MustCompile(`^(\x{FEFF}|#!.*)+`)

// unchecked keeps a compiler from checking a file.
func unchecked(text string) string {
	if strings.HasPrefix(text, noCheck) {
		return text
	}
	// A runner reads its directives from the first comment, so that stays first.
	text = firstLineOnly.ReplaceAllString(text, "")
	opening := firstBlock.FindString(text)
	return opening + noCheck + text[len(opening):]
}

var firstBlock = regexp.MustCompile(`^\s*/\*(?s:.*?)\*/`)
