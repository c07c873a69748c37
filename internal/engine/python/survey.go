package python

import (
	"context"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
)

// binding is what an imported name stands for: a module, or a member of one.
type binding struct{ module, member string }

// survey is what a Python file already has at its top level.
type survey struct {
	text string
	root *syntax.Node
	// bindings are its imports, by local name.
	bindings map[string]binding
	// imports are the import statements that come before any other code.
	imports   []*syntax.Node
	functions map[string]*syntax.Node
	// words are all the identifiers in it, and defined those that it binds at its top level.
	words, defined map[string]bool
}

// parse returns nil for text that cannot be parsed at all. Nodes accept that.
func parse(text string) *syntax.Node {
	root, err := syntax.Parse(context.Background(), "text.py", []byte(text))
	if err != nil {
		return nil
	}
	return root
}

// surveyOf reads a file. pkg is the package that its relative imports start from.
func surveyOf(text, pkg string) *survey {
	s := &survey{
		text: text, root: parse(text), bindings: map[string]binding{},
		functions: map[string]*syntax.Node{}, words: map[string]bool{}, defined: map[string]bool{},
	}
	leading := true
	for i, statement := range s.root.Parts() {
		if statement.Is("import_statement", "import_from_statement", "future_import_statement") {
			bindImports(statement, pkg, s.bindings)
			if leading {
				s.imports = append(s.imports, statement)
			}
			continue
		}
		leading = leading && i == 0 && statement.Child("string") != nil
		if definition := undecorated(statement); definition.Field("name") != nil {
			s.functions[definition.Field("name").Text()] = statement
			s.defined[definition.Field("name").Text()] = true
		} else if assignment := statement.Child("assignment"); assignment != nil {
			s.defined[assignment.Field("left").Text()] = true
		}
	}
	s.root.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier") {
			s.words[n.Text()] = true
		}
		return true
	})
	return s
}

func undecorated(n *syntax.Node) *syntax.Node {
	if n.Is("decorated_definition") {
		return n.Field("definition")
	}
	return n
}

func bindImports(statement *syntax.Node, pkg string, bindings map[string]binding) {
	from := statement.Field("module_name").Text()
	if dots := len(from) - len(strings.TrimLeft(from, ".")); dots > 0 {
		parents := strings.Split(pkg, ".")
		from = strings.Trim(strings.Join(parents[:max(len(parents)-dots+1, 0)], ".")+"."+from[dots:], ".")
	}
	for _, n := range importedNames(statement) {
		name, local := n.Text(), n.Text()
		if n.Is("aliased_import") {
			name, local = n.Field("name").Text(), n.Field("alias").Text()
		}
		if statement.Is("import_statement") {
			bindings[local] = binding{module: name}
		} else {
			bindings[local] = binding{module: from, member: name}
		}
	}
}

func importedNames(statement *syntax.Node) []*syntax.Node {
	var names []*syntax.Node
	for _, n := range statement.Children {
		if n.Role == "name" {
			names = append(names, n)
		}
	}
	return names
}

// packageOf returns the package of a file of the project.
func (m *module) packageOf(path string) string {
	_, name := m.src.Project.ModuleName(filepath.Join(filepath.Dir(path), "any.py"))
	return strings.TrimSuffix(strings.TrimSuffix(name, "any"), ".")
}

// neighbours returns some other test files, whose habits a new file follows.
func (m *module) neighbours(testPath string) []*survey {
	const most = 6
	var found []*survey
	top, _, _ := strings.Cut(m.name, ".")
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(testPath), "*test*.py"))
	for _, path := range paths {
		if path == testPath || filepath.Base(path) == "conftest.py" || len(found) == most {
			continue
		}
		if text, err := m.src.Read(path); err == nil && strings.Contains(string(text), top) {
			// The imports and a few tests show the habits well enough.
			found = append(found, surveyOf(string(text[:min(len(text), 4000)]), m.packageOf(path)))
		}
	}
	return found
}

var (
	lineLength = regexp.MustCompile(`(?m)^(?:max-)?line[-_]length\s*=\s*(\d+)`)
	quoteStyle = regexp.MustCompile(`(?m)^quote-style\s*=\s*["'](single|double)`)
	firstBlock = regexp.MustCompile(`(?m)^(?:def|class|async def) .*:\n+([ \t]+)\S`)
	docstrings = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|#[^\n]*`)
	shortText  = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
)

// habits returns the project's line length, indentation and quotes: from its
// settings, or else from the first of some texts that shows them.
func (m *module) habits(texts []string) (layout, quoter) {
	settings := m.toolSettings()
	l, q := layout{indent: "    ", width: 88}, quoter('"')
	if found := lineLength.FindStringSubmatch(settings); found != nil {
		width, _ := strconv.Atoi(found[1])
		l.width = max(width, 60)
	}
	for _, text := range texts {
		if found := firstBlock.FindStringSubmatch(text); found != nil {
			l.indent = found[1]
			break
		}
	}
	for _, text := range texts {
		literals, single := shortText.FindAllString(docstrings.ReplaceAllString(text, ""), -1), 0
		for _, literal := range literals {
			if literal[0] == '\'' {
				single++
			}
		}
		if 2*single > len(literals) {
			q = '\''
		}
		if len(literals) > 0 {
			break
		}
	}
	if found := quoteStyle.FindStringSubmatch(settings); found != nil {
		q = map[string]quoter{"single": '\'', "double": '"'}[found[1]]
	}
	return l, q
}
