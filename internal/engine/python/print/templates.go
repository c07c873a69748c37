package printer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
)

var (
	templateName = regexp.MustCompile(`\{\$(\w+)\}`)
	// plainString matches a docstring, or a text that reads the same in either quote.
	plainString = regexp.MustCompile(`"""[^"]*"""|"[^"'\n\\]*"`)
)

// spell fills in an adapter's template.
func (w *writer) spell(template string, args ...string) string {
	text := templateName.ReplaceAllStringFunc(w.withImports(w.requoted(template)), func(name string) string { return w.provide(name[2 : len(name)-1]) })
	var replacements []string
	for i, arg := range args {
		replacements = append(replacements, "{"+strconv.Itoa(i)+"}", arg)
	}
	return strings.NewReplacer(replacements...).Replace(text)
}

// requoted gives a template's strings the project's quotes. A docstring keeps its own.
func (p *printer) requoted(template string) string {
	return plainString.ReplaceAllStringFunc(template, func(literal string) string {
		if strings.HasPrefix(literal, `"""`) {
			return literal
		}
		return string(p.quotes) + literal[1:len(literal)-1] + string(p.quotes)
	})
}

// nested writes an adapter's calls, of which the innermost takes some more arguments.
func (w *writer) nested(calls [][]string, args ...expr) (e expr) {
	for _, parts := range slices.Backward(calls) {
		var first []expr
		for _, part := range parts[1:] {
			first = append(first, atom(w.spell(part)))
		}
		e = call(w.spell(parts[0]), append(first, args...)...)
		args = []expr{e}
	}
	return e
}

// provide returns the name of a fixture or a helper. The file defines it unless the project has it, and the test asks for a fixture.
func (w *writer) provide(name string) string {
	w.define(name)
	if definition, isKnown := w.m.Facts.Definitions[name]; definition.IsFixture || !isKnown {
		w.need(name)
	}
	return name
}

func (p *printer) define(name string) {
	definition := p.m.Facts.Definitions[name]
	if p.file == nil || definition.Text == "" || p.file.Defined[name] {
		return
	}
	p.file.Defined[name] = true
	used := slices.Clone(definition.Needs)
	for _, match := range templateName.FindAllStringSubmatch(definition.Text, -1) {
		used = append(used, match[1])
	}
	for _, other := range used {
		p.define(other)
	}
	text := templateName.ReplaceAllString(p.withImports(p.requoted(definition.Text)), "$1")
	p.support = append(p.support, strings.NewReplacer("{name}", name, "    ", p.form.indent).Replace(text))
}

// door returns the entry point that the test calls, or nil.
func (w *writer) door() *plan.Callable {
	if p := w.c.Plan; len(p.Steps) > 0 {
		if c := w.m.Unit.Callables[p.Steps[p.Focus].Call]; c != nil && c.Door != nil {
			return c
		}
	}
	return nil
}

// askForTheRest gives a test at a door the marks and the fixtures that it needs and does not mention.
func (w *writer) askForTheRest() {
	door := w.door()
	if door == nil {
		return
	}
	for _, need := range types.SpellingOf(door).Needs {
		if mark, isMark := strings.CutPrefix(need, "mark:"); isMark {
			w.marks = append(w.marks, mark)
		} else if !w.has(w.needs, need) {
			w.provide(need)
		}
	}
	body := strings.Join(w.lines, "\n")
	isMentioned := func(name string) bool {
		return regexp.MustCompile(`(^|[^\w.'"/])` + name + `($|[^\w='"/:])`).MatchString(body)
	}
	mentioned := slices.DeleteFunc(slices.Clone(w.needs), func(name string) bool { return !isMentioned(name) })
	var unmentioned []string
	for _, name := range w.needs {
		others := slices.DeleteFunc(slices.Clone(w.needs), func(other string) bool { return other == name })
		if !slices.Contains(mentioned, name) && !w.has(others, name) {
			unmentioned = append(unmentioned, w.quotes.quote("", name))
		}
	}
	if w.needs = mentioned; len(unmentioned) > 0 {
		w.marks = append(w.marks, framework.Uses+"("+strings.Join(unmentioned, ", ")+")")
	}
	// The client and the store come before what the test puts there.
	rank := func(name string) int {
		return slices.Index(append(slices.Clone(types.SpellingOf(door).Needs), name), name)
	}
	slices.SortStableFunc(w.needs, func(a, b string) int { return rank(a) - rank(b) })
}

// has reports whether a test that asks for some fixtures gets another through them.
func (p *printer) has(asked []string, name string) bool {
	return slices.ContainsFunc(asked, func(other string) bool { return other == name || p.has(p.needsOf(other), name) })
}

func (p *printer) needsOf(fixture string) []string {
	if needs, isRow := p.rowNeeds[fixture]; isRow {
		return needs
	}
	return p.m.Facts.Definitions[fixture].Needs
}
