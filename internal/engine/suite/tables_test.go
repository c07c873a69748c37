package suite_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// arrange plans tests that are given as words: a shape, then its slots. A slot
// in brackets is mutable, one with a "!" is for each row, and the last
// is expected. A shape that begins with "long" has a long body, and at looseness 1 only its first letter counts.
func arrange(loosest int, mocks []plan.Field, tests ...string) ([]*plan.Case, []suite.Block) {
	var cases []*plan.Case
	for _, test := range tests {
		cases = append(cases, &plan.Case{Outcome: test, Plan: plan.Plan{Mocks: mocks}})
	}
	return cases, suite.Arrange(cases, loosest, func(c *plan.Case, looseness int) suite.Draft {
		words := strings.Fields(c.Outcome)
		d := suite.Draft{Shape: strings.TrimPrefix(words[0], "-"), Lines: 1}
		if strings.HasPrefix(d.Shape, "long") {
			d.Lines = 10
		}
		if looseness > 0 && d.Shape != "" {
			d.Shape, d.Slots = d.Shape[:1], []suite.Slot{{Name: "n", Text: words[0]}}
		}
		for i, word := range words[1:] {
			_, typeName, _ := strings.Cut(word, ":")
			d.Slots = append(d.Slots, suite.Slot{Name: "n", Text: word, Type: typeName, Mutable: word[0] == '[', EachRow: word[0] == '!', Expected: i == len(words)-2})
		}
		return d
	})
}

func TestWhichCasesFormATable(t *testing.T) {
	fake := []plan.Field{{Value: plan.Value{Kind: plan.Func}}}
	for _, tt := range []struct {
		name, tests string
		loosest     int
		mocks       []plan.Field
		// want gives each block as its number of rows and the first slots of its columns.
		want string
	}{
		{name: "a value that never differs is no column", tests: "f 1 0 2,f 2 0 4,f 3 0 6", want: "3[0 2]"},
		{name: "unless each row is to have its own", tests: "f 1 !0,f 2 !0,f 3 !0", want: "3[0 1]"},
		{name: "one long test is no table", tests: "long 1 !0", want: "1[]"},
		{name: "two short tests stay apart", tests: "f 1 2,f 2 4", want: "1[] 1[]"},
		{name: "two long tests share a body", tests: "long 1 2,long 2 4", want: "2[0 1]"},
		{name: "a table stands where its first case does", tests: "g 1,f 1,h 1,f 2,f 3", want: "1[] 3[0] 1[]"},
		{name: "a column has one type", tests: "f 1:int,f 2:int,f 3:text", want: "1[] 1[] 1[]"},
		{name: "a case without a shape is no row", tests: "- 1,- 2,- 3", want: "1[] 1[] 1[]"},
		{name: "equal inputs share a column", tests: "f 1 1 0,f 2 2 0,f 3 3 0", want: "3[0]"},
		{name: "mutable inputs do not", tests: "f [1] [1] 0,f [2] [2] 0,f [3] [3] 0", want: "3[0 1]"},
		{name: "nor does a result", tests: "f 1 1,f 2 2,f 3 3", want: "3[0 1]"},
		{name: "unless a fake passes it on", tests: "f 1 1,f 2 2,f 3 3", mocks: fake, want: "3[0]"},
		{name: "small sets merge into a looser table", tests: "fa 1,fb 2,fa 3,fb 4", loosest: 1, want: "4[0 1]"},
		{name: "one odd case loosens nothing", tests: "fa 1,fa 2,fa 3,fb 4", loosest: 1, want: "3[0] 1[]"},
		{name: "a full table stays plain", tests: "fa 1,fa 2,fa 3,fa 4,fa 5,fa 6,fb 1,fc 2,fd 3", loosest: 1, want: "6[0] 3[0 1]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, blocks := arrange(tt.loosest, tt.mocks, strings.Split(tt.tests, ",")...)
			var got []string
			for _, b := range blocks {
				got = append(got, fmt.Sprintf("%d%v", len(b.Rows), b.Columns))
			}
			if strings.Join(got, " ") != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

// expand fills the body of a block's first row from one of its rows, as a printer and a runner do between them.
func expand(b suite.Block, row suite.Draft) string {
	words := []string{b.Rows[0].Shape}
	names, fill := b.Name("", scopeWith().Take)
	for i, slot := range b.Rows[0].Slots {
		if column := slices.Index(names, fill(i)); column >= 0 {
			slot = row.Slots[b.Columns[column]]
		}
		words = append(words, slot.Text)
	}
	return strings.Join(words[min(b.Looseness, 1):], " ")
}

func TestExpandingThePlanGivesBackExactlyItsCases(t *testing.T) {
	random, tables := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 2000 {
		tests := make([]string, random.IntN(14))
		for i := range tests {
			tests[i] = pick("fa", "fa", "fb", "g", "long") + " " + pick("1", "2") + " " + pick("1", "2", "[]") + " " + pick("1", "1", "1:text")
		}
		cases, blocks := arrange(random.IntN(2), nil, tests...)
		got := make([]string, len(tests))
		for _, b := range blocks {
			if (len(b.Rows) > 1) != (len(b.Columns) > 0) {
				t.Fatalf("%q: a block has %d rows and %d columns", tests, len(b.Rows), len(b.Columns))
			}
			tables += min(len(b.Columns), 1)
			for _, row := range b.Rows {
				text := row.Case.Outcome
				if len(b.Columns) > 0 {
					text = expand(b, row)
				}
				got[slices.Index(cases, row.Case)] += text
			}
		}
		if !slices.Equal(got, tests) {
			t.Fatalf("planned %q\nand got %q", tests, got)
		}
	}
	if tables < 500 {
		t.Errorf("only %d tables were tried", tables)
	}
}

func TestACaseThatIsTallerAsARowStaysASingleTest(t *testing.T) {
	cases := []*plan.Case{{Outcome: "a"}, {Outcome: "b"}, {Outcome: "tall"}, {Outcome: "c"}}
	blocks := suite.Arrange(cases, 0, func(c *plan.Case, _ int) suite.Draft {
		return suite.Draft{Shape: "f", Slots: []suite.Slot{{Text: c.Outcome}}, RowLines: len(c.Outcome), OwnLines: 3}
	})
	if len(blocks) != 2 || len(blocks[0].Rows) != 3 || blocks[1].Rows[0].Case != cases[2] || len(blocks[1].Columns) > 0 {
		t.Errorf("got %+v, want a table of three and the tall case alone", blocks)
	}
}
