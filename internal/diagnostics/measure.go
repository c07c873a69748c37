package diagnostics

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/coverage"
)

// state is what a report says about some code.
type state int

const (
	unknown state = iota
	missed
	ran
)

// measure is a report laid over the text that it was made from. It is kept by
// function and relative to each, so that it follows code that moves and lapses
// for code that changes. A nil measure knows nothing.
type measure struct {
	name  string
	since time.Time
	hash  uint64
	// whole is for the text with that hash.
	whole     map[int]bool
	functions map[functionKey]*functionMeasure
	symbols   map[string]state
}

type functionKey struct {
	symbol string
	hash   uint64
}

type functionMeasure struct {
	state    state
	gaps     []gap
	lines    map[int]bool
	linesRun int
}

type gap struct {
	outline.Span
	message  string
	closedBy closing
}

func keyOf(d *outline.Decl, text []byte) functionKey {
	return functionKey{d.Symbol, index.Hash(text[d.Start:d.End])}
}

func (m *measure) of(d *outline.Decl, text []byte) *functionMeasure {
	if m == nil {
		return nil
	}
	return m.functions[keyOf(d, text)]
}

// ran holds for an edited function too: a test that ran it most likely still does.
func (m *measure) ran(symbol string) bool { return m != nil && m.symbols[symbol] == ran }

// measureFile returns nil if the report cannot be about this text.
func measureFile(ctx context.Context, path string, text []byte, file *coverage.File) *measure {
	parsed, err := outline.Parse(ctx, path, text, outline.Options{Bodies: true})
	if _, beyond := file.Count(bytes.Count(text, []byte("\n"))+3, outline.MaxSize); err != nil || beyond > 0 {
		return nil
	}
	o := overlay{file, text}
	m := &measure{
		hash: index.Hash(text), whole: file.CodeOnly(text).Lines,
		functions: map[functionKey]*functionMeasure{}, symbols: map[string]state{},
	}
	for i := range parsed.Decls {
		d := &parsed.Decls[i]
		if len(d.Body) == 0 || d.Abstract {
			continue
		}
		f := &functionMeasure{state: o.function(d), lines: map[int]bool{}}
		first, last := d.Body[0], d.Body[len(d.Body)-1]
		switch {
		case f.state == ran:
			f.gaps = o.gaps(d.Body, "")
		case f.state == missed && (d.IsCallable() || d.Kind == outline.Class):
			f.gaps = []gap{{Span: joined(first.Span, last.Span), message: fmt.Sprintf("This code never ran: %s was never called.", d.Symbol)}}
		}
		for j := range f.gaps {
			f.gaps[j].Span = shifted(f.gaps[j].Span, d.Span, -1)
		}
		for line := first.Line; line <= last.EndLine; line++ {
			if hit, counted := m.whole[line]; counted {
				if f.lines[line-d.Line] = hit && f.state != missed; f.lines[line-d.Line] {
					f.linesRun++
				}
			}
		}
		m.functions[keyOf(d, text)], m.symbols[d.Symbol] = f, max(m.symbols[d.Symbol], f.state)
	}
	return m
}

func joined(first, last outline.Span) outline.Span {
	return outline.Span{Start: first.Start, End: last.End, Line: first.Line, EndLine: last.EndLine}
}

// overlay asks a report about statements. Since only statements are asked
// about, what it says of comments and blank lines never shows.
type overlay struct {
	*coverage.File
	text []byte
}

func stateOf(hit bool) state {
	if hit {
		return ran
	}
	return missed
}

func (o overlay) function(d *outline.Decl) state {
	best := unknown
	for _, s := range d.Body {
		best = max(best, o.statement(s))
	}
	// The statements are surer: a line's record may be another function's.
	if called, known := o.Functions[d.Name.Line]; known && best == unknown && d.IsCallable() {
		return stateOf(called)
	}
	return best
}

// farthestColumn is how far into a line, in bytes, statements are told apart.
// Each costs a pass over the report, and a minified line has thousands.
const farthestColumn = 2000

func (o overlay) statement(s outline.Statement) state {
	prefix := o.text[max(0, s.Start-farthestColumn):s.Start]
	prefix = prefix[bytes.LastIndexByte(prefix, '\n')+1:]
	isFar := len(prefix) == farthestColumn
	startsLine := !isFar && len(bytes.TrimSpace(prefix)) == 0
	hit, counted := o.Lines[s.Line]
	if counted && (startsLine || !hit) {
		return stateOf(hit)
	}
	if isFar {
		return unknown
	}
	// The line is shared, as with a condition and its body.
	within, known := o.RanAt(s.Line, prefix)
	if known && (!within || !startsLine) {
		return stateOf(within)
	}
	for line := s.Line + 1; line <= s.EndLine && len(s.Blocks) == 0; line++ {
		if hit, counted := o.Lines[line]; counted {
			return stateOf(hit)
		}
	}
	return unknown
}

// gaps returns one gap for each run of statements that did not run. unmet says
// what keeps the first from running.
func (o overlay) gaps(statements []outline.Statement, unmet string) []gap {
	var gaps []gap
	open := false
	for _, s := range statements {
		switch st := o.statement(s); {
		case st == missed && open:
			gaps[len(gaps)-1].Span = joined(gaps[len(gaps)-1].Span, s.Span)
		case st == missed:
			message := "This code never ran."
			if unmet != "" {
				message = "This code never ran: " + unmet + "."
			}
			gaps, open = append(gaps, gap{Span: s.Span, message: message}), true
		case st == unknown && (open || len(s.Blocks) == 0):
		default:
			open, unmet = false, s.Stops
			for _, block := range s.Blocks {
				gaps = append(gaps, o.gaps(block.Statements, block.Unmet)...)
			}
		}
	}
	return gaps
}
