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

type pool struct {
	byKey map[string][]claim
	// fresh are the claims that the base does not make word for word.
	fresh []claim
	// spoken has the keys of the fresh claims that already stand for one of the base's.
	spoken map[string]bool
}

// newPool leaves unchanged tests out: two tests can make one claim under
// different mocks, so an old test does not stand in for a deleted one.
func (c *comparison) newPool() *pool {
	p := &pool{byKey: map[string][]claim{}, spoken: map[string]bool{}}
	unchanged, oldKeys := map[*tests.Test]bool{}, map[string]bool{}
	for _, old := range c.before.Tests {
		if twin := c.twins[old]; twin != nil && twin.Digest == old.Digest {
			unchanged[twin] = true
			continue
		}
		for _, fact := range old.Facts {
			oldKeys[fact.Key()] = true
		}
	}
	for _, t := range c.now.Tests {
		if unchanged[t] || !c.now.mayRun(t) {
			continue
		}
		for _, fact := range t.Facts {
			key := fact.Key()
			if p.byKey[key] = append(p.byKey[key], claim{fact, t}); !oldKeys[key] {
				p.fresh = append(p.fresh, claim{fact, t})
			}
		}
	}
	return p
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
		keepers = slices.DeleteFunc(slices.Clone(c.pool.fresh), func(now claim) bool { return !c.implies(now.Fact, fact) })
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
	sameInput := func(now claim) bool {
		return c.sameCallee(now.Fact, old) && slices.Equal(now.Subject.Literals(), old.Subject.Literals())
	}
	unclaimed := func(now claim) bool { return now.test == twin && !c.pool.spoken[now.Key()] }
	for _, fits := range []func(claim) bool{
		func(now claim) bool { return now.test == twin && slices.Equal(now.Subject.Atoms, old.Subject.Atoms) },
		func(now claim) bool { return slices.Equal(now.Subject.Atoms, old.Subject.Atoms) },
		func(now claim) bool { return sameInput(now) && !c.pool.spoken[now.Key()] },
		func(now claim) bool { return sameInput(now) && old.InTable && now.Relation != old.Relation },
		func(now claim) bool {
			return unclaimed(now) && c.sameCallee(now.Fact, old) && slices.Equal(now.Expected.Atoms, old.Expected.Atoms) && now.Relation == old.Relation
		},
		func(now claim) bool { return unclaimed(now) && !old.InTable },
		func(now claim) bool { return now.Subject.Opaque && c.sameCallee(now.Fact, old) },
	} {
		if at := slices.IndexFunc(c.pool.fresh, fits); at >= 0 {
			c.pool.spoken[c.pool.fresh[at].Key()] = true
			return c.pool.fresh[at], true
		}
	}
	return claim{}, false
}
