package printer

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"assay/internal/engine/lang"
)

// Format applies ruff's safe fixes and then ruff's or black's format, for each
// tool that the project both configures and installs.
func (m *Module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	settings := m.toolSettings()
	var commands [][]string
	if ruff := m.Src.Project.Bin("ruff"); ruff != "" && strings.Contains(settings, "[tool.ruff") {
		commands = [][]string{{ruff, "check", "--fix-only", "--quiet", "--no-cache"}, {ruff, "format", "--no-cache"}}
	}
	if black := m.Src.Project.Bin("black"); black != "" && strings.Contains(settings, "[tool.black") {
		commands = append(commands[:min(len(commands), 1)], []string{black, "--quiet"})
	}
	text := []byte(file.Text)
	for _, argv := range commands {
		formatted, err := m.Src.Tool(ctx, m.Src.Project.Root, append(argv, "--stdin-filename", file.Path, "-"), text)
		if err != nil || len(bytes.TrimSpace(formatted)) == 0 {
			return file.Text, err
		}
		text = formatted
	}
	return string(text), nil
}

// toolSettings returns the text of the files that configure formatters and checkers.
func (m *Module) toolSettings() string {
	var all strings.Builder
	for _, dir := range []string{m.Src.Project.Root, m.Src.Project.Workspace} {
		for _, name := range []string{"ruff.toml", ".ruff.toml", "pyproject.toml", "setup.cfg", ".flake8", "mypy.ini"} {
			if text, err := m.Src.Read(filepath.Join(dir, name)); err == nil {
				if strings.HasSuffix(name, "ruff.toml") {
					all.WriteString("[tool.ruff]\n")
				}
				all.Write(append(text, '\n'))
			}
		}
	}
	return all.String()
}
