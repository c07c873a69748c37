package outline_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"assay/internal/code/outline"
)

func samples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/samples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func parse(t *testing.T, name, text string) *outline.File {
	t.Helper()
	file, err := outline.Parse(t.Context(), name, []byte(text), outline.Options{Tests: strings.Contains(name, "test"), Bodies: true})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// The first line of each sample lists its API, or its tests.
func TestDeclarations(t *testing.T) {
	for _, sample := range samples(t) {
		t.Run(sample.Name, func(t *testing.T) {
			text := string(sample.Data)
			file := parse(t, sample.Name, text)
			var got []string
			for _, d := range file.Decls {
				if d.Kind == outline.Test {
					got = append(got, d.Symbol)
				}
			}
			for _, d := range file.API() {
				_, name := d.Owner()
				if at := text[d.Name.Start:d.Name.End]; at != name && name != "default" {
					t.Errorf("the name of %s is at %q", d.Symbol, at)
				}
				if want := strings.Count(text[:d.Name.Start], "\n") + 1; d.Name.Line != want {
					t.Errorf("%s is on line %d, want %d", d.Symbol, d.Name.Line, want)
				}
				if !d.Ignored && !strings.Contains(sample.Name, "test") {
					got = append(got, d.Symbol)
				}
			}
			first, _, _ := strings.Cut(text, "\n")
			if _, want, _ := strings.Cut(first, "want: "); strings.Join(got, ", ") != want {
				t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
			}
			if want := strings.HasPrefix(sample.Name, "broken"); file.Broken != want {
				t.Errorf("Broken = %v, want %v", file.Broken, want)
			}
		})
	}
}

func TestAtFindsTheInnermostDeclaration(t *testing.T) {
	file := parse(t, "a.py", "class Cart:\n    limit = 3\n    def add(self):\n        self.n = 1\n\nx = 1\n")
	for line, want := range map[int]string{1: "Cart", 2: "Cart", 4: "Cart.add", 6: ""} {
		got := ""
		if d := file.At(line); d != nil {
			got = d.Symbol
		}
		if got != want {
			t.Errorf("At(%d) = %q, want %q", line, got, want)
		}
	}
}

func TestBlocksNameTheirConditions(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a.ts": {
			"function f(n) { if (n < 0) return 1; else { g() } for (const x of xs) g(); switch (n) { case 1: g(); default: g() }\n" +
				"try { g() } catch { g() } return n ? 1 : 2 }",
			[]string{
				"`n < 0` was never true", "`n < 0` was never false", "`xs` was always empty", "`case 1` never matched",
				"the default case was never taken", "", "the `try` block never threw", "`n` was never true", "`n` was never false",
			},
		},
		"a.py": {
			"def f(n):\n  if a:\n    g()\n  elif b:\n    g()\n  else:\n    g()\n  try:\n    g()\n  except KeyError:\n    g()\n" +
				"  match n:\n    case 1:\n      g()\n  while n:\n    g()\n",
			[]string{
				"`a` was never true", "`b` was never true", "`b` was never false", "", "`except KeyError` never matched",
				"`case 1` never matched", "`n` was never true",
			},
		},
		"a.go": {
			"package a\nfunc f() { if a { g() } else { g() }; for range xs { g() }; switch { case a, b: g() }; go func() { g() }() }",
			[]string{"`a` was never true", "`a` was never false", "`xs` was always empty", "`case a, b` never matched", "this function was never called"},
		},
	} {
		var got []string
		for _, s := range parse(t, name, c.text).Decls[0].Body {
			for _, block := range s.Blocks {
				got = append(got, block.Unmet)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	_, err := outline.Parse(t.Context(), "big.ts", make([]byte, outline.MaxSize+1), outline.Options{})
	if !errors.Is(err, outline.ErrTooLarge) || !strings.Contains(err.Error(), "big.ts") {
		t.Errorf("got %v, want ErrTooLarge with the file's name", err)
	}
}

func checkSpans(name string, text []byte) error {
	file, err := outline.Parse(context.Background(), name, text, outline.Options{Tests: len(text)%2 == 0, Bodies: true})
	if err != nil {
		return err
	}
	for _, d := range file.Decls {
		for _, s := range []outline.Span{d.Span, d.Name} {
			if s.Start < 0 || s.Start > s.End || s.End > len(text) || s.Line < 1 {
				return fmt.Errorf("%s has the span %+v in %d bytes", d.Symbol, s, len(text))
			}
		}
	}
	return nil
}

func TestHalfTypedTextGivesSpansInsideIt(t *testing.T) {
	all := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SampledFrom(all).Draw(t, "sample")
		from := rapid.IntRange(0, len(sample.Data)).Draw(t, "from")
		to := rapid.IntRange(from, len(sample.Data)).Draw(t, "to")
		if err := checkSpans(sample.Name, slices.Concat(sample.Data[:from], sample.Data[to:])); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAMemoGivesWhatAFreshParseDoes(t *testing.T) {
	all := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		sample, memo := all[rapid.IntRange(0, len(all)-1).Draw(t, "sample")], &outline.Memo{}
		lines := strings.SplitAfter(string(sample.Data), "\n")
		for range 6 {
			edited := slices.Clone(lines)
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			edited[at] = rapid.SampledFrom([]string{"", "\n", "f(\n", "x"}).Draw(t, "before") + edited[at][:rapid.SampledFrom([]int{0, len(edited[at])}).Draw(t, "kept")]
			text := []byte(strings.Join(edited, ""))
			got, _ := outline.Parse(context.Background(), sample.Name, text, outline.Options{Bodies: true, Memo: memo})
			want, _ := outline.Parse(context.Background(), sample.Name, text, outline.Options{Bodies: true})
			if !want.Broken && !got.Broken && !reflect.DeepEqual(got, want) {
				t.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
		got, _ := outline.Parse(context.Background(), sample.Name, sample.Data, outline.Options{Memo: memo})
		if want := strings.HasPrefix(sample.Name, "broken"); got.Broken != want {
			t.Fatalf("with the edits undone, Broken = %v", got.Broken)
		}
	})
}

func FuzzParse(f *testing.F) {
	all := samples(f)
	for i, sample := range all {
		f.Add(uint8(i), sample.Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		if err := checkSpans(all[int(which)%len(all)].Name, text); err != nil {
			t.Fatal(err)
		}
	})
}
