package sketch

import (
	"cmp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

func (v *viewer) declare(n *tree.Node, owner, name string, value *Expr) {
	if name == "" || value == nil {
		return
	}
	value.Doc = cmp.Or(value.Doc, n.Doc)
	d := Decl{Name: name, Doc: value.Doc, Value: value, Line: n.Line, EndLine: n.EndLine, Local: v.depth > 0}
	if !d.Local {
		d.Owner = owner
	}
	v.Decls = append(v.Decls, d)
}

func (v *viewer) assign(e *Expr, n *tree.Node) {
	target, value := n.Kids[0], n.Kids[1]
	if value.Kind == tree.Imported {
		v.link(target.Text, value)
		return
	}
	e.Items = v.all(several(value))
	if n.Text == "" {
		return
	}
	targets := several(target)
	for i, item := range e.Items[:min(len(e.Items), len(targets))] {
		v.declare(n, v.owner, targets[i].Source, item)
	}
}

// link records what an import or a re-export brings in.
func (v *viewer) link(local string, n *tree.Node) {
	module := n.Kids[0].Text
	switch n.Text {
	case syntax.Everything:
		earlier := v.stars
		v.stars = func() []string { return append(earlier(), v.locate(module)) }
	default:
		if v.language == project.Go {
			local = v.program.resolver.GoLocal(v.Path, module, local)
		}
		v.imports[local] = origin{module, n.Text}
	}
}

// docstring returns the text that starts a Python body, and the statements after it.
func (v *viewer) docstring(body *tree.Node) (string, []*tree.Node) {
	if v.language == project.Python && body.Kind == tree.Block && len(body.Kids) > 0 {
		if text, ok := body.Kids[0].AsString(); ok {
			return strings.TrimSpace(text), body.Kids[1:]
		}
	}
	if body.Kind == tree.Block {
		return "", body.Kids
	}
	return "", []*tree.Node{body}
}

func (v *viewer) function(e *Expr, n *tree.Node) {
	owner, name, isMethod := strings.Cut(n.Text, ".")
	if !isMethod {
		owner, name = v.owner, n.Text
	}
	doc, body := v.docstring(n.Kids[1])
	e.Kind, e.Text, e.Doc = Function, name, doc
	if decorators := n.Kids[2]; decorators.Kind == tree.List {
		e.Of = &Expr{Items: v.all(decorators.Kids)}
	}
	for _, parameter := range n.Kids[0].Kids {
		e.Fields = append(e.Fields, v.parameter(parameter)...)
	}
	v.depth++
	e.Items = v.all(body)
	v.depth--
	v.declare(n, owner, name, e)
}

// field reads a name, or the assignment that gives it a default.
func (v *viewer) field(n *tree.Node) (Field, *tree.Node) {
	target, field := n, Field{Type: v.view(n.Type), Optional: n.Optional, Tag: n.Tag}
	if n.Kind == tree.Assign {
		target, field.Value = n.Kids[0], v.view(n.Kids[1])
	}
	field.Key = target.Text
	return field, target
}

// parameter returns one parameter, or those that it destructures.
func (v *viewer) parameter(n *tree.Node) []Field {
	field, target := v.field(n)
	switch {
	case target.Kind == tree.Name:
		return []Field{field}
	case target.Kind != tree.Record:
		return nil
	case field.Type.Is(Record):
		return field.Type.Fields
	}
	var fields []Field
	for _, part := range target.Kids {
		if part.Kind == tree.Pair {
			fields = append(fields, v.parameter(part.Kids[0])...)
		}
	}
	return fields
}

func (v *viewer) class(e *Expr, n *tree.Node) {
	doc, members := v.docstring(n.Kids[0])
	e.Kind, e.Text, e.Doc = Record, n.Text, doc
	if n.Type != nil {
		e.Of = &Expr{Items: v.all(n.Type.Kids)}
	}
	outer := v.owner
	v.owner = n.Text
	for _, member := range members {
		if member.Kind != tree.Assign {
			e.Items = append(e.Items, v.view(member))
			continue
		}
		field, _ := v.field(member)
		field.Doc = member.Doc
		e.Fields = append(e.Fields, field)
		v.declare(member, n.Text, field.Key, field.Value)
	}
	v.owner = outer
	v.declare(n, outer, n.Text, e)
}
