package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// Go's form is tested with its helpers, in its own package.
func TestALimitIsReachedWithALoop(t *testing.T) {
	for framework, c := range map[string]struct {
		file, source string
		want         []string
	}{
		"pytest": {"tags.py", `class Tags:
    def __init__(self) -> None:
        self._seen: set[str] = set()

    def add(self, tag: str) -> int:
        if len(self._seen) >= 40:
            raise OverflowError("too many tags")
        self._seen.add(tag)
        return len(self._seen)
`, []string{"after_40_calls_of_add", "    for i in range(40):\n        tags.add(f\"news{i}\")\n"}},
		"bun": {"meter.ts", `export class Meter {
  private ticks = 0;
  async tick(): Promise<string> {
    this.ticks++;
    return this.ticks % 50 === 0 ? "report" : "quiet";
  }
}
`, []string{`returns "report" when called after 49 calls of tick`, "    for (let i = 0; i < 49; i++) {\n      await meter.tick();\n    }\n"}},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, framework, map[string]string{c.file: c.source})
			result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: c.file}}})
			if err != nil || len(result.Tests) != 1 {
				t.Fatalf("got %+v, %v", result, err)
			}
			for _, want := range c.want {
				if !strings.Contains(result.Tests[0].Content, want) {
					t.Errorf("%q is missing from:\n%s", want, result.Tests[0].Content)
				}
			}
		})
	}
}
