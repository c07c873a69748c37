package printer

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
)

// longestShown is the length of an argument that a failure can show and still be read.
const longestShown = 40

// label describes something to the reader of a failure. It is a format string,
// with a verb and an argument for each column of a table that it shows.
type label struct {
	format string
	args   []code.Text
	// plain is what it says if it has no arguments.
	plain string
}

// words returns a label that says just a text.
func (p *Printer) words(text string) label {
	text = strings.ReplaceAll(text, "\n", " ")
	return label{format: strings.ReplaceAll(text, "%", "%%"), plain: text}
}

// shown returns a label that shows an expression.
func (p *Printer) shown(text code.Text) label { return p.words(p.model.Plain(text)) }

func (l label) then(more label) label {
	return label{l.format + more.format, slices.Concat(l.args, more.args), l.plain + more.plain}
}

// callLabel fills a call's template with the labels of its arguments, of which listed stand for $*.
func (p *Printer) callLabel(template code.Text, args, listed []label) (whole label) {
	texts, indexes := code.Split(template)
	for i, index := range indexes {
		whole = whole.then(p.shown(texts[i]))
		if index != code.Rest {
			whole = whole.then(args[index])
			continue
		}
		for j, arg := range listed {
			if j > 0 {
				whole = whole.then(p.words(", "))
			}
			whole = whole.then(arg)
		}
	}
	return whole.then(p.shown(texts[len(indexes)]))
}

// columnLabel shows a column's value if that is plain to read, and else names it.
func columnLabel(column, name string, t types.Type) label {
	shown := t
	switch u := t.Underlying().(type) {
	case *types.Slice:
		shown = u.Elem()
	case *types.Map:
		shown = u.Elem()
	}
	if load.IsPlain(shown) {
		return label{format: verb(t), args: []code.Text{code.Raw(column)}}
	}
	return label{format: name, plain: name}
}
