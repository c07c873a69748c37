package behavior

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/behave"
	"assay/internal/engine/behavior/schema"
	"assay/internal/fault"
	"assay/internal/testkit"
)

func samples(t *testing.T) (root string, files map[string]string) {
	files = testkit.Txtar(t, testkit.Read(t, "testdata", "found.txtar"))
	return testkit.Dir(t, files), files
}

func find(t *testing.T, root, name string) []*Capability {
	found, err := NewFinder(t.Context(), os.ReadFile).Find(root, filepath.Join(root, name), false)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestCapabilitiesAreFoundAndTestedInTheirOwnTerms(t *testing.T) {
	root, files := samples(t)
	for wantName, want := range files {
		name, ok := strings.CutSuffix(wantName, ".want")
		if !ok {
			continue
		}
		t.Run(name, func(t *testing.T) {
			found := find(t, root, name)
			listed := each(found, len(found), func(c *Capability) string {
				params := each(c.params, len(c.params), func(p schema.Param) string { return p.Name + map[bool]string{true: "?"}[p.Optional] })
				return fmt.Sprintf("%s %s(%s)", c.Kind, c.Name, strings.Join(params, ", "))
			})
			list, phrases, _ := strings.Cut(want, "\n\n")
			if got := strings.Join(listed, "\n"); got != strings.TrimSpace(list) {
				t.Errorf("found\n%s\nwant\n%s", got, list)
			}
			text, _ := Addition{Source: name, Capabilities: found}.Write()
			for phrase := range strings.Lines(phrases) {
				if phrase, unwanted := strings.CutPrefix(strings.TrimSpace(phrase), "not: "); strings.Contains(text, phrase) == unwanted {
					t.Errorf("a test says %s: %t, want %t", phrase, unwanted, !unwanted)
				}
			}
			for _, test := range behave.Parse(text).Tests {
				checkSpecific(t, test)
			}
			if again, _ := (Addition{Source: name, Capabilities: found, Text: text}).Write(); again != text {
				t.Errorf("a second run added %s", again[len(text):])
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}

var fourParts = regexp.MustCompile(`(?s)^\*\*Setup\*\*: .+\*\*Action\*\*:.+\*\*Expected Behavior\*\*:\n- .+\*\*Validation\*\*: .+`)

// checkSpecific wants every line to name or quote something of the capability's own.
func checkSpecific(t *testing.T, test behave.Test) {
	if !fourParts.MatchString(test.Body) {
		t.Errorf("%s lacks a part", test.ID)
	}
	for line := range strings.SplitSeq(test.Body, "\n") {
		if line != "" && !strings.HasSuffix(line, "**:") && !strings.ContainsAny(line, "`“") {
			t.Errorf("%s has a line that would fit anything: %s", test.ID, line)
		}
	}
}

const houseStyle = "# Hub - Behavioral Tests\n\n## HB-009: join\n\n**Goal:** Join.\n\n**Steps:**\n1. Call join\n\n**Expected:** Joined"

func TestTheProjectsStyleIsFollowed(t *testing.T) {
	root, _ := samples(t)
	addition := Addition{Source: "prompts/release-notes.md", Capabilities: find(t, root, "prompts/release-notes.md"), Model: houseStyle}
	fresh, _ := addition.Write()
	addition.Text = houseStyle
	grown, _ := addition.Write()
	for text, start := range map[string]string{fresh: "# Release Notes - Behavioral Tests\n", grown: houseStyle + "\n\n## HB-010: "} {
		if !strings.HasPrefix(text, start) || strings.Contains(text, "Setup") || strings.Contains(text, "---") || strings.Count(text, "**Goal:** ") != len(behave.Parse(text).Tests) {
			t.Errorf("want the house style, starting %q:\n%s", start, text)
		}
	}
	if !strings.Contains(fresh, "\n## RN-001: ") {
		t.Errorf("want IDs of its own:\n%s", fresh)
	}
}

func TestDocumentsGoWhereTheProjectKeepsThem(t *testing.T) {
	for existing, want := range map[string]string{
		"README.md":                  "tests/billing-tools-behavioral.md",
		"qa/agent/hub-behavioral.md": "qa/agent/billing-tools-behavioral.md",
		"src/hub/hub-behavioral.md":  "src/billing/billing-tools-behavioral.md",
	} {
		root := testkit.Dir(t, map[string]string{existing: houseStyle, "src/hub/hub.ts": "", "src/billing/tools.ts": ""})
		if got, _ := NewShelf(root).Place(filepath.Join(root, "src/billing/tools.ts")); got != filepath.Join(root, want) {
			t.Errorf("beside %s the document is %s, want %s", existing, got, want)
		}
	}
}

func TestTheProjectsTextCannotAddOrHideATest(t *testing.T) {
	pieces := []string{"\n", "\r", "## Test 9: x", "```", "`", "Never ", "If a, ", "{{x}}", "say more. Then", " ", "- ", "1. ", "é", "\xff", "**", ":", "#"}
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		found := documentPrompt("p.md", "x"+text.Draw(t, "prompt"), true)
		tool := &Capability{Kind: Tool, Name: "t", about: text.Draw(t, "about"), params: []schema.Param{{Name: text.Draw(t, "name"), About: text.Draw(t, "doc")}}}
		addition := Addition{Source: "p.md", Capabilities: append(found, tool), Description: text.Draw(t, "description")}
		document, counts := addition.Write()
		if got := len(behave.Parse(document).Tests); got != counts[0].Added+counts[1].Added {
			t.Fatalf("wrote %v tests, but %d can be read:\n%s", counts, got, document)
		}
		addition.Text = document
		if again, _ := addition.Write(); again != document {
			t.Fatalf("a second run added %s", again[len(document):])
		}
	})
}

// describe finds and writes all that it can for one file that is not on disk.
func describe(t *testing.T, name string, text []byte) (found []*Capability, document string) {
	path := filepath.Join(string(filepath.Separator)+"nowhere", name)
	finder := NewFinder(t.Context(), func(asked string) ([]byte, error) {
		if asked != path {
			return nil, os.ErrNotExist
		}
		return text, nil
	})
	found, err := finder.Find(filepath.Dir(path), path, true)
	if bug, ok := errors.AsType[*fault.Error](err); ok {
		t.Errorf("%v\n%s", bug, bug.Stack)
	}
	if file, err := finder.program.Open(path); err == nil {
		for _, d := range file.Decls[:min(len(file.Decls), 5)] {
			if c := finder.Declared(path, d.Symbol()); c != nil {
				found = append(found, c)
			}
		}
	}
	document, _ = Addition{Source: name, Capabilities: found}.Write()
	return found, document
}

func FuzzFind(f *testing.F) {
	extensions := []string{".ts", ".js", ".py", ".go", ".md", ".tsx"}
	for name, text := range testkit.Txtar(f, testkit.Read(f, "testdata", "found.txtar")) {
		if which := slices.Index(extensions, filepath.Ext(name)); which >= 0 {
			f.Add(uint8(which), []byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		found, document := describe(t, "prompts"+extensions[int(which)%len(extensions)], text)
		if len(found) > 0 && len(behave.Parse(document).Tests) == 0 {
			t.Errorf("%d capabilities have no test in:\n%s", len(found), document)
		}
	})
}
