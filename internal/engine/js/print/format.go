package printer

import (
	"context"

	"assay/internal/engine/lang"
)

// Format runs the project's biome, which also sorts the imports, or its oxfmt or prettier.
func Format(ctx context.Context, src lang.Source, file lang.TestFile) (string, error) {
	p := src.Project
	var argv []string
	if biome := p.Bin("biome"); biome != "" && toolsOf(p).Biome {
		argv = []string{biome, "check", "--write", "--linter-enabled=false", "--stdin-file-path", file.Path}
	} else if oxfmt := p.Bin("oxfmt"); oxfmt != "" {
		argv = []string{oxfmt, "--stdin-filepath", file.Path}
	} else if prettier := p.Bin("prettier"); prettier != "" {
		argv = []string{prettier, "--stdin-filepath", file.Path}
	} else {
		return file.Text, nil
	}
	formatted, err := src.Tool(ctx, p.Root, argv, []byte(file.Text))
	if err == nil && len(formatted) == 0 {
		return file.Text, nil // The formatter ignores this path.
	}
	return string(formatted), err
}
