package changes

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

func TestAnEditListsItsLinesAndPutsTheirNewValuesFirst(t *testing.T) {
	t.Parallel()
	dir := project.RealPath(t.TempDir())
	testkit.Write(t, dir, map[string]string{"a.js": `export function f(s) {
  if (s.length > 3) return "long";
  log("kept");
  return s;
}
`})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"a.js": `// Says what s is.
export function f(s) {
  if (s.length > 4) return "long";
  log("kept");
  if (/^a+/.test(s)) throw s;
  return s;
}
`})
	set, err := Find(t.Context(), dir, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	edit, err := set.EditTo(t.Context(), filepath.Join(dir, "a.js"))
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(edit.Lines, map[int]bool{3: true, 5: true}) || !maps.Equal(edit.OldLines, map[int]bool{2: true}) || !edit.Errors {
		t.Errorf("got %+v", edit)
	}
	var got []string
	for _, v := range edit.Values {
		got = append(got, string(v.Kind)+" "+v.Text)
	}
	want := []string{"int 4", "regex ^a+", "str test", "int 3", "str length", "str long"}
	if !slices.Equal(got[:min(len(got), len(want))], want) || slices.Contains(got, "str kept") {
		t.Errorf("got %q, want it to start with %q", got, want)
	}
}
