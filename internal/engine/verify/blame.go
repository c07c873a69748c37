package verify

import (
	"cmp"
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// places says which cases a line of a test file is there for. It reads the
// text as it will be offered, since a formatter has moved what the printer wrote.
type places struct {
	root  *tree.Node
	cases []*plan.Case
	// titles has the lines where each case, its row and its test are named, and mentions the names that its test uses.
	titles   map[*plan.Case][]int
	mentions map[*plan.Case]map[string]bool
}

func placesIn(ctx context.Context, file lang.TestFile, names map[*plan.Case]string) places {
	p := places{root: tree.Nothing, cases: slices.Collect(maps.Keys(names)), titles: map[*plan.Case][]int{}, mentions: map[*plan.Case]map[string]bool{}}
	if root, err := tree.Parse(ctx, file.Path, []byte(file.Text)); err == nil {
		p.root = root
	}
	lines := strings.Split(file.Text, "\n")
	for _, test := range tested.Read(ctx, file) {
		for c, name := range names {
			own := casesNamed(test, name, lines)
			if len(own) == 0 && !test.Yields(name) {
				continue
			}
			p.titles[c], p.mentions[c] = append(p.titles[c], test.Line), test.Mentions
			for _, written := range own {
				p.titles[c] = append(p.titles[c], written.RowLine)
				for _, title := range written.Titles {
					p.titles[c] = append(p.titles[c], 1+strings.Count(file.Text[:title[0]], "\n"))
				}
			}
		}
	}
	return p
}

// Lines returns where each of some named cases is written: a line that is its own, if it has one.
func Lines(ctx context.Context, file lang.TestFile, names map[*plan.Case]string) map[*plan.Case]int {
	titles, lines, users := placesIn(ctx, file, names).titles, map[*plan.Case]int{}, map[int]int{}
	for _, own := range titles {
		for _, line := range slices.Compact(slices.Sorted(slices.Values(own))) {
			users[line]++
		}
	}
	for c, own := range titles {
		own = slices.DeleteFunc(own, func(line int) bool { return line == 0 })
		lines[c] = slices.MinFunc(own, func(a, b int) int { return cmp.Or(users[a]-users[b], b-a) })
	}
	return lines
}

// casesNamed returns those of a test's cases that a runner may report under a name.
func casesNamed(test *tests.Test, name string, lines []string) []tests.Case {
	where := func(holds func(tests.Case) bool) []tests.Case {
		return slices.DeleteFunc(slices.Clone(test.Cases), func(c tests.Case) bool { return !holds(c) })
	}
	// A runner may spell a space as an underscore.
	named := where(func(c tests.Case) bool {
		return strings.ReplaceAll(c.Name, " ", "_") == strings.ReplaceAll(name, " ", "_")
	})
	if len(named) > 0 || !test.Yields(name) {
		return named
	}
	// A row without an id is named for its values.
	isBare := func(c tests.Case) bool { return c.RowLine > 0 && c.Name == test.Name }
	id := punctuation.ReplaceAllString(strings.TrimPrefix(name, test.Name), "")
	alike := where(func(c tests.Case) bool {
		return isBare(c) && punctuation.ReplaceAllString(lines[c.RowLine-1], "") == id
	})
	if len(alike) > 0 {
		return alike
	}
	return where(isBare)
}

var punctuation = regexp.MustCompile(`\W`)

// blame returns the cases that a complaint about a line falls on: a row, a test, all rows of a
// table, or those that use an import or a helper. Where it cannot tell, that is all of them.
func (p places) blame(line int, message string) []*plan.Case {
	var blamed []*plan.Case
	var declared []string
	for _, statement := range p.root.Kids {
		if first, last := extent(statement); first <= line && line <= last {
			blamed, declared = append(blamed, p.around(statement, line)...), append(declared, declaredBy(statement)...)
		}
	}
	if len(blamed) > 0 {
		return blamed
	}
	// Of the names in one import, the message may single some out.
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" `'\".,:()", r) })
	named := slices.DeleteFunc(slices.Clone(declared), func(name string) bool { return !slices.Contains(words, name) })
	if len(named) > 0 {
		declared = named
	}
	blamed = p.where(func(c *plan.Case) bool {
		return slices.ContainsFunc(declared, func(name string) bool { return p.mentions[c][name] })
	})
	if len(blamed) > 0 {
		return blamed
	}
	return p.cases
}

// around returns the cases that are named in the smallest part of a node that has both the line and any such name.
func (p places) around(n *tree.Node, line int) []*plan.Case {
	first, last := extent(n)
	if line < first || last < line {
		return nil
	}
	for _, kid := range n.Kids {
		if inner := p.around(kid, line); len(inner) > 0 {
			return inner
		}
	}
	return p.where(func(c *plan.Case) bool {
		return slices.ContainsFunc(p.titles[c], func(title int) bool { return first <= title && title <= last })
	})
}

func (p places) where(holds func(*plan.Case) bool) []*plan.Case {
	return slices.DeleteFunc(slices.Clone(p.cases), func(c *plan.Case) bool { return !holds(c) })
}

// extent returns a node's first and last lines. Its own may be unset, or leave out its decorators.
func extent(n *tree.Node) (first, last int) {
	first = math.MaxInt
	if n.Line > 0 {
		first, last = n.Line, n.EndLine
	}
	for _, kid := range n.Kids {
		from, to := extent(kid)
		first, last = min(first, from), max(last, to)
	}
	return first, last
}

// declaredBy returns the names that a top-level statement binds. A method goes by its type.
func declaredBy(n *tree.Node) (names []string) {
	switch {
	case n.Is(tree.Function), n.Is(tree.Class), n.Is(tree.Name):
		name, _, _ := strings.Cut(n.Text, ".")
		return []string{name}
	case n.Is(tree.Assign):
		return declaredBy(n.Kids[0])
	case n.Is(tree.Block), n.Is(tree.List), n.Is(tree.Record), n.Is(tree.Pair):
		for _, kid := range n.Kids {
			names = append(names, declaredBy(kid)...)
		}
	}
	return names
}
