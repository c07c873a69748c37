package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestALineGetsOneTestOrTheReasonForNone(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "bun", map[string]string{"size.ts": `export function size(n: number): string {
  if (n > 17) {
    return "big";
  }
  if (n > 50) {
    return "huge";
  }
  return "small";
}
`})
	generate := func(line int) *generator.Result {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "size.ts", Line: line}}})
		if err != nil || len(result.Targets) != 1 {
			t.Fatalf("line %d: %+v, %v", line, result, err)
		}
		return result
	}
	if got := generate(3); got.Summary.TestsGenerated != 1 || !strings.Contains(got.Tests[0].Content, `toBe("big")`) {
		t.Error(asJSON(got))
	}
	if got := generate(6); len(got.Tests) > 0 || !strings.Contains(asJSON(got), "line 6 was not reached") {
		t.Error(asJSON(got))
	}
}
