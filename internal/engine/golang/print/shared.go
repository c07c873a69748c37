package printer

import (
	"maps"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// The cases of a route have most of their set-up in common. Their test begins with that, once.

// piece is a statement's reply or a request's body. like suits a variable for it, and typed is that variable's value.
type piece struct {
	like, text string
	typed      code.Text
}

// piece notes one, and returns its variable if it has one, and else its text.
func (w *writer) piece(like string, text, typed code.Text) code.Text {
	if name := w.held[text.Full()]; name != "" {
		return code.Raw(name)
	}
	if w.dir == "" && w.server == "" {
		w.pieces = append(w.pieces, piece{like, text.Full(), typed})
	}
	return text
}

// withHeldPieces returns a printer for one test, and the statements that give a variable to each piece that several of its cases have.
func (p *Printer) withHeldPieces(cases []*plan.Case) (_ *Printer, declarations []code.Text) {
	own, uses := *p, map[string]int{}
	own.reserved, own.held = maps.Clone(p.reserved), map[string]string{}
	for _, c := range cases {
		for _, found := range p.write(c, suite.Closed).pieces {
			if uses[found.text]++; uses[found.text] == 2 {
				own.held[found.text] = code.Fresh(found.like, own.reserved)
				declarations = append(declarations, code.Cat(own.held[found.text], " := ", found.typed))
			}
		}
	}
	return &own, declarations
}

// opening counts the items and slots of a body up to where its request has been served, and names the recorder.
type opening struct {
	items, slots int
	recorder     string
}

// sender is a function that does the opening of some cases.
type sender struct {
	name        string
	declaration code.Text
	cases       []*plan.Case
	// varied are the slots that it has parameters for.
	varied []int
}

// senderFor returns one for the blocks that open as the first does, if there are several, and else nil.
func (p *Printer) senderFor(blocks []suite.Block, drafts map[*plan.Case]body) *sender {
	shape := func(c *plan.Case) string {
		b := drafts[c]
		text := p.render(body{items: b.items[:b.opening.items]}, plain).Full()
		for _, slot := range b.slots[:b.opening.slots] {
			text += "\n" + slot.Type
		}
		return text
	}
	model := blocks[0].Rows[0].Case
	alike := slices.DeleteFunc(slices.Clone(blocks), func(b suite.Block) bool { return shape(b.Rows[0].Case) != shape(model) })
	first := drafts[model]
	if first.opening.items == 0 || len(alike) < 2 {
		return nil
	}
	s := &sender{name: code.Fresh("serve", p.reserved)}
	for _, b := range alike {
		s.cases = append(s.cases, b.Cases()...)
	}
	inner, names := *p, map[int]string{}
	inner.reserved = maps.Clone(p.reserved)
	parameters := []code.Text{code.Cat(p.t, " *", code.Qualify("testing", "T"))}
	for i, slot := range first.slots[:first.opening.slots] {
		if slices.ContainsFunc(s.cases, func(c *plan.Case) bool { return drafts[c].slots[i].Text != slot.Text }) {
			names[i] = inner.scope(first.packages...).Take(slot.Name)
			s.varied, parameters, inner.reserved[names[i]] = append(s.varied, i), append(parameters, code.Cat(names[i], " ", first.cells[i].t)), true
		}
	}
	b := inner.write(model, func(slot int) string { return names[slot] })
	lines := slices.DeleteFunc(b.items[:b.opening.items], func(it item) bool { return it.assertion == nil && it.statement.IsEmpty() })
	s.declaration = code.Format("%s := func(%s) *%s {\n%s.Helper()\n%s\nreturn %s\n}", s.name, code.Join(parameters, ", "),
		code.Qualify("net/http/httptest", "ResponseRecorder"), p.t, p.render(body{items: lines, packages: b.packages}, p.dialect), b.opening.recorder)
	return s
}

// use writes a case, with a call of the sender in place of its opening if that serves it. The sender may be nil.
func (s *sender) use(p *Printer, c *plan.Case, fill suite.Fill) body {
	b := p.write(c, fill)
	if s == nil || !slices.Contains(s.cases, c) {
		return b
	}
	args := []code.Text{code.Raw(p.t)}
	for _, slot := range s.varied {
		if column := fill(slot); column != "" {
			args = append(args, code.Raw(column))
		} else {
			args = append(args, b.cells[slot].text)
		}
	}
	sending := item{statement: code.Cat(b.opening.recorder, " := ", s.name, "(", code.Join(args, ", "), ")")}
	b.items = append([]item{sending}, b.items[b.opening.items:]...)
	return b
}
