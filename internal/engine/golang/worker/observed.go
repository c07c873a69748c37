package worker

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/rewrite"
	"assay/internal/engine/golang/types/load"
)

// Observed asks for a build of the project's own tests that reports to package observer.
type Observed struct {
	// TestFiles are all those in one folder: the package's own, or that of another which uses it.
	TestFiles []*load.File
	// GoFlags replaces GOFLAGS, as the tests may need tags that the source does not.
	GoFlags string
	// InCopy gives a file's place where the tests will run. Scratch is the folder to build in.
	InCopy  func(path string) string
	Scratch string
}

// ObservedSuite builds the tests with the probes and mutants of the worker that b has built
// with some tools. The user's other packages stay as they are, and so come from the build cache.
func (b *Build) ObservedSuite(ctx context.Context, tools Toolchain, want Observed) (string, error) {
	tools.Env = slices.Concat(tools.Env, []string{"GOFLAGS=" + want.GoFlags})
	suite, err := NewBuild(tools, b.program, b.options.Effects, want.Scratch)
	if err != nil {
		return "", err
	}
	options := b.options
	options.Main, options.ShowsCalls = "", true
	rewritten, main := rewrite.Program(b.program, options), b.program.Main
	for _, f := range slices.Concat(main.Files, want.TestFiles) {
		text, isRewritten := rewritten.Files[f.Path]
		if !isRewritten {
			text = f.Text
		}
		if f.IsHelper {
			delete(suite.files, f.Path) // It is an excerpt of a test file.
		} else {
			suite.files[f.Path] = placedAt(want.InCopy(f.Path), text)
		}
	}
	suite.files[filepath.Join(b.packageDir(), "zz_assay_observer.go")] = fmt.Appendf(nil, "package %s\n\nimport _ %q\n", main.Types.Name(), b.prefix+"/observer")
	overlay, err := suite.writeOverlay(&rewrite.Result{})
	if err != nil {
		return "", err
	}
	binary := filepath.Join(want.Scratch, "suite.exe")
	args := []string{"test", "-c", "-overlay", overlay, "-vet=off", "-ldflags=-s -w -checklinkname=0", "-o", binary}
	// A plainer rewrite would number the probes in another way, so there is no second try.
	if err := tools.run(ctx, filepath.Dir(want.TestFiles[0].Path), slices.Concat(args, suite.compilerFlags(main), []string{"."})...); err != nil {
		return "", fmt.Errorf("they did not build: %s", firstComplaint(err.Error()))
	}
	return binary, nil
}

// placedAt has runtime.Caller give another path for a file, so that what the code finds beside itself is the copy's.
func placedAt(path string, text []byte) []byte {
	return append([]byte("//line "+path+":1:1\n"), bytes.TrimPrefix(text, []byte("\uFEFF"))...)
}

func firstComplaint(output string) string {
	if match := compilerError.FindStringSubmatch(output); match != nil {
		return match[1] + ":" + match[2] + ": " + match[3]
	}
	return strings.Join(strings.Fields(output), " ")
}
