package worker

import (
	"os/exec"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestTheWorkerBuildsAloneWithTheOldestGo(t *testing.T) {
	files := map[string]string{"go.mod": "module " + workerModule + "\n\ngo " + strings.TrimPrefix(workerLanguage, "go") + "\n"}
	for path, text := range sourceFiles(workerModule) {
		files[path] = string(text)
	}
	// The compiler holds the language to that version, and this check the standard library.
	vet := exec.Command("go", "vet", "-stdversion", "./...")
	vet.Dir = testkit.Dir(t, files)
	if output, err := vet.CombinedOutput(); err != nil {
		t.Errorf("go vet: %v\n%s", err, output)
	}
}
