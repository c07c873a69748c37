package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"assay/internal/mirror"
	"assay/internal/proc"
)

// buildGoTests builds the tests of a file's package, and reports whether there is
// a binary to run. What the compiler or vet rejects becomes a load error.
func (r *run) buildGoTests(ctx context.Context, file, binary string) (built bool, err error) {
	argv := append([]string{r.Project.Runtime, "test", "-c", "-o", binary}, r.Project.GoBuildFlags(file)...)
	needs := []string{"GOFLAGS=" + r.Project.GoFlags(file)}
	if r.Race {
		argv = append(argv, "-race")
		if runtime.GOOS != "darwin" {
			needs = append(needs, "CGO_ENABLED=1")
		}
	}
	if r.Coverage {
		argv = append(argv, "-cover")
	}
	if r.Coverage && r.wholeSuite() {
		argv = append(argv, "-coverpkg=./...")
	}
	pkg, err := filepath.Rel(r.root, filepath.Dir(file))
	if err != nil {
		return false, err
	}
	output := proc.NewTail(maxOutput)
	build := func(root string, env []string, flags ...string) (int, error) {
		output = proc.NewTail(maxOutput)
		return proc.Run(ctx, proc.Cmd{
			Argv: slices.Concat(argv, flags, []string{"./" + filepath.ToSlash(pkg)}), Dir: root,
			Env: slices.Concat(os.Environ(), env, r.Project.Env(), needs, []string{"PWD=" + root}), Stdout: output, Stderr: output,
		})
	}

	// The cache is keyed by folder, so a mirror would be compiled from nothing.
	// Building the project with the mirror's changes laid over it keeps the cache
	// warm. The cover tool ignores overlays, and so may vet: then the mirror decides.
	code := -1
	if r.Mirror != nil && !r.Coverage {
		overlay, err := r.writeOverlay()
		if err != nil {
			return false, err
		}
		workspace, err := mirror.GoWork(r.Project.GoWork, r.work)
		if err != nil {
			return false, err
		}
		code, _ = build(r.Project.Root, workspace, "-overlay="+overlay)
	}
	if code != 0 {
		if code, err = build(r.root, nil); err != nil {
			return false, err
		}
	}
	if code != 0 {
		_, _ = io.WriteString(r.output, output.String())
		r.addBuildError(output.String())
		return false, nil
	}
	// A package whose tests are all left out by build tags gives no binary.
	_, missing := os.Stat(binary)
	return missing == nil, nil
}

var goPosition = regexp.MustCompile(`(?m)^(?:vet: )?(\S.*?\.go):(\d+):`)

func (r *run) addBuildError(output string) {
	problem := LoadError{Message: output}
	if match := goPosition.FindStringSubmatch(output); match != nil {
		problem.File = r.absolute(match[1])
		problem.Line, _ = strconv.Atoi(match[2])
	}
	r.report.LoadErrors = append(r.report.LoadErrors, problem)
}

// writeOverlay lists how the mirror differs from the project, for go's -overlay.
func (r *run) writeOverlay() (string, error) {
	replace := map[string]string{}
	copyRoot := r.Mirror.Root()
	eachFile(copyRoot, func(file string) {
		if original := r.Mirror.Original(file); !sameContent(original, file) {
			replace[original] = file
		}
	})
	eachFile(r.Mirror.Original(copyRoot), func(original string) {
		if _, err := os.Stat(r.Mirror.Path(original)); err != nil {
			replace[original] = ""
		}
	})
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(r.work, "overlay.json")
	return path, os.WriteFile(path, text, 0o600)
}

// eachFile visits the regular files that could be part of a Go build.
func eachFile(root string, visit func(path string)) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			visit(path)
		}
		return nil
	})
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
