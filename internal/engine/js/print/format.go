package printer

import (
	"context"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/workspace/manifest"
)

var biomeSigns = manifest.Signs{Files: []string{"biome.json", "biome.jsonc"}}

// formatters are in order of precedence. Each reads the text, and takes its path after these flags.
var formatters = []struct {
	program string
	signs   manifest.Signs
	flags   []string
}{
	// Its check also sorts the imports.
	{"biome", biomeSigns, []string{"check", "--write", "--linter-enabled=false", "--stdin-file-path"}},
	{"oxfmt", manifest.Signs{
		Files: []string{".oxfmtrc.json", ".oxfmtrc.jsonc"}, Tables: []string{"package.json:devDependencies.oxfmt"}, Commands: []string{"oxfmt"},
	}, []string{"--stdin-filepath"}},
	{"prettier", manifest.Signs{
		Files:  manifest.PrettierConfigs,
		Tables: []string{"package.json:prettier", "package.json:devDependencies.prettier"}, Commands: []string{"prettier"},
	}, []string{"--stdin-filepath"}},
}

// Format runs the first formatter that the project both installs and uses.
func Format(ctx context.Context, src lang.Source, file lang.TestFile) (string, error) {
	for _, formatter := range formatters {
		program, _, isUsed := src.Program(formatter.program, formatter.signs)
		if !isUsed {
			continue
		}
		argv := slices.Concat([]string{program}, formatter.flags, []string{file.Path})
		formatted, err := src.Tool(ctx, src.Project.Root, argv, []byte(file.Text))
		if err != nil || len(formatted) > 0 {
			return string(formatted), err
		}
		break // The formatter ignores this path.
	}
	return file.Text, nil
}
