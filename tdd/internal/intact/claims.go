package intact

import (
	"slices"
	"strings"

	"assay/internal/tests"
	"assay/tdd/internal/change"
)

// claim is a fact and the test that checks it.
type claim struct {
	tests.Fact
	test *tests.Test
}

func (c *comparison) compareClaims(written []*tests.Test) {
	// Every claim that is kept is settled first, so that none of them is taken for a changed one.
	dropped := map[*tests.Test][]tests.Fact{}
	for _, old := range written {
		for _, fact := range old.Facts {
			if !c.isKept(old, fact) && !c.subjectIsGone(namesIn(fact)) {
				dropped[old] = append(dropped[old], fact)
			}
		}
	}
	for _, old := range written {
		if len(dropped[old]) > 0 {
			c.explain(old, dropped[old])
		}
	}
}

func namesIn(fact tests.Fact) map[string]bool {
	names := map[string]bool{}
	for _, name := range slices.Concat(fact.Subject.Names(), fact.Expected.Names()) {
		names[name] = true
	}
	return names
}

func (c *comparison) isKept(old *tests.Test, fact tests.Fact) bool {
	keepers := c.pool.byKey[fact.Key()]
	if len(keepers) == 0 {
		isOther := func(now claim) bool { return !c.implies(now.Fact, fact) }
		keepers = slices.DeleteFunc(c.pool.at(c.pool.ofTest[c.twins[old]]), isOther)
		if !slices.ContainsFunc(keepers, func(now claim) bool { return now.Guard == "" }) {
			keepers = slices.DeleteFunc(c.pool.mayImply(fact), isOther)
		}
		if len(keepers) == 0 {
			return false
		}
		c.pool.spoken[keepers[0].Key()] = true
	}
	if fact.Guard == "" && !slices.ContainsFunc(keepers, func(now claim) bool { return now.Guard == "" }) {
		c.report(Loosened, old, keepers[0], fact.String(), fact.String()+", which "+keepers[0].Guard, "may no longer check `%s`, which now %s", fact, keepers[0].Guard)
	}
	return true
}

// implies reports whether today's claim says at least what the old one did,
// allowing for renames and for arguments that were only added or only removed.
func (c *comparison) implies(now, old tests.Fact) bool {
	if !c.sameCallee(now, old) || now.Loosens(old) {
		return false
	}
	if now.Subject.Opaque && !old.Subject.Opaque {
		return now.HasRow(old)
	}
	if old.Subject.Opaque && now.Relation == old.Relation {
		return change.IsSubsequence(inputsOf(old.Subject), inputsOf(now.Subject)) && change.IsSubsequence(inputsOf(old.Expected), inputsOf(now.Expected))
	}
	isRenamed := func(was, is string) bool { return c.set.API.Vanished[strings.TrimPrefix(was, "~")] && is[0] != '=' }
	return nested(inputsOf(now.Subject), inputsOf(old.Subject)) && now.Implies(old, isRenamed)
}

// sameCallee reports whether today's claim is still about the function that the old one was about.
func (c *comparison) sameCallee(now, old tests.Fact) bool {
	names := slices.DeleteFunc(old.Subject.Names(), func(name string) bool { return name == "?" })
	offered := now.Subject.Names()
	if len(names) == 0 || slices.Contains(offered, names[0]) {
		return true
	}
	return c.set.API.Vanished[names[0]] && slices.ContainsFunc(offered, func(name string) bool { return c.set.API.Declared[name] })
}

// inputsOf lists a term's constants and constant indexes.
func inputsOf(t tests.Term) []string {
	return slices.DeleteFunc(slices.Clone(t.Atoms), func(atom string) bool { return atom[0] != '=' && !strings.HasPrefix(atom, "~#") })
}

func nested(a, b []string) bool { return change.IsSubsequence(a, b) || change.IsSubsequence(b, a) }

// explain reports the claims of one test that nothing keeps.
func (c *comparison) explain(old *tests.Test, dropped []tests.Fact) {
	twin := c.twins[old]
	if twin != nil && (len(twin.Facts) == 0 || old.Asserts() && !twin.Asserts()) {
		c.report(Lost, old, claim{}, "", "", "no longer asserts anything that can fail; it checked `%s`", dropped[0].Quoted())
		return
	}
	var orphans []tests.Fact
	for _, fact := range dropped {
		switch now, found := c.successor(twin, fact); {
		case !found:
			orphans = append(orphans, fact)
		case fact.Relation == tests.Runs:
		case now.Loosens(fact):
			c.report(Loosened, old, now, fact.String(), now.String(), "checked `%s` and now only checks `%s`", fact, now)
		default:
			c.report(Changed, old, now, fact.String(), now.String(), "expected `%s` and now expects `%s`", fact, now)
		}
	}
	if twin == nil && len(orphans) == len(old.Facts) {
		c.report(Lost, old, claim{}, "", "", "was deleted, and no test checks `%s` any more", orphans[0])
		return
	}
	for _, fact := range orphans {
		switch {
		case fact.Relation == tests.Runs:
		case fact.InTable:
			c.report(Lost, old, claim{}, "", "", "has lost the case `%s`", fact)
		case len(orphans) < len(dropped):
			// A new outcome often has fewer parts than the old one.
			c.report(Changed, old, claim{}, fact.String(), "", "no longer checks `%s`", fact.Quoted())
		default:
			c.report(Loosened, old, claim{}, fact.String(), "", "no longer checks `%s`", fact.Quoted())
		}
	}
}

// successor finds the fresh claim that took an old one's place. Outside the same
// test it must have the same input, or deleting one test and adding another would pass.
func (c *comparison) successor(twin *tests.Test, old tests.Fact) (claim, bool) {
	sameCallee := func(now claim) bool { return c.sameCallee(now.Fact, old) }
	isFree := func(now claim) bool { return !c.pool.spoken[now.Key()] }
	sameSubject := func(now claim) bool { return slices.Equal(now.Subject.Atoms, old.Subject.Atoms) }
	own, alike := c.pool.ofTest[twin], c.pool.withLiterals[literalsOf(old)]
	for _, rule := range []struct {
		among []int
		fits  func(claim) bool
	}{
		{own, sameSubject},
		{alike, sameSubject},
		{alike, func(now claim) bool { return sameCallee(now) && isFree(now) }},
		{alike, func(now claim) bool { return sameCallee(now) && old.InTable && now.Relation != old.Relation }},
		{own, func(now claim) bool {
			return isFree(now) && sameCallee(now) && slices.Equal(now.Expected.Atoms, old.Expected.Atoms) && now.Relation == old.Relation
		}},
		{own, func(now claim) bool { return isFree(now) && !old.InTable }},
		{c.pool.opaque, sameCallee},
	} {
		for _, i := range rule.among {
			if now := c.pool.fresh[i]; rule.fits(now) {
				c.pool.spoken[now.Key()] = true
				return now, true
			}
		}
	}
	return claim{}, false
}
