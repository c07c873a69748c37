package intact

import (
	"slices"
	"strings"

	"assay/internal/tests"
)

// pool holds the claims of today's new and edited tests that run.
type pool struct {
	byKey map[string][]claim
	// fresh are the claims that the base does not make word for word.
	fresh []claim
	// spoken has the keys of the fresh claims that already stand for one of the base's.
	spoken map[string]bool

	// These hold places in fresh, in order, since a change may edit thousands of tests.
	ofTest map[*tests.Test][]int
	// withInput has those with each input, and byRarest has each under the input of its own that the fewest share, or "".
	withInput, byRarest map[string][]int
	// withLiterals has those whose subjects have just the same literals.
	withLiterals map[string][]int
	opaque       []int
}

func literalsOf(fact tests.Fact) string { return strings.Join(fact.Subject.Literals(), "\x00") }

func (p *pool) index() {
	p.ofTest, p.withInput, p.byRarest, p.withLiterals = map[*tests.Test][]int{}, map[string][]int{}, map[string][]int{}, map[string][]int{}
	for i, c := range p.fresh {
		p.ofTest[c.test], p.withLiterals[literalsOf(c.Fact)] = append(p.ofTest[c.test], i), append(p.withLiterals[literalsOf(c.Fact)], i)
		for _, input := range slices.Compact(slices.Sorted(slices.Values(inputsOf(c.Subject)))) {
			p.withInput[input] = append(p.withInput[input], i)
		}
		if c.Subject.Opaque {
			p.opaque = append(p.opaque, i)
		}
	}
	for i, c := range p.fresh {
		p.byRarest[p.rarest(c.Fact)] = append(p.byRarest[p.rarest(c.Fact)], i)
	}
}

func (p *pool) rarest(fact tests.Fact) string {
	inputs := inputsOf(fact.Subject)
	if len(inputs) == 0 {
		return ""
	}
	return slices.MinFunc(inputs, func(a, b string) int { return len(p.withInput[a]) - len(p.withInput[b]) })
}

// mayImply lists the fresh claims whose inputs may be among an old one's, or hold them.
func (p *pool) mayImply(old tests.Fact) []claim {
	if p.rarest(old) == "" {
		return slices.Clone(p.fresh)
	}
	places := slices.Concat(p.opaque, p.byRarest[""], p.withInput[p.rarest(old)])
	for _, input := range inputsOf(old.Subject) {
		places = append(places, p.byRarest[input]...)
	}
	return p.at(slices.Compact(slices.Sorted(slices.Values(places))))
}

func (p *pool) at(places []int) (claims []claim) {
	for _, i := range places {
		claims = append(claims, p.fresh[i])
	}
	return claims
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
	p.index()
	return p
}
