package printer

import (
	"bytes"
	"context"

	"assay/internal/engine/lang"
)

// Format applies ruff's safe fixes and then ruff's or black's format, for each
// tool that the project both configures and installs.
func (m *Module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	var commands [][]string
	if ruff := m.Src.Project.Bin("ruff"); ruff != "" && m.Style.Ruff {
		commands = [][]string{{ruff, "check", "--fix-only", "--quiet", "--no-cache"}, {ruff, "format", "--no-cache"}}
	}
	if black := m.Src.Project.Bin("black"); black != "" && m.Style.Black {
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
