package editors

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestReleaseHasItsVersionAndChecksums(t *testing.T) {
	r := released(t)
	if got, want := run(t, shelf, nil, r.fromArchive, "version"), "assay "+releaseVersion+"\n"; got != want {
		t.Errorf("assay version = %q, want %q", got, want)
	}
	want := ""
	for _, file := range []string{r.name + ".tar.gz", r.name + ".vsix"} {
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testkit.Read(t, r.dist, file))), file)
	}
	if got := testkit.Read(t, r.dist, r.name+".sha256"); got != want {
		t.Errorf("checksums:\n%s\nwant:\n%s", got, want)
	}
}

func TestReleaseRefusesABadVersion(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), filepath.Join(testkit.Repo(t), "scripts", "release"), "1.2; latest").CombinedOutput()
	if err == nil || !strings.Contains(string(out), `"1.2; latest" is not a version`) {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestInstalledProgramsNeedNoCheckout(t *testing.T) {
	r := released(t)
	for origin, program := range map[string]string{"archive": r.fromArchive, "source": r.fromSource} {
		for framework, target := range map[string]string{"vitest": "src/hex.ts", "pytest": "pricing.py:discount", "go": "shipping.go"} {
			t.Run(origin+"/"+framework, func(t *testing.T) {
				t.Parallel()
				dir := sample(t, framework)
				var result struct {
					Tests   []struct{ Path, Content string }
					Summary struct{ TestsGenerated int }
				}
				must(t, json.Unmarshal([]byte(run(t, dir, nil, program, "gen", "--json", target)), &result))
				if result.Summary.TestsGenerated < 3 || len(result.Tests) != 1 {
					t.Fatalf("want one file of at least three tests, got %+v", result)
				}
				if test := result.Tests[0]; testkit.Read(t, dir, test.Path) != test.Content {
					t.Errorf("%s does not hold the reported tests", test.Path)
				}
				expectGreen(t, dir, framework)
			})
		}
	}
}
