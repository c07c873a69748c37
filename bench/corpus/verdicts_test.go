package main

import (
	"strings"
	"testing"

	"assay/bench/internal/measure"
)

func measured(wall float64, branches int) record {
	return record{
		Generation: &generation{Cost: measure.Cost{Wall: wall}, TestFiles: []string{"test_a.py"}},
		Coverage:   &coverage{Lines: ratio{branches, 1000}, Branches: ratio{branches, 1000}},
	}
}

func TestVerdicts(t *testing.T) {
	python := func(own, peer record) row {
		return row{subject{library: library{Language: "python"}}, own, peer, pynguin}
	}
	stopped := record{Generation: &generation{Cost: measure.Cost{Wall: 243}}}
	service := row{subject: subject{library: library{Language: "python", Service: "x"}}, own: measured(1, 100)}
	for name, c := range map[string]struct {
		rows         []row
		target, want string
	}{
		"just short is not rounded up":   {[]row{python(measured(1, 899), stopped)}, "median branches", "89% MISSED"},
		"service code is judged apart":   {[]row{python(measured(1, 900), stopped), service}, "median branches", "90% met"},
		"no test file scores zero":       {[]row{python(stopped, stopped)}, "lines of the worst file", "0% MISSED"},
		"one unmeasured file spoils all": {[]row{python(measured(1, 950), stopped), python(record{}, stopped)}, "lines of the worst file", "- not measured"},
		"a stage that never ran":         {[]row{python(measured(1, 950), stopped)}, "stable runs", "- not measured"},
		"a stopped peer took 240 s":      {[]row{python(measured(24.2, 950), stopped)}, "wall time", "0.10 MISSED"},
		"one loss to the peer":           {[]row{python(measured(1, 950), stopped), python(measured(1, 950), measured(1, 960))}, "least lead", "-1.0 points MISSED"},
	} {
		got := ""
		for _, line := range verdicts(c.rows) {
			if strings.HasPrefix(line[1], c.target) {
				got = line[3] + " " + line[4]
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryFileHasItsOwnFolder(t *testing.T) {
	subjects, err := selectSubjects(languages, nil)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, s := range subjects {
		if seen[s.slug()] {
			t.Errorf("two files share %s", s.slug())
		}
		seen[s.slug()] = true
	}
}

func TestARewriteHoldsOnlyIfItRanAndChangedNoResult(t *testing.T) {
	tap, err := countTAP([]byte("# ok 9\nok 1 a\nnot ok 2 b\nok 3 c\n"))
	if err != nil {
		t.Fatal(err)
	}
	for c, want := range map[comparison]bool{
		{Original: tap, Rewritten: ratio{2, 3}, Probes: 5}: true,
		{Original: tap, Rewritten: ratio{2, 3}}:            false,
		{Original: ratio{3, 3}, Rewritten: tap, Probes: 5}: false,
		{Probes: 5}: false,
	} {
		if c.holds() != want {
			t.Errorf("%+v holds: %v, want %v", c, !want, want)
		}
	}
}
