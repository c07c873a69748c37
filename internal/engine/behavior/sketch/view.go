package sketch

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// viewer makes a file's expressions from its lowered tree.
type viewer struct {
	*File
	language project.Language
	owner    string
	// depth counts the functions around the node in hand, and line is the latest that was seen.
	depth, line int
}

func (v *viewer) all(nodes []*tree.Node) []*Expr {
	items := make([]*Expr, len(nodes))
	for i, n := range nodes {
		items[i] = v.view(n)
	}
	return items
}

// view returns nil for a part that the source leaves out.
func (v *viewer) view(n *tree.Node) *Expr {
	if n == nil || n == tree.Nothing || n == tree.Anything || n.Is(tree.Operation, "zero") {
		return nil
	}
	if n.Line > 0 {
		v.line = n.Line
	}
	e := &Expr{Source: n.Source, Line: v.line, file: v.File}
	switch n.Kind {
	case tree.Literal:
		literal(e, n)
	case tree.Name:
		e.Kind, e.Text = Name, n.Text
	case tree.Member:
		e.Kind, e.Text, e.Of = Name, n.Text, v.view(n.Kids[0])
	case tree.Call:
		return v.call(e, n)
	case tree.Operation:
		return v.operation(e, n)
	case tree.List, tree.Record:
		v.collection(e, n)
	case tree.Function:
		v.function(e, n)
	case tree.Class:
		v.class(e, n)
	case tree.Assign:
		v.assign(e, n)
	case tree.Imported:
		v.link("", n)
	case tree.Branch:
		// A loop or a switch is lowered to branches too, and its conditions do not read as causes.
		e.Items = v.all(n.Kids[1:])
		if strings.HasPrefix(n.Source, "if") {
			e.Items[0] = &Expr{Kind: If, Source: n.Kids[0].Source, Line: e.Line, Items: []*Expr{e.Items[0]}}
		}
	case tree.Leave:
		e.Kind, e.Items = map[string]Kind{"return": Return, "throw": Raise}[n.Text], v.all(several(n.Kids[0]))
	default:
		e.Items = v.all(n.Kids)
	}
	return e
}

// several returns the values on one side of Go's a, b := c, d.
func several(n *tree.Node) []*tree.Node {
	if n.Kind == tree.List && n.Source == "" {
		return n.Kids
	}
	return []*tree.Node{n}
}

var quoted = regexp.MustCompile("^([a-zA-Z]*[\"'`]|$)")

func literal(e *Expr, n *tree.Node) {
	text, isString := n.AsString()
	switch {
	case !isString:
		e.Kind, e.Text = Literal, strings.Replace(n.Text, "nil", "null", 1)
	case quoted.MatchString(n.Source):
		// A regular expression and the text in JSX are lowered to strings, and are none.
		e.Kind, e.Text = Text, strings.ReplaceAll(text, "\r", "")
	}
}

func (v *viewer) operation(e *Expr, n *tree.Node) *Expr {
	switch {
	case n.Text == "[]":
		return v.call(e, n)
	case n.Text == "template":
		joined := v.concat(e.Line, "", v.all(n.Kids)...)
		joined.Source = n.Source
		return joined
	case n.Text == "+" && len(n.Kids) == 2:
		// The whole chain is read at once, as joining its strings two at a time would take quadratic time.
		var terms []*tree.Node
		for ; n.Is(tree.Operation, "+") && len(n.Kids) == 2; n = n.Kids[0] {
			terms = append(terms, n.Kids[1])
		}
		terms = append(terms, n)
		slices.Reverse(terms)
		e.Items = v.all(terms)
		if slices.ContainsFunc(e.Items, func(term *Expr) bool { return term.Is(Text) }) {
			return v.concat(e.Line, "", e.Items...)
		}
		return e
	}
	e.Items = v.all(n.Kids)
	switch isUnary := len(e.Items) == 1; {
	case n.Text == "&" && isUnary:
		return e.Items[0]
	case n.Text == "-" && isUnary && e.Items[0].Is(Literal):
		e.Kind, e.Text, e.Items = Literal, "-"+e.Items[0].Text, nil
	case n.Text == "|":
		e.Kind, e.Text = Call, "Union"
	case n.Text == "list" || n.Text == "dict":
		e.Kind, e.Text = Call, n.Text
	}
	return e
}

func (v *viewer) call(e *Expr, n *tree.Node) *Expr {
	if len(n.Kids) == 2 && strings.HasSuffix(n.Source, "`") {
		return v.view(n.Kids[1]) // A tag such as dedent only tidies its template.
	}
	e.Kind, e.Of = Call, v.view(n.Kids[0])
	if callee := e.Of; callee.Is(Name) {
		e.Text, e.Of = callee.Text, callee.Of
	}
	v.parts(e, n.Kids[1:])
	if v.language != project.Go || !e.Is(Call, "Sprintf", "Errorf") || len(e.Items) == 0 || !e.Items[0].Is(Text) {
		return e
	}
	fillVerbs(e.Items[0], e.Items[1:])
	if e.Text == "Sprintf" {
		return e.Items[0]
	}
	return e
}

var verb = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z%]`)

// fillVerbs makes a hole of each verb in a Go format.
func fillVerbs(format *Expr, operands []*Expr) {
	format.Text = verb.ReplaceAllStringFunc(format.Text, func(found string) string {
		if found == "%%" || len(operands) == 0 || operands[0] == nil {
			return found[:1]
		}
		name := hole(operands[0].Source)
		format.Holes, operands = append(format.Holes, name), operands[1:]
		if strings.HasSuffix(found, "q") {
			return `"{` + name + `}"`
		}
		return "{" + name + "}"
	})
}

func (v *viewer) collection(e *Expr, n *tree.Node) {
	e.Kind = List
	if n.Kind == tree.Record {
		e.Kind = Object
	}
	if n.Type != nil && (n.Type.Kind == tree.Name || n.Type.Kind == tree.Member) {
		e.Text = n.Type.Text
	}
	v.depth++ // An object's methods are not names of the file.
	v.parts(e, n.Kids)
	v.depth--
}

// parts adds the items and fields of a collection or of a call's arguments.
func (v *viewer) parts(e *Expr, nodes []*tree.Node) {
	for _, n := range nodes {
		switch {
		case n.Kind == tree.Pair && n.Source == "" && n.Kids[0].Source == "":
			// It is a field that a Go literal leaves at zero.
		case n.Kind == tree.Pair:
			e.Fields = append(e.Fields, Field{Key: n.Text, Value: v.view(n.Kids[0]), Doc: n.Doc})
		case e.Kind == Object && n.Is(tree.Operation, "..."):
			e.Fields = append(e.Fields, Field{Key: "...", Value: v.view(n.Kids[0])})
		default:
			e.Items = append(e.Items, v.view(n))
		}
	}
}
