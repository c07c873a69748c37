package codeactions

import (
	"maps"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestEachOfferAppliesOrDeclines(t *testing.T) {
	b := newBench(t, map[string]string{
		"sign.py":      signSource + "def lonely():\n    return 1\ndef _private():\n    return 2\nclass Empty:\n    pass\n",
		"test_sign.py": signTest,
		"limits.py":    "MOST = 3\n",
	})
	offered := func(name string, line int) string {
		report := b.analyze(name)
		var titles []string
		for _, offer := range b.Offers(t.Context(), report.Source, report.Diagnostics, line, line) {
			if offer.Fixes != nil {
				offer.Title += " fixes " + string(offer.Fixes.Code)
			}
			titles = append(titles, offer.Title)
		}
		return strings.Join(titles, "; ")
	}
	const (
		forFile = "Generate tests for this file"
		forSign = "Generate tests for sign; " + forFile + "; Add regression test for sign; Run tests for sign; Check the tests of sign"
	)
	testkit.Write(t, b.Dir, map[string]string{"lcov.info": "SF:sign.py\nDA:2,1\nDA:3,0\nDA:4,1\nDA:5,1\nDA:6,1\nend_of_record\n"})
	for _, c := range []struct {
		name string
		line int
		want string
	}{
		{"sign.py", 2, forSign},
		{"sign.py", 3, "Generate a test that covers this fixes coverage-gap; " + forSign},
		{"sign.py", 8, "Generate tests for lonely fixes untested-api; " + forFile + "; Add regression test for lonely"},
		{"sign.py", 10, forFile},
		{"sign.py", 11, forFile},
		{"test_sign.py", 5, "Run tests for test_sign"},
		{"test_sign.py", 1, ""},
		{"limits.py", 1, ""},
	} {
		if got := offered(c.name, c.line); got != c.want {
			t.Errorf("%s:%d offers %q, want %q", c.name, c.line, got, c.want)
		}
	}

	want := map[string]Offer{
		"sign":   {Title: "1 test · 80% of lines", Command: RunTests, Symbol: "sign"},
		"lonely": {Title: "No tests · generate", Command: GenerateTests, Symbol: "lonely"},
	}
	got := map[string]Offer{}
	for _, f := range b.analyze("sign.py").Functions {
		got[f.Symbol] = *b.Tested(t.Context(), b.path("sign.py"), f).Lens
	}
	if !maps.Equal(got, want) {
		t.Errorf("the lenses are %+v", got)
	}
}
