package printer

import (
	"bytes"
	"context"

	"assay/internal/engine/lang"
	"assay/internal/workspace/manifest"
)

var (
	ruffSigns = manifest.Signs{
		Files: []string{".ruff.toml", "ruff.toml"}, Tables: []string{"pyproject.toml:tool.ruff"}, Commands: []string{"ruff", "ruff-check", "ruff-format"},
	}
	blackSigns = manifest.Signs{Tables: []string{"pyproject.toml:tool.black"}, Commands: []string{"black"}}
	isortSigns = manifest.Signs{
		Files: []string{".isort.cfg"}, Tables: []string{"pyproject.toml:tool.isort", "setup.cfg:isort", "setup.cfg:tool:isort", "tox.ini:isort"}, Commands: []string{"isort"},
	}
)

// formatters returns the commands of the tools that the project both installs and uses, in the order to run them.
// Each reads the text, and takes its path last.
func (m *Module) formatters() (commands [][]string) {
	ruff, _, usesRuff := m.Src.Program("ruff", ruffSigns)
	isort, _, usesIsort := m.Src.Program("isort", isortSigns)
	black, _, usesBlack := m.Src.Program("black", blackSigns)
	if usesRuff {
		commands = append(commands, []string{ruff, "check", "--fix-only", "--quiet", "--no-cache", "--force-exclude", "--stdin-filename"})
	}
	if usesIsort {
		commands = append(commands, []string{isort, "--quiet", "--filename"})
	}
	if usesBlack {
		commands = append(commands, []string{black, "--quiet", "--stdin-filename"})
	} else if usesRuff {
		commands = append(commands, []string{ruff, "format", "--no-cache", "--force-exclude", "--stdin-filename"})
	}
	return commands
}

// Format applies ruff's safe fixes, isort's order, and black's or else ruff's format.
func (m *Module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	text := []byte(file.Text)
	for _, argv := range m.formatters() {
		formatted, err := m.Src.Tool(ctx, m.Src.Project.Root, append(argv, file.Path, "-"), text)
		if err != nil {
			return file.Text, err
		}
		// A tool may print nothing for a path that it ignores.
		if len(bytes.TrimSpace(formatted)) > 0 {
			text = formatted
		}
	}
	return string(text), nil
}
