package pipeline

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/changes"
	"assay/internal/engine/plan"
	"assay/internal/testkit"
)

const feeSource = "export function fee(cents: number): number {\n  return cents >= 5000 ? 0 : 499;\n}\n"

// compareFee commits one version of a file, and compares another with it.
func compareFee(t *testing.T, old, now string) ([]Comparison, error) {
	t.Helper()
	dir := testkit.Project(t, "bun", map[string]string{"fee.ts": old})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"fee.ts": now})
	set, err := changes.Find(t.Context(), dir, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	file := openFile(t, dir, "fee.ts")
	found, err := file.Search(t.Context(), file.Unit.Targets, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Compare(t.Context(), set, found.Reports, func(*plan.Target) bool { return false })
}

func TestAFileIsComparedWithItsBaseByItself(t *testing.T) {
	t.Parallel()
	comparisons, err := compareFee(t, feeSource, strings.Replace(feeSource, ">=", ">", 1))
	want := Difference{Symbol: "fee", Call: "fee(5000)", Before: "0", After: "499"}
	if err != nil || len(comparisons) != 1 || !slices.Contains(comparisons[0].Differences, want) {
		t.Errorf("got %+v, %v; want %+v", comparisons, err, want)
	}
}

func TestABaseThatDoesNotLoadIsToldApart(t *testing.T) {
	t.Parallel()
	_, err := compareFee(t, feeSource+`throw new Error("not ready");`, feeSource)
	if !errors.Is(err, ErrNoBase) || !strings.Contains(err.Error(), "not ready") {
		t.Errorf("got %v", err)
	}
}

// The base's copy lies deeper on the disk than the project.
func TestWhereACopyLiesIsNoDifference(t *testing.T) {
	t.Parallel()
	const source = "import { relative } from \"node:path\";\nexport function fee(cents: number): string {\n  return cents > 1 ? relative(\"in\", \"/out\") : \"none\";\n}\n"
	comparisons, err := compareFee(t, source, strings.Replace(source, "cents > 1", "1 < cents", 1))
	if err != nil || len(comparisons) != 1 || len(comparisons[0].Differences) > 0 {
		t.Errorf("got %+v, %v", comparisons, err)
	}
}
