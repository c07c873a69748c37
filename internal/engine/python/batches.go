package python

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

const (
	// fewestRows is the number of like tests at which a table gets shorter than functions.
	fewestRows = 3
	// ownTableRows is the number at which they keep a table to themselves.
	ownTableRows = 6
	// openSlot stands for each plain value in a draft.
	openSlot = "?"
)

// draft is a test that has been written once, with its plain values left open.
type draft struct {
	c *plan.Case
	// name is its name as a function, and id its name as a row.
	name, id string
	shape    string
	slots    []slot
}

// batch is the tests of one target that differ only in their plain values.
type batch struct {
	prefix string
	looseness
	drafts []draft
}

// draft sorts a target's cases into batches, leaving out those that the file has.
func (p *printer) draft(group plan.Group) []batch {
	prefix := "test_" + snake(group.Target.Symbol)
	if prefix == "test_" {
		prefix = "test_function"
	}
	var drafts []draft
	ids, rows := map[string]bool{}, p.unnamedRows(prefix)
	bodies := map[string]bool{}
	for _, c := range group.Cases {
		// Two plans can differ only in what is not printed, such as the reply of an idle fake.
		body := p.plainBody(c)
		if bodies[body] {
			p.out.Present = append(p.out.Present, c)
			continue
		}
		bodies[body] = true
		d := draft{c: c, id: numbered(rowID(c.Condition), " #", func(id string) bool { return ids[id] })}
		d.name = numbered(testName(prefix, c.Outcome, c.Condition), "_", func(name string) bool {
			return p.tests[name] || p.file.defined[name] && !p.isTestOf(name, group.Target)
		})
		ids[d.id], p.tests[d.name] = true, true
		if p.file.defined[d.name] || p.hasRow(prefix, d.id, group.Target) || len(rows) > 0 && rows[p.callRead(c)] {
			p.out.Present = append(p.out.Present, c)
		} else {
			drafts = append(drafts, d)
		}
	}
	var batches []batch
	for _, alike := range p.batches(prefix, drafts, looseness{receiver: true, options: true}) {
		batches = append(batches, p.tighten(alike)...)
	}
	return batches
}

// plainBody writes a case with no effect on the file's imports and fixtures.
func (p *printer) plainBody(c *plan.Case) string {
	w := p.m.oneLine(c)
	w.fixtures = p.fixtures
	w.body()
	return strings.Join(w.lines, "\n")
}

// batches groups drafts by the shape that they have at some looseness.
func (p *printer) batches(prefix string, drafts []draft, loose looseness) []batch {
	var batches []batch
	for _, d := range drafts {
		w := p.newWriter(d.c)
		w.looseness, w.fill = loose, func(int, slot) expr { return atom(openSlot) }
		w.body()
		d.slots, d.shape = w.slots, fmt.Sprint(w.lines, w.needs, w.marks, len(w.slots))
		i := slices.IndexFunc(batches, func(b batch) bool { return b.drafts[0].shape == d.shape })
		if i < 0 {
			i, batches = len(batches), append(batches, batch{prefix: prefix, looseness: loose})
		}
		batches[i].drafts = append(batches[i].drafts, d)
	}
	return batches
}

// tighten splits off the tests that fill a plain table, and gives the rest the least looseness that they need.
func (p *printer) tighten(loose batch) []batch {
	var own, small []batch
	var rest []draft
	for _, b := range p.batches(loose.prefix, loose.drafts, looseness{}) {
		if len(b.drafts) >= ownTableRows {
			own = append(own, b)
		} else {
			small, rest = append(small, b), append(rest, b.drafts...)
		}
	}
	if len(small) < 2 || len(rest) < fewestRows || len(small) == 2 && len(small[1].drafts) == 1 && len(rest) > fewestRows {
		return append(own, small...)
	}
	for _, level := range []looseness{{receiver: true}, {options: true}} {
		if merged := p.batches(loose.prefix, rest, level); len(merged) == 1 {
			return append(own, merged...)
		}
	}
	return append(own, p.batches(loose.prefix, rest, loose.looseness)...)
}

// isTestOf reports whether a function of the file mentions a target.
func (p *printer) isTestOf(name string, target *plan.Target) bool {
	body := undecorated(p.file.functions[name]).Field("body").Text()
	member := lastPart(strings.TrimSuffix(target.Symbol, ".setter"))
	return strings.HasPrefix(member, "__") || strings.Contains(body, member)
}

// unnamedRows returns the calls that a target's tables make in rows with no id.
func (p *printer) unnamedRows(prefix string) map[string]bool {
	calls := map[string]bool{}
	for _, tested := range p.tested {
		if function := p.file.functions[tested.Test]; strings.HasPrefix(tested.Test, prefix) && strings.Contains(function.Text(), "parametrize") {
			calls[p.m.CallText(tested.Plan)] = true
		}
	}
	return calls
}

func (p *printer) hasRow(prefix, id string, target *plan.Target) bool {
	for name := range p.file.functions {
		if name != prefix && !strings.HasPrefix(name, prefix+"_") || !p.isTestOf(name, target) {
			continue
		}
		if p.cases[name+"["+id+"]"] {
			return true
		}
	}
	return false
}
