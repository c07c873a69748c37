package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/lang"
	"assay/internal/engine/testfile"
)

// grow returns the edit of a stage that puts a line into a file, at the start of a line that it draws.
func grow(t *rapid.T, overlay lang.Overlay, path, line string) Edit {
	file, err := testfile.Load(path, overlay.Read)
	if err != nil {
		t.Fatal(err)
	}
	at := rapid.IntRange(0, len(file.Text)).Draw(t, "offset")
	text, err := file.Insert([]lang.Insert{{Offset: strings.LastIndexByte(file.Text[:at], '\n') + 1, Text: line + "\n"}})
	after, whole := file.Encode(text)
	if err != nil || !whole {
		t.Fatalf("%q did not take a line: %v", file.Original, err)
	}
	return Edit{Path: path, Before: file.Original, After: after}
}

// update returns the edit of a stage that rewrites the first expected value which is stale.
func update(t *rapid.T, overlay lang.Overlay, path string) Edit {
	file, err := testfile.Load(path, overlay.Read)
	if err != nil {
		t.Fatal(err)
	}
	at := strings.Index(file.Text, "stale")
	after := file.Replace([]testfile.Replacement{{Start: at, End: at + len("stale"), Text: "fresh"}})
	return Edit{Path: path, Before: file.Original, After: after}
}

func hasInOrder(text, old string) bool {
	for i := range len(text) {
		old = strings.TrimPrefix(old, text[i:i+1])
	}
	return old == ""
}

func TestMergedEditsOnlyAddTextApartFromUpdates(t *testing.T) {
	dir := t.TempDir()
	paths := []string{dir + "/old_test.py", dir + "/other_test.py", dir + "/new_test.py"}
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", " ", "\n", "\r\n", "stale"}))
	rapid.Check(t, func(t *rapid.T) {
		disk := lang.Overlay{}
		for _, path := range paths[:2] {
			mark := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark")
			disk[path] = []byte(mark + strings.Join(pieces.Draw(t, "text"), ""))
		}
		var outcomes []Outcome
		overlay, added, updates := disk, map[string][]string{}, map[string]int{}
		for i := range rapid.IntRange(1, 8).Draw(t, "sources") {
			path := rapid.SampledFrom(paths).Draw(t, "path")
			var edit Edit
			if strings.Contains(string(overlay[path]), "stale") && rapid.Bool().Draw(t, "update") {
				edit = update(t, overlay, path)
				updates[path]++
			} else {
				line := fmt.Sprintf("test %d", i)
				edit, added[path] = grow(t, overlay, path, line), append(added[path], line)
			}
			outcomes = append(outcomes, Outcome{Path: fmt.Sprint("source", i), edits: []Edit{edit}})
			overlay = applied(overlay, []Edit{edit})
		}

		// Batches end in any order.
		_, edits := join(rapid.Permutation(outcomes).Draw(t, "order"))
		for _, path := range paths {
			own := slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool { return edit.Path != path })
			if len(own) != min(1, len(added[path])+updates[path]) {
				t.Fatalf("%s has %d edits", path, len(own))
			}
			if len(own) == 0 {
				continue
			}
			before, after := own[0].Before, string(own[0].After)
			if (before == nil) != (disk[path] == nil) || string(before) != string(disk[path]) {
				t.Fatalf("the edit starts from %q, and the disk has %q", before, disk[path])
			}
			if kept := strings.Replace(string(before), "stale", "fresh", updates[path]); !hasInOrder(after, kept) {
				t.Fatalf("%q lacks some of %q", after, kept)
			}
			for _, line := range added[path] {
				if strings.Count(after, line) != 1 {
					t.Fatalf("%q should have %q once", after, line)
				}
			}
		}
	})
}

func TestAnEditThatWouldLoseAnothersTestsIsRefused(t *testing.T) {
	outcomes, edits := join([]Outcome{
		{Path: "a.py", edits: []Edit{{Path: "test_all.py", After: []byte("test a\n")}}},
		{Path: "b.py", Targets: []TargetOutcome{{TargetResult: TargetResult{Tests: 1}}}, edits: []Edit{
			{Path: "test_b.py", After: []byte("test b\n")}, {Path: "test_all.py", After: []byte("test b\n")},
		}},
	})
	if len(edits) != 1 || string(edits[0].After) != "test a\n" {
		t.Errorf("edits = %+v, want just a.py's", edits)
	}
	if b := outcomes[1]; b.Err == nil || b.Targets[0].Tests > 0 || !strings.Contains(b.Targets[0].Obstacle, "test_all.py") {
		t.Errorf("b.py's outcome is %+v", b)
	}
}
