package printer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
	"assay/internal/engine/python/types"
	"assay/internal/workspace/resolve"
)

// importLine is one import statement, with what isort orders it by.
type importLine struct {
	section int
	from    bool
	module  string
	// names are the members of a from-import, or the alias of a module.
	names []string
	// aliased says that its one name is imported as another.
	aliased bool
}

func compareImports(a, b importLine) int {
	rank := func(line importLine) int {
		if line.from {
			return 1
		}
		return 0
	}
	return cmp.Or(a.section-b.section, rank(a)-rank(b), strings.Compare(strings.ToLower(a.module), strings.ToLower(b.module)))
}

// compareMembers puts constants before classes, and classes before the rest.
func compareMembers(a, b string) int {
	rank := func(name string) int {
		if len(name) > 1 && name == strings.ToUpper(name) {
			return 0
		}
		if unicode.IsUpper(rune(name[0])) {
			return 1
		}
		return 2
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

func (im *importer) section(module string) int {
	top, _, _ := strings.Cut(module, ".")
	_, isOurs := resolve.New(im.m.Src.Path).Python(im.m.Src.TestPath, top, im.m.Roots...)
	switch {
	case top == "":
		return 4
	case slices.Contains(im.m.Facts.Standard, top):
		return 1
	case isOurs:
		return 3
	}
	return 2
}

func (im *importer) newLines() []importLine {
	var lines []importLine
	for _, local := range slices.Sorted(maps.Keys(im.added)) {
		b := im.added[local]
		line := importLine{section: im.section(b.Module), from: b.Member != "", module: b.Module}
		name := cmp.Or(b.Member, b.Module)
		if name != local {
			line.names, line.aliased = []string{name + " as " + local}, true
			lines = append(lines, line)
			continue
		}
		i := slices.IndexFunc(lines, func(l importLine) bool {
			return l.from && line.from && l.module == b.Module && !l.aliased
		})
		if i < 0 {
			i, lines = len(lines), append(lines, line)
		}
		lines[i].names = append(lines[i].names, name)
		slices.SortFunc(lines[i].names, compareMembers)
	}
	slices.SortStableFunc(lines, compareImports)
	return lines
}

func (l importLine) text(form layout) string {
	if !l.from {
		return "import " + l.names[0] + "\n"
	}
	if flat := "from " + l.module + " import " + strings.Join(l.names, ", "); form.fits(0, flat) {
		return flat + "\n"
	}
	return "from " + l.module + " import (\n" + form.indent + strings.Join(l.names, ",\n"+form.indent) + ",\n)\n"
}

func (im *importer) lineOf(statement *syntax.Node) importLine {
	if statement.Is("future_import_statement") {
		return importLine{}
	}
	name := cmp.Or(statement.Field("module_name"), statement.Field("name").Field("name"), statement.Field("name")).Text()
	return importLine{section: im.section(name), from: statement.Is("import_from_statement"), module: name}
}

// inserts returns the text that adds the new imports to the file's own, in sorted places:
// names that join a statement, and whole lines.
func (im *importer) inserts(form layout) (names, statements []lang.Insert) {
	existing := im.file.Imports
	gaps := make([][]importLine, len(existing)+1)
	for _, line := range im.newLines() {
		gap := 0
		for i, statement := range existing {
			if order := compareImports(im.lineOf(statement), line); order == 0 && extensible(statement, line) {
				names, gap = append(names, extend(im.file.Text, statement, line.names, form)...), -1
				break
			} else if order <= 0 {
				gap = i + 1
			}
		}
		if gap >= 0 {
			gaps[gap] = append(gaps[gap], line)
		}
	}
	for gap, lines := range gaps {
		statements = append(statements, im.fillGap(gap, lines, form)...)
	}
	return names, statements
}

// fillGap places the lines that sort just before the existing import with this index.
func (im *importer) fillGap(gap int, lines []importLine, form layout) []lang.Insert {
	existing, text := im.file.Imports, im.file.Text
	var inserts []lang.Insert
	section, offset, joinsNext := -1, afterHeader(im.file), false
	if gap > 0 {
		section, offset = im.lineOf(existing[gap-1]).section, lineEnd(text, existing[gap-1].End)
	} else if len(existing) > 0 {
		offset = existing[0].Start
	}
	for _, line := range lines {
		lead := ""
		if joinsNext = gap < len(existing) && line.section == im.lineOf(existing[gap]).section; joinsNext && gap > 0 && line.section != section {
			offset = existing[gap].Start
		} else if section >= 0 && line.section != section {
			lead = "\n"
		}
		inserts, section = append(inserts, lang.Insert{Offset: offset, Text: lead + line.text(form)}), line.section
	}
	switch {
	case len(inserts) == 0 || gap > 0:
	case len(existing) > 0 && !joinsNext:
		inserts[len(inserts)-1].Text += "\n"
	case len(existing) == 0 && offset > 0:
		inserts[0].Text = "\n" + inserts[0].Text
	case len(existing) == 0 && strings.TrimSpace(text) != "":
		inserts[len(inserts)-1].Text += "\n\n"
	}
	return inserts
}

// afterHeader returns the offset that follows a file's opening comments and docstring.
func afterHeader(s *types.Survey) int {
	offset := 0
	if s.Root == nil {
		return 0
	}
	for _, n := range s.Root.Children {
		if !n.Is("comment") && (n != s.Root.Parts()[0] || n.Child("string") == nil) {
			break
		}
		offset = lineEnd(s.Text, n.End)
	}
	return offset
}

func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// extensible reports whether names can be put into a statement: it is on one
// line, or has a line for each name.
func extensible(statement *syntax.Node, line importLine) bool {
	names := types.ImportedNames(statement)
	if !line.from || len(names) == 0 || statement.Child("comment", "aliased_import") != nil || line.aliased {
		return false
	}
	if statement.Child("(") == nil {
		return statement.Line == statement.EndLine
	}
	return statement.EndLine-statement.Line == len(names)+1 && strings.HasSuffix(statement.Text(), ",\n)")
}

func extend(text string, statement *syntax.Node, added []string, form layout) []lang.Insert {
	names := types.ImportedNames(statement)
	last := names[len(names)-1]
	var inserts []lang.Insert
	separator, closing := ", ", ""
	if statement.Child("(") != nil {
		separator = ",\n" + text[strings.LastIndexByte(text[:last.Start], '\n')+1:last.Start]
	} else if !form.fits(0, statement.Text()+", "+strings.Join(added, ", ")) && form.indent[0] == ' ' {
		separator, closing = ",\n"+form.indent, ",\n)"
		inserts = append(inserts, lang.Insert{Offset: names[0].Start, Text: "(\n" + form.indent})
		for _, n := range names[1:] {
			// The space after the comma becomes the last of the indentation.
			inserts = append(inserts, lang.Insert{Offset: strings.LastIndexByte(text[:n.Start], ',') + 1, Text: "\n" + form.indent[1:]})
		}
	}
	for _, name := range added {
		if i := slices.IndexFunc(names, func(n *syntax.Node) bool { return compareMembers(name, n.Text()) < 0 }); i >= 0 {
			inserts = append(inserts, lang.Insert{Offset: names[i].Start, Text: name + separator})
		} else {
			inserts = append(inserts, lang.Insert{Offset: last.End, Text: separator + name})
		}
	}
	if closing != "" {
		inserts = append(inserts, lang.Insert{Offset: last.End, Text: closing})
	}
	return inserts
}
