package manifest

import (
	"path/filepath"
	"regexp"
	"slices"
)

// ScriptStyle is what a JavaScript project tells its formatters and linters.
type ScriptStyle struct {
	// Biome says that it is configured, and LintsWithTypes that ESLint has rules which read types.
	Biome, LintsWithTypes bool
}

var (
	eslintConfigs = slices.Concat(withExtensions("eslint.config", "js mjs cjs ts mts"), withExtensions(".eslintrc", "js cjs json"))
	// typedRules goes by text, as a config takes its presets from packages, which Script does not follow.
	typedRules = regexp.MustCompile(`(?i)(recommended|strict|all)-?type-?checked|requiring-type-checking|no-unnecessary-type-assertion`)
)

// ScriptStyle reads the settings in some folders.
func (v View) ScriptStyle(dirs ...string) (style ScriptStyle) {
	for _, dir := range dirs {
		for _, name := range withExtensions("biome", "json jsonc") {
			_, exists := v.Head(filepath.Join(dir, name), 0)
			style.Biome = style.Biome || exists
		}
		for _, name := range eslintConfigs {
			text, _ := v.Text(filepath.Join(dir, name))
			style.LintsWithTypes = style.LintsWithTypes || typedRules.MatchString(text)
		}
	}
	return style
}
