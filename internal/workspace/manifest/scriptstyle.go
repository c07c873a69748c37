package manifest

import (
	"path/filepath"
	"regexp"
)

// ScriptStyle is what a JavaScript project tells its formatters and linters.
type ScriptStyle struct {
	// LintsWithTypes says that ESLint has rules which read types.
	LintsWithTypes bool
}

// typedRules goes by text, as a config takes its presets from packages, which Script does not follow.
var typedRules = regexp.MustCompile(`(?i)(recommended|strict|all)-?type-?checked|requiring-type-checking|no-unnecessary-type-assertion`)

// ScriptStyle reads the settings in some folders.
func (v View) ScriptStyle(dirs ...string) (style ScriptStyle) {
	for _, dir := range dirs {
		for _, name := range ESLintConfigs {
			text, _ := v.Text(filepath.Join(dir, name))
			style.LintsWithTypes = style.LintsWithTypes || typedRules.MatchString(text)
		}
	}
	return style
}
