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
	for _, key := range []string{"tool.mypy.strict", "tool.mypy.check_untyped_defs", "mypy.strict", "mypy.check_untyped_defs"} {
		style.ChecksUntyped = style.ChecksUntyped || strings.EqualFold(all.Get(key), "true")
	}
	return style
}
