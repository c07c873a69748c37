// Package intact compares the tests of a base with today's. It goes by what they
// claim and whether they ran, not by their names, so a test may be renamed, moved
// or folded into a table, but may not stop checking what it checked.
package intact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
)

// Kind says how grave a finding is.
type Kind uint8

// The kinds of finding.
const (
	// Changed is an expected value, or the input for it, that differs.
	Changed Kind = iota
	// Loosened is an assertion that was dropped, made vague or made conditional.
	Loosened
	// Lost is a test or a case that was deleted or emptied.
	Lost
	// Silenced is a test that is still written, and no longer runs.
	Silenced
	// Retired is a test that was deleted with code that it needs, though it names none of that.
	Retired
)

// Finding is one way in which a test is not what it was.
type Finding struct {
	Kind Kind
	// File and Line are today's, as far as the test still has a place.
	File string
	Line int
	Test string
	// What continues a sentence that starts with the test's name.
	What string
	// Explained says that What names the edit that is to blame.
	Explained     bool
	Before, After string
	// Old is the base's test, if the finding comes from reading it.
	Old *tests.Test
}

type comparison struct {
	set         *change.Set
	before, now *Side
	twins       map[*tests.Test]*tests.Test
	pool        *pool
	findings    []Finding
	isFound     map[Finding]bool
}

// Twins pairs each test of the base with today's of the same name, if there is one.
func Twins(set *change.Set, before, now []*tests.Test) map[*tests.Test]*tests.Test {
	twins, taken, byName := map[*tests.Test]*tests.Test{}, map[*tests.Test]bool{}, map[string][]*tests.Test{}
	for _, t := range now {
		byName[t.Name] = append(byName[t.Name], t)
	}
	for _, same := range []func(old, t *tests.Test) bool{
		func(old, t *tests.Test) bool { return old.File == t.File && old.Digest == t.Digest },
		func(old, t *tests.Test) bool { return old.Digest == t.Digest },
		func(old, t *tests.Test) bool { return moved(set, old.File) == t.File },
		sharesClaim,
	} {
		for _, old := range before {
			for _, t := range byName[old.Name] {
				if twins[old] == nil && !taken[t] && same(old, t) {
					twins[old], taken[t] = t, true
				}
			}
		}
	}
	return twins
}

func sharesClaim(a, b *tests.Test) bool {
	return slices.ContainsFunc(a.Facts, func(f tests.Fact) bool {
		return slices.ContainsFunc(b.Facts, func(g tests.Fact) bool { return slices.Equal(f.Subject.Atoms, g.Subject.Atoms) })
	})
}

// moved returns today's path of a file of the base.
func moved(set *change.Set, path string) string {
	if f := set.From(path); f != nil {
		return f.Name()
	}
	return path
}

// Compare lists what the change did to the tests that ran at the base.
func Compare(set *change.Set, before, now *Side) []Finding {
	c := &comparison{set: set, before: before, now: now, twins: Twins(set, before.Tests, now.Tests), isFound: map[Finding]bool{}}
	c.pool = c.newPool()
	var edited []*tests.Test
	for _, old := range before.Tests {
		twin := c.twins[old]
		switch {
		case !before.mayRun(old) || before.unreported[old] && set.From(old.File) == nil:
		case (twin == nil || !now.mayRun(twin) || len(twin.Facts) == 0) && c.subjectIsGone(old.Mentions):
		case twin != nil && !now.mayRun(twin):
			c.silenced(twin, old.Name, len(now.Results(twin)) > 0)
		case twin != nil && c.lostCases(old, twin):
		case twin == nil || twin.Digest != old.Digest:
			edited = append(edited, old)
		}
	}
	c.compareClaims(edited)
	c.compareStrays()
	return c.findings
}

// subjectIsGone reports whether one of the names is that of a removed declaration.
func (c *comparison) subjectIsGone(names map[string]bool) bool {
	api := c.set.API
	return slices.ContainsFunc(api.Removed, func(d change.Declaration) bool {
		return names[d.Name] && (!api.Declared[d.Name] || d.Owner != "" && names[d.Owner])
	})
}

func (c *comparison) silenced(t *tests.Test, name string, skipped bool) {
	f := Finding{Kind: Silenced, File: t.File, Line: cmp.Or(t.MarkerLine, t.Line), Test: name, What: "ran at the base and is no longer collected"}
	if t.Marker != "" {
		f.What, f.Explained = "ran at the base and is now skipped by `"+t.Marker+"`", true
	} else if skipped {
		f.What = "ran at the base and is now skipped"
	}
	c.findings = append(c.findings, f)
}

// lostCases finds the cases of a test that the runner no longer runs, where
// reading the test would not show it.
func (c *comparison) lostCases(old, twin *tests.Test) bool {
	was, is := active(c.before.Results(old)), active(c.now.Results(twin))
	missing := slices.DeleteFunc(slices.Clone(was), func(r runner.Test) bool { return hasResult(is, r.Name) })
	skipped := slices.DeleteFunc(slices.Clone(missing), func(r runner.Test) bool { return !hasResult(c.now.Results(twin), r.Name) })
	if len(skipped) == 0 && len(is) < len(was) && len(is) > 0 {
		// With its tests and settings untouched, a table that shrinks follows the source.
		steered := len(c.set.With(change.Config, change.Data)) > 0 || slices.ContainsFunc(c.set.With(change.Test), func(f *change.File) bool {
			return tests.IsConftest(f.Name())
		})
		opaque := slices.ContainsFunc(old.Facts, func(f tests.Fact) bool { return f.Subject.Opaque })
		isUnexplained := steered
		if twin.Digest != old.Digest {
			// An edit that drops rows shows in the claims, unless the rows cannot be read.
			keepsClaims := len(twin.Facts) >= len(old.Facts)
			isUnexplained = (opaque || steered && keepsClaims) && !twin.IsComputed()
		}
		if isUnexplained {
			skipped = missing
		}
	}
	for _, result := range skipped {
		if !slices.ContainsFunc(c.findings, func(f Finding) bool { return f.File == twin.File && f.Test == result.Name }) {
			c.silenced(twin, result.Name, hasResult(c.now.Results(twin), result.Name))
		}
	}
	return len(skipped) > 0
}

func hasResult(results []runner.Test, name string) bool {
	return slices.ContainsFunc(results, func(r runner.Test) bool { return r.Name == name })
}

// compareStrays has only names to go by, so it lets a new name stand for a missing one.
func (c *comparison) compareStrays() {
	if slices.ContainsFunc(c.now.Tests, func(t *tests.Test) bool { return c.now.unreported[t] }) {
		return
	}
	known, running, present := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, r := range c.before.strays {
		known[r.Name] = true
	}
	all := slices.Clone(c.now.strays)
	for _, t := range c.now.Tests {
		all = append(all, c.now.Results(t)...)
	}
	for _, r := range all {
		present[r.Name], running[r.Name] = true, running[r.Name] || r.Status != runner.Skipped
	}
	spare := len(slices.DeleteFunc(active(c.now.strays), func(r runner.Test) bool { return known[r.Name] }))
	for _, r := range active(c.before.strays) {
		words := map[string]bool{}
		for _, word := range strings.FieldsFunc(r.Name, func(c rune) bool { return strings.ContainsRune(".:[]/> ", c) }) {
			words[word] = true
		}
		switch {
		case running[r.Name] || c.subjectIsGone(words):
		case !present[r.Name] && spare > 0:
			spare--
		default:
			c.silenced(&tests.Test{File: moved(c.set, r.File), Line: r.Line}, r.Name, present[r.Name])
		}
	}
}

func (c *comparison) report(kind Kind, old *tests.Test, at claim, before, after, format string, args ...any) {
	f := Finding{Kind: kind, File: moved(c.set, old.File), Line: old.Line, Test: old.Name, What: fmt.Sprintf(format, args...), Explained: true, Before: before, After: after}
	if twin := c.twins[old]; at.test != nil {
		f.File, f.Line = at.test.File, cmp.Or(at.Line, at.test.Line)
	} else if twin != nil {
		f.File, f.Line = twin.File, twin.Line
	}
	if f.Old = old; !c.isFound[f] {
		c.findings, c.isFound[f] = append(c.findings, f), true
	}
}
