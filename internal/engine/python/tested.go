package python

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// row is one set of arguments for a test function.
type row struct {
	id    string
	cells map[string]*syntax.Node
}

// rowsOf returns the rows of a function's table. One with no table has one empty row.
func rowsOf(function *syntax.Node) []row {
	rows := []row{{}}
	for _, decorator := range function.Parts() {
		if !decorator.Is("decorator") {
			continue
		}
		text, args := decorator.Text(), decorator.Child("call").Field("arguments").Parts()
		if strings.Contains(text, "mark.skip") || strings.Contains(text, "mark.xfail") || strings.Contains(text, "patch") && len(args) < 2 {
			return nil
		}
		if strings.HasSuffix(decorator.Child("call").Field("function").Text(), "parametrize") && len(args) >= 2 {
			rows = tableRows(args[0], args[1])
		}
	}
	return rows
}

func tableRows(header, table *syntax.Node) []row {
	names := strings.FieldsFunc(header.Text(), func(r rune) bool { return strings.ContainsRune("\"'()[], \n\t", r) })
	var rows []row
	for _, n := range table.Parts() {
		cells, found := []*syntax.Node{n}, row{cells: map[string]*syntax.Node{}}
		if strings.HasSuffix(n.Field("function").Text(), "param") {
			cells = n.Field("arguments").Parts()
		} else if len(names) > 1 {
			cells = n.Parts()
		}
		for i, cell := range cells {
			if cell.Is("keyword_argument") && cell.Field("name").Text() == "id" {
				id, _ := unquote(cell.Field("value").Text())
				found.id = id.Text
			} else if i < len(names) {
				found.cells[names[i]] = cell
			}
		}
		rows = append(rows, found)
	}
	return rows
}

func (m *module) Tested(file lang.TestFile) []lang.TestedCall {
	s := surveyOf(file.Text, m.packageOf(file.Path))
	fixtures := map[string]*syntax.Node{}
	for name, function := range s.functions {
		if body := undecorated(function).Field("body").Parts(); strings.Contains(function.Child("decorator").Text(), "fixture") && len(body) > 0 {
			if last := body[len(body)-1]; last.Is("return_statement") && len(last.Parts()) == 1 && (len(body) == 1 || len(body) == 2 && body[0].Child("string") != nil) {
				fixtures[name] = last.Parts()[0]
			}
		}
	}
	var calls []lang.TestedCall
	var visit func(block *syntax.Node, prefix string)
	visit = func(block *syntax.Node, prefix string) {
		for _, statement := range block.Parts() {
			definition := undecorated(statement)
			name := definition.Field("name").Text()
			if definition.Is("class_definition") && len(rowsOf(statement)) > 0 {
				visit(definition.Field("body"), prefix+name+"::")
			}
			if !definition.Is("function_definition") || !strings.HasPrefix(name, "test") {
				continue
			}
			for _, row := range rowsOf(statement) {
				t := testReader{reader: m.newReader(s.bindings), test: prefix + name}
				if row.id != "" {
					t.test += "[" + row.id + "]"
				}
				maps.Copy(t.cells, fixtures)
				maps.Copy(t.cells, row.cells)
				t.block(definition.Field("body"))
				calls = append(calls, t.calls...)
			}
		}
	}
	visit(s.root, "")
	return calls
}

// testReader reads one test, up to the first statement that it cannot follow.
type testReader struct {
	*reader
	test  string
	calls []lang.TestedCall
}

func (t *testReader) block(body *syntax.Node) {
	for _, statement := range body.Parts() {
		switch first := statement.Child("call").Field("function"); {
		case statement.Is("assert_statement"):
			t.assertion(statement.Parts()[0])
		case strings.HasSuffix(first.Text(), ".assertEqual") && len(first.Parent.Field("arguments").Parts()) >= 2:
			args := first.Parent.Field("arguments").Parts()
			t.record(args[0], args[1])
		case statement.Is("with_statement") && strings.Contains(strings.ToLower(statement.Child("with_clause").Text()), "raises("):
			before := len(t.steps)
			if inner := statement.Field("body").Parts(); len(inner) == 1 && t.statement(inner[0]) && len(t.steps) > before {
				t.add(len(t.steps)-1, len(t.steps)-1, nil)
			}
			return
		case !t.statement(statement):
			return
		}
	}
}

func (t *testReader) assertion(n *syntax.Node) {
	n = t.resolve(n)
	parts := n.Parts()
	switch {
	case n.Is("comparison_operator") && len(n.Children) == 3 && n.Children[1].Is("==", "is"):
		t.record(parts[0], parts[1])
	case slices.Contains([]string{"math.isnan", "isinstance"}, n.Field("function").Text()) && len(n.Field("arguments").Parts()) > 0:
		t.record(n.Field("arguments").Parts()[0], nil)
	}
}

// record notes an asserted call. A read of an object also vouches for the last call that made or changed it.
func (t *testReader) record(subject, want *syntax.Node) {
	i, ok := t.step(subject)
	if !ok {
		if inner := t.whole(subject); inner != nil {
			t.record(inner, nil)
		}
		return
	}
	t.add(i, i, want)
	step := t.steps[i]
	if step.Receiver == nil || !t.m.unit.Callables[step.Call].Reads {
		return
	}
	for j := i - 1; j >= step.Receiver.Index(); j-- {
		if other := t.steps[j]; j == step.Receiver.Index() ||
			other.Receiver != nil && other.Receiver.Index() == step.Receiver.Index() && !t.m.unit.Callables[other.Call].Reads {
			t.add(j, i, nil)
			return
		}
	}
}

// whole returns the expression that another one shows a part or a view of, or nil.
func (t *testReader) whole(part *syntax.Node) *syntax.Node {
	switch part = t.resolve(part); {
	case part.Is("attribute", "subscript"):
		return part.Parts()[0]
	case part.Is("list_comprehension"):
		return part.Child("for_in_clause").Field("right")
	case slices.Contains([]string{"str", "len", "islice", "collect"}, part.Field("function").Text()):
		if args := part.Field("arguments").Parts(); len(args) > 0 {
			return args[0]
		}
	}
	return nil
}

func (t *testReader) add(focus, last int, want *syntax.Node) {
	tested := lang.TestedCall{Example: plan.Example{Plan: t.planFor(focus, last)}, Test: t.test}
	if v, ok := t.value(want); ok && !v.Has(plan.Var) {
		want = t.resolve(want)
		tested.Want, tested.Line, tested.WantStart, tested.WantEnd = &v, want.Line, want.Start, want.End
	}
	t.calls = append(t.calls, tested)
}
