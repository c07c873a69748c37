package printer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
	"assay/internal/tests"
)

// looseness says which parts of a call become slots whole, so that more tests can share a table.
type looseness struct{ receiver, options bool }

// loosenesses are numbered as the planner knows them, the plainest first.
var loosenesses = []looseness{{}, {receiver: true}, {options: true}, {receiver: true, options: true}}

// batch is the new tests of one target.
type batch struct {
	prefix string
	blocks []suite.Block
	// names holds each case's name as a function, and ids its name as a row.
	names, ids map[*plan.Case]string
}

// arrange names and plans a target's cases, leaving out those that the file has.
func (p *printer) arrange(group plan.Group) batch {
	b := batch{prefix: framework.TestPrefix + cmp.Or(Snake(group.Target.Symbol), "function"), names: map[*plan.Case]string{}, ids: map[*plan.Case]string{}}
	distinct, repeats := suite.Distinct(group.Cases, p.plainBody)
	p.out.Present = append(p.out.Present, repeats...)
	var cases []*plan.Case
	ids, rows := map[string]bool{}, p.unnamedRows(b.prefix)
	for _, c := range distinct {
		id := rowID(c, p.contrast(c, distinct[0]), ids)
		name := testName(b.prefix, c.Outcome, c.Condition)
		if group.Target.Doors != nil && !strings.HasSuffix(c.Condition, "(regression)") {
			name = nameAtDoor(b.prefix, c)
		}
		if at := slices.IndexFunc(distinct, func(other *plan.Case) bool { return b.names[other] == name }); at >= 0 {
			name = withContrast(name, b.prefix, p.contrast(c, distinct[at]))
		}
		if name == b.prefix && (p.tests[name] || p.file.Defined[name] && !p.hasBody(name, c)) {
			// That name says nothing of which case it is.
			name += "_" + Snake(c.Title())
			name = strings.TrimRight(name[:min(len(name), longestName)], "_")
		}
		// A regression test is about its exact call, which a name may leave out, so it is known by its body.
		needsBody := strings.HasSuffix(c.Condition, "(regression)")
		if needsBody && !strings.HasSuffix(name, "_regression") {
			name += "_regression"
		}
		name = suite.Numbered(name, "_", func(name string) bool {
			return p.tests[name] || p.file.Defined[name] && (!p.isTestOf(name, group.Target) || needsBody && !p.hasBody(name, c))
		})
		b.ids[c], b.names[c] = id, name
		ids[id], p.tests[name] = true, true
		isUnnamedRow := len(rows) > 0 && p.isKnownByCall(c) && rows[p.m.CallText(c.Plan)]
		if p.file.Defined[name] || p.hasRow(b.prefix, id, group.Target) || isUnnamedRow {
			p.out.Present = append(p.out.Present, c)
		} else {
			cases = append(cases, c)
		}
	}
	b.blocks = suite.Arrange(cases, p.loosest(cases), func(c *plan.Case, looseness int) suite.Draft {
		w := p.draft(c, looseness)
		return suite.Draft{Shape: fmt.Sprint(w.lines, w.needs, w.marks), Slots: w.slots, Lines: len(w.lines), NeedsRow: !isSpeakable(c)}
	})
	for _, block := range b.blocks {
		for _, c := range block.Cases() {
			// A row leaves its name to its table.
			p.tests[b.names[c]] = len(block.Columns) == 0
		}
	}
	return b
}

// loosest returns how loose the tables of some cases may be. One keyword is plainer in tests of its own than in a dictionary.
func (p *printer) loosest(cases []*plan.Case) int {
	given := map[string]bool{}
	for _, c := range cases {
		step := c.Plan.Steps[c.Plan.Focus]
		for i, param := range p.m.Unit.Callables[step.Call].Params {
			if param.Variadic && param.Type.Kind != plan.List {
				return len(loosenesses) - 1
			}
			if param.Optional && i < len(step.Args) && step.Args[i].Kind != plan.Omit {
				given[param.Name] = true
			}
		}
	}
	if len(given) > 1 {
		return len(loosenesses) - 1
	}
	return slices.IndexFunc(loosenesses, func(l looseness) bool { return l.options }) - 1
}

// hasBody reports whether a test of the file is that of a case, however it is laid out.
func (p *printer) hasBody(name string, c *plan.Case) bool {
	bare := strings.NewReplacer(" ", "", "\n", "", "\t", "", ",", "", "'", "", `"`, "").Replace
	return strings.Contains(bare(p.file.Functions[name].Text()), bare(p.plainBody(c)))
}

// draft writes a case with its slots left open.
func (p *printer) draft(c *plan.Case, looseness int) *writer {
	w := p.newWriter(c)
	w.looseness, w.fill = loosenesses[looseness], suite.Blank
	w.body()
	return w
}

// plainBody writes a case with no effect on the file's imports and fixtures.
func (p *printer) plainBody(c *plan.Case) string {
	w := p.m.oneLine(c)
	w.fixtures = p.fixtures
	w.body()
	return strings.Join(w.lines, "\n")
}

// mentionsIn returns the names that each test of a file uses. A test that is
// switched off is among them, so that it is not written again.
func mentionsIn(file lang.TestFile) map[string]map[string]bool {
	parsed, err := tests.Parse(context.Background(), file.Path, []byte(file.Text))
	if err != nil {
		return nil
	}
	mentions := map[string]map[string]bool{}
	for _, test := range tests.Read([]*tests.File{parsed}, nil) {
		mentions[test.Name] = test.Mentions
	}
	return mentions
}

// isTestOf reports whether a test of the file mentions a target. Syntax calls a special method without its name, and so does a request.
func (p *printer) isTestOf(name string, target *plan.Target) bool {
	member := types.LastPart(strings.TrimSuffix(target.Symbol, ".setter"))
	isRequested := target.Doors != nil && target.Doors[0].Door.Kind != plan.Query
	return isRequested || strings.HasPrefix(member, "__") || p.mentions[name][member]
}

func (p *printer) hasRow(prefix, id string, target *plan.Target) bool {
	for name := range p.mentions {
		if strings.HasPrefix(name+"_", prefix+"_") && p.cases[framework.RowName(name, id)] && p.isTestOf(name, target) {
			return true
		}
	}
	return false
}
