package manifest

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// PythonStyle is what a project tells its formatters and checkers.
type PythonStyle struct {
	// LineLength is 0, and Quotes is "", where no tool is told.
	LineLength int
	Quotes     string
	// ChecksUntyped says that mypy looks into functions with no annotations, as tests are.
	ChecksUntyped bool
	// DemandsAnnotations says that mypy or ruff objects to a function without them.
	DemandsAnnotations bool
}

// PythonStyle reads the settings in some folders. The first folder to give one decides it.
func (v View) PythonStyle(dirs ...string) PythonStyle {
	all := Settings{}
	for _, dir := range slices.Backward(dirs) {
		for _, name := range []string{"pyproject.toml", "setup.cfg", ".flake8", "mypy.ini"} {
			maps.Copy(all, v.Settings(filepath.Join(dir, name)))
		}
		for _, name := range []string{"ruff.toml", ".ruff.toml"} {
			for key, values := range v.Settings(filepath.Join(dir, name)) {
				all[strings.TrimSuffix("tool.ruff."+key, ".")] = values
			}
		}
	}
	style := PythonStyle{Quotes: all.Get("tool.ruff.format.quote-style")}
	// A formatter's length comes before a checker's, which may only be looser.
	length := cmp.Or(all.Get("tool.black.line-length"), all.Get("tool.black.line_length"), all.Get("tool.ruff.line-length"))
	if _, hasBlack := all["tool.black"]; !hasBlack {
		length = cmp.Or(length, all.Get("flake8.max-line-length"), all.Get("flake8.max_line_length"), all.Get("pycodestyle.max-line-length"))
	}
	style.LineLength, _ = strconv.Atoi(length)
	isOn := func(option string) bool {
		return strings.EqualFold(cmp.Or(all.Get("tool.mypy."+option), all.Get("mypy."+option)), "true")
	}
	style.ChecksUntyped = isOn("strict") || isOn("check_untyped_defs")
	rules := slices.Concat(all["tool.ruff.lint.select"], all["tool.ruff.lint.extend-select"], all["tool.ruff.select"])
	style.DemandsAnnotations = isOn("strict") || isOn("disallow_untyped_defs") || slices.Contains(rules, "ANN") || slices.Contains(rules, "ALL")
	return style
}
