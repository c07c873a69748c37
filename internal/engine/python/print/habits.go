package printer

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"assay/internal/engine/python/types"
)

// neighbours returns some other test files, whose habits a new file follows.
func (m *Module) neighbours(testPath string) []*types.Survey {
	const most = 6
	var found []*types.Survey
	top, _, _ := strings.Cut(m.Name, ".")
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(testPath), "*.py"))
	for _, path := range paths {
		if path == testPath || len(found) == most || !m.Src.Project.Collects(path) {
			continue
		}
		if text, err := m.Src.Read(path); err == nil && strings.Contains(string(text), top) {
			// The imports and a few tests show the habits well enough.
			found = append(found, m.Survey(string(text[:min(len(text), 4000)]), path))
		}
	}
	return found
}

var (
	firstBlock = regexp.MustCompile(`(?m)^(?:def|class|async def) .*:\n+([ \t]+)\S`)
	docstrings = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|#[^\n]*`)
	shortText  = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
)

var quoteStyles = map[string]quoter{"single": '\'', "double": '"'}

// habits returns the project's line length, indentation and quotes: from its
// settings, or else from the first of some texts that shows them.
func (m *Module) habits(texts []string) (layout, quoter) {
	l, q := layout{indent: "    ", width: 88}, quoter('"')
	if m.Style.LineLength > 0 {
		l.width = max(m.Style.LineLength, 60)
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
	return l, cmp.Or(quoteStyles[m.Style.Quotes], q)
}
