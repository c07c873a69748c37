package choose

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/plan"
)

// fold gives the optional parts that an entry fills to a case that has the same outcome without them, and reports
// whether that case then reaches the entry's probes. One request with every valid field does for several with one each.
func (ch *Chooser) fold(e *evaluate.Entry, probes []int) bool {
	at := slices.IndexFunc(ch.chosen, func(c *Case) bool { return c.Role == Branch && c.Entry.ResultKey() == e.ResultKey() })
	if at < 0 || e.Refuses() || ch.archive.Typical == nil {
		return false
	}
	c, source := ch.chosen[at], ch.evaluator.Source
	p := c.Entry.Plan
	for _, d := range source.Departures(e.Plan, p) {
		if d.Usual.Kind != plan.Omit || d.Depth == 0 {
			continue
		}
		for _, slot := range source.Slots(p) {
			if slot.Step == d.Step && slot.Path == d.Path && slot.Value.Kind == plan.Omit {
				if fuller, ok := source.With(slot, d.Value); ok {
					p = fuller
				}
				break
			}
		}
	}
	both := ch.evaluator.AsIs(p)
	if !both.Usable() || both.ResultKey() != e.ResultKey() || slices.ContainsFunc(slices.Concat(probes, c.probes), func(probe int) bool { return !both.Hits(probe) }) {
		return false
	}
	if both = ch.evaluator.Stabilize(both); both == nil || !ch.killsAll(both, c.mutants) {
		return false
	}
	c.Entry, c.probes = both, append(c.probes, probes...)
	c.mutants = append(c.mutants, ch.newKills(both)...)
	ch.ledger.record(c)
	return true
}
