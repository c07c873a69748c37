//go:build linux && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/testkit"
)

var passed = regexp.MustCompile(`[12] pass|pass 1|--- PASS`)

func TestRunnersWorkInAConfinedMirror(t *testing.T) {
	actual := thisKernel(t)
	// The second kind leans on the referee for all that it can judge.
	kinds := []kernel{actual, {landlock: min(actual.landlock, abiTCP)}}
	for _, framework := range testkit.Frameworks {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{}
			for name, text := range archive(t, "runners") {
				if name, ok := strings.CutPrefix(name, framework+"/"); ok {
					files[name] = text
				}
			}
			root := testkit.Project(t, framework, files)
			if framework == "node" {
				testkit.AddPackages(t, root, "prettier")
			}
			for _, k := range kinds {
				dest := scratch(t)
				m, err := mirror.New(t.Context(), root, dest, nil)
				must(t, err)
				if framework == "go" {
					succeed(t, proc.Start, proc.Cmd{Argv: []string{"go", "test", "-c", "-vet=off", "-o", "a.test"}, Dir: m.Root()})
				}
				out := succeed(t, k.starter(Policy{Home: scratch(t), Writable: []string{dest}}), proc.Cmd{
					Argv: []string{"sh", "-c", files["command"]}, Dir: m.Root(),
					Env: []string{"NO_COLOR=1", "PATH=" + filepath.Join(m.Root(), "node_modules", ".bin") + ":" + os.Getenv("PATH")},
				})
				if !passed.MatchString(out) {
					t.Errorf("%v: no test passed:\n%s", k, out)
				}
			}
		})
	}
}

// BenchmarkStart runs a program that does nothing, to show the cost of each layer.
func BenchmarkStart(b *testing.B) {
	p := Policy{Home: scratch(b)}
	for _, layer := range []struct {
		name  string
		start proc.Starter
	}{
		{"group only", proc.Start},
		{"no namespaces", kernel{landlock: thisKernel(b).landlock}.starter(p)},
		{"confined", p.Start},
	} {
		b.Run(layer.name, func(b *testing.B) {
			for b.Loop() {
				succeed(b, layer.start, proc.Cmd{Argv: []string{"true"}})
			}
		})
	}
}
