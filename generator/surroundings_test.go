package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func wantTests(t *testing.T, framework string, files map[string]string, path, want string) {
	t.Helper()
	result, err := generator.Generate(t.Context(), generator.Request{Dir: testkit.Project(t, framework, files), Targets: []generator.Target{{Path: path}}})
	if err != nil || len(result.Tests) != 1 || !strings.Contains(result.Tests[0].Content, want) {
		t.Errorf("%s: got %+v, %v, want a test with %s", framework, result, err, want)
	}
}

func TestAModuleMayBeCalledHelperOrFake(t *testing.T) {
	t.Parallel()
	wantTests(t, "pytest", map[string]string{
		"helper.py": "class Box:\n    def __init__(self, n: int) -> None:\n        self.n = n\n",
		"fake.py": "import enum\n\nfrom helper import Box\n\n\nclass Size(enum.Enum):\n    SMALL = 1\n    LARGE = 2\n\n\n" +
			"def size(box: Box) -> Size:\n    return Size.LARGE if box.n > 5 else Size.SMALL\n",
	}, "fake.py", "Size.LARGE")
}

func TestTheSearchHasTheRunnersNodeEnv(t *testing.T) {
	t.Parallel()
	files := map[string]string{"mode.mjs": "const mode = process.env.NODE_ENV ?? 'unset';\nexport function named() {\n  return mode;\n}\n"}
	wantTests(t, "vitest", files, "mode.mjs", "expect(named()).toBe('test')")
	// Node sets none, so a test that took "test" for granted would fail and be dropped.
	wantTests(t, "node", files, "mode.mjs", "assert.equal(named(), ")
}
