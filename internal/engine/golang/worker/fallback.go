package worker

import (
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/golang/rewrite"
)

// compilerError matches a file's name, less the number that the overlay puts before it.
var compilerError = regexp.MustCompile(`(?m)^(?:[^:\n]*[/\\]|[A-Z]:[^:\n]*[/\\])?(?:\d+-)?([^/\\\n:]+\.go):(\d+)(?::\d+)?: (.*)`)

// simplify lowers the level of each declaration that the compiler complained
// about, withdraws each such callable, and reports whether anything changed.
func (b *Build) simplify(output string) bool {
	blamed, withdrawn := map[token.Pos]bool{}, false
	for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		if match[1] == filepath.Base(b.registryPath()) {
			withdrawn = b.withdraw(line, match[3]) || withdrawn
		}
		for _, pkg := range b.program.Local {
			for _, f := range pkg.Files {
				for _, decl := range f.Syntax.Decls {
					if filepath.Base(f.Path) == match[1] && b.program.Line(decl.Pos()) <= line && line <= b.program.Line(decl.End()) &&
						b.options.Levels[decl.Pos()] < rewrite.Guards {
						blamed[decl.Pos()] = true
					}
				}
			}
		}
	}
	for pos := range blamed {
		b.options.Levels[pos]++
	}
	return len(blamed) > 0 || withdrawn
}

// withdraw drops the callable on a line of the registry, which begins with its ID.
func (b *Build) withdraw(line int, complaint string) bool {
	lines := strings.Split(string(b.files[b.registryPath()]), "\n")
	if line < 1 || line > len(lines) {
		return false
	}
	quoted, _ := strconv.QuotedPrefix(lines[line-1])
	id, _ := strconv.Unquote(quoted)
	return b.model.Refuse(id, "assay could not write a call of it ("+complaint+"); test it through a function with plainer types")
}
