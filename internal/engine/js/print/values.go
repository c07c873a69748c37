package printer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// escaped returns the inside of a string literal that quote delimits.
func escaped(text, quote string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t\\", r); {
		case i >= 0:
			out.WriteString(`\` + `nrt\`[i:i+1])
		case string(r) == quote:
			out.WriteString(`\` + quote)
		case unicode.IsPrint(r) && !unicode.Is(unicode.Mn, r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\u{%x}`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func inTemplate(text string) string { return strings.ReplaceAll(escaped(text, "`"), "${", `\${`) }

// Quoted uses the project's quotes unless the other kind needs fewer escapes.
func (s *style) Quoted(text string) string {
	quote, other := s.quote, map[string]string{`"`: "'", "'": `"`}[s.quote]
	if strings.Count(text, quote) > strings.Count(text, other) {
		quote = other
	}
	return quote + escaped(text, quote) + quote
}

// longRun finds the first character that is repeated too often to count by eye.
func longRun(text string) (start, length int) {
	const least = 20
	for start = 0; start < len(text); start += length {
		if length = len(text[start:]) - len(strings.TrimLeft(text[start:], text[start:start+1])); text[start] > unicode.MaxASCII {
			length = 1
		} else if length >= least {
			return start, length
		}
	}
	return 0, 0
}

func (t *test) Text(text string) layout.Doc {
	start, length := longRun(text)
	if length == len(text) && length > 0 {
		return layout.Text(fmt.Sprintf("%s.repeat(%d)", t.Quoted(text[:1]), length))
	}
	served := t.address != "" && strings.Contains(text, plan.ServerURL)
	if served && text == plan.ServerURL {
		return layout.Text(t.address)
	}
	if length == 0 && !served && !strings.Contains(text, plan.TempFolder) {
		return layout.String(t.Quoted(text))
	}
	raw := func(part string) string {
		pieces := strings.Split(part, plan.TempFolder)
		for i := range pieces {
			pieces[i] = inTemplate(pieces[i])
			if served {
				pieces[i] = strings.ReplaceAll(pieces[i], plan.ServerURL, "${"+t.address+"}")
			}
		}
		return strings.Join(pieces, "${"+t.folder+"}")
	}
	template := ""
	for ; length > 0; start, length = longRun(text) {
		template += fmt.Sprintf("%s${%s.repeat(%d)}", raw(text[:start]), t.Quoted(text[start:start+1]), length)
		text = text[start+length:]
	}
	return layout.Template(template + raw(text))
}

func numeral(v plan.Value) layout.Doc {
	n, _ := v.Numeric()
	switch {
	case v.Name == "bigint":
		return layout.Text(v.Text + "n")
	case math.IsNaN(n) || v.Text == "NaN":
		return layout.Text("Number.NaN")
	case math.IsInf(n, 1):
		return layout.Text("Number.POSITIVE_INFINITY")
	case math.IsInf(n, -1):
		return layout.Text("Number.NEGATIVE_INFINITY")
	case n != 0 && (math.Abs(n) >= 1e21 || math.Abs(n) < 1e-6):
		return layout.Number(strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(n, 'e', -1, 64)))
	}
	return layout.Number(strconv.FormatFloat(n, 'f', -1, 64))
}

var call = layout.Invoke

func (f *file) Property(key string, value layout.Doc) layout.Doc {
	switch {
	case key == "__proto__":
		return layout.Property("["+f.Quoted(key)+"]", value)
	case !source.IsIdentifier(key):
		return layout.Property(f.Quoted(key), value)
	case layout.Flat(value) == key && !slices.Contains(reserved, key):
		return value
	}
	return layout.Property(key, value)
}

// part writes what a value holds, given the type that is declared for it.
type part func(v plan.Value, declared *plan.Type) layout.Doc

// data writes the kinds that inputs and results share.
func (t *test) data(v plan.Value, declared *plan.Type, inner part) layout.Doc {
	if v.Kind == framework.Column {
		return layout.Text(v.Text)
	}
	shape := v.Type
	if shape == nil {
		shape = catalog.OptionFor(v, declared)
	}
	if variation, ok := t.varied(v, shape, inner); ok {
		return variation
	}
	if v.Kind == plan.Map && v.Name != "Map" {
		v.Items = lastOfEachKey(v.Items)
	}
	items := make([]layout.Doc, len(v.Items))
	for i, item := range v.Items {
		items[i] = inner(item, catalog.ItemType(shape, i))
	}
	switch v.Kind {
	case plan.String:
		return t.Text(v.Text)
	case plan.Int, plan.Float:
		return numeral(v)
	case plan.Bool:
		return layout.Text(v.Text)
	case plan.Null:
		return layout.Text("null")
	case plan.Bytes:
		return t.bytes(v)
	case plan.List, plan.Tuple, plan.Yields:
		if v.Kind == plan.List && strings.HasSuffix(v.Name, "Array") {
			return layout.New(v.Name, layout.Array(items...))
		}
		return layout.Array(items...)
	case plan.Set:
		return collection("Set", items)
	case plan.Map:
		return t.dictionary(v, items)
	case plan.Record, plan.Stub, plan.Object:
		var members []layout.Doc
		for _, field := range v.Fields {
			if field.Value.Kind != plan.Omit {
				members = append(members, t.Property(field.Name, inner(field.Value, catalog.FieldType(shape, field.Name))))
			}
		}
		return layout.Object(members...)
	case plan.Time:
		return layout.New("Date", layout.String(t.Quoted(strings.Replace(v.Text, ".000Z", "Z", 1))))
	case plan.Regex:
		if v.Text == "" || strings.ContainsAny(strings.ReplaceAll(v.Text, `\/`, ""), "/\n\r\u2028\u2029") {
			return layout.New("RegExp", t.Text(v.Text), t.Text(v.Name))
		}
		return layout.Text("/" + v.Text + "/" + v.Name)
	case plan.Error:
		if len(items) == 0 {
			items = append(items, t.Text(v.Text))
		}
		return layout.New(cmp.Or(v.Name, "Error"), items...)
	case plan.Ref:
		names := strings.Split(v.Name, catalog.FlagSeparator)
		for i, name := range names {
			names[i] = t.Reach(t.Catalog.Refs[name].Binding)
		}
		return layout.Text(strings.Join(names, catalog.FlagSeparator))
	}
	return layout.Text("undefined")
}

func collection(class string, items []layout.Doc) layout.Doc {
	if len(items) == 0 {
		return layout.New(class)
	}
	return layout.New(class, layout.Array(items...))
}

// lastOfEachKey drops the entries of an object that a later one replaces.
func lastOfEachKey(items []plan.Value) (kept []plan.Value) {
	pairs := slices.Collect(slices.Chunk(items, 2))
	for i, pair := range pairs {
		replaces := func(later []plan.Value) bool { return later[0].Text+later[0].Name == pair[0].Text+pair[0].Name }
		if !slices.ContainsFunc(pairs[i+1:], replaces) {
			kept = append(kept, pair...)
		}
	}
	return kept
}

func (t *test) dictionary(v plan.Value, flat []layout.Doc) layout.Doc {
	var entries []layout.Doc
	for i := 0; i+1 < len(flat); i += 2 {
		switch key := v.Items[i]; {
		case v.Name == "Map":
			entries = append(entries, layout.Array(flat[i], flat[i+1]))
		case key.Kind == plan.Ref:
			entries = append(entries, layout.Property("["+layout.Flat(flat[i])+"]", flat[i+1]))
		default:
			entries = append(entries, t.Property(key.Text, flat[i+1]))
		}
	}
	if v.Name == "Map" {
		return collection("Map", entries)
	}
	return layout.Object(entries...)
}

func (t *test) bytes(v plan.Value) layout.Doc {
	var numbers []layout.Doc
	for _, b := range v.Data() {
		numbers = append(numbers, layout.Number(strconv.Itoa(int(b))))
	}
	switch {
	case v.Name != "Buffer":
		return collection("Uint8Array", numbers)
	case strings.ContainsFunc(v.Text, func(r rune) bool { return r > unicode.MaxASCII || r < ' ' && r != '\n' }):
		return call("Buffer.from", layout.Array(numbers...))
	}
	return call("Buffer.from", t.Text(v.Text))
}

// Reach returns the expression for a binding.
func (t *test) Reach(b catalog.Binding) string {
	name := b.Local
	if !b.IsGlobal() {
		var specifier string
		if specifier, b = t.moduleOf(b); t.reloads(b) {
			name = t.reloaded(specifier, b)
		} else {
			name = t.Imported(specifier, b.Export, b.Local, false)
		}
	}
	for _, step := range b.Path {
		name = t.member(name, step) + t.assurance(b, step)
	}
	return name
}

// assurance tells the compiler that a property is there, if its type does not.
func (t *test) assurance(b catalog.Binding, property string) string {
	if t.typed && slices.Contains(b.MayLack, property) {
		return "!"
	}
	return ""
}
