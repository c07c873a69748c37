package testfile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/lang"
)

func load(text string) (File, error) {
	return Load("a_test.py", func(string) ([]byte, error) { return []byte(text), nil })
}

func TestKeepsTheMarkAndTheLineEnds(t *testing.T) {
	f, err := load("\uFEFF# licence\r\nimport a\r\n")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := f.Insert([]lang.Insert{{Offset: len("# licence\nimport a\n"), Text: "import b\n\ndef test(): ...\n"}})
	got, ok := f.Encode(text)
	if want := "\uFEFF# licence\r\nimport a\r\nimport b\r\n\r\ndef test(): ...\r\n"; !ok || string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileOnlyGainsText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "\n", "\r\n", " "})
	rapid.Check(t, func(t *rapid.T) {
		original := strings.Join(rapid.SliceOf(pieces).Draw(t, "original"), "")
		f, err := load(original)
		if err != nil {
			t.Fatal(err)
		}
		grown := "x\n" + f.Text + "y\n"
		got, ok := f.Encode(grown)
		if !ok || strings.ReplaceAll(string(got), "\r\n", "\n") != grown || len(got) < len(original)+4 {
			t.Fatalf("%q became %q", original, got)
		}
	})
}

func TestRefusesToLoseText(t *testing.T) {
	f, _ := load("keep me\n")
	if _, ok := f.Encode("keep\n"); ok {
		t.Error("a text that lacks the old one was accepted")
	}
	if _, err := load("\xff\xfea\x00"); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("a UTF-16 file gave %v", err)
	}
}
