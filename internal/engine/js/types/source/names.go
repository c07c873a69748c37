package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	identifier = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)
	nameBreak  = regexp.MustCompile(`[^\pL\d_$]+(\pL?)`)
)

// IsIdentifier reports whether a name can follow a dot.
func IsIdentifier(name string) bool { return identifier.MatchString(name) }

// NameFor makes an identifier of a word, a file's path or a module's specifier.
func NameFor(text string) string {
	if IsIdentifier(text) {
		return text
	}
	base := strings.TrimPrefix(filepath.Base(text), "node:")
	if strings.ContainsAny(text, `/\`) {
		if base, _, _ = strings.Cut(base, "."); base == "index" {
			base = "main"
			folder := filepath.Dir(text)
			if slices.Contains([]string{"src", "lib", "dist"}, filepath.Base(folder)) {
				folder = filepath.Dir(folder)
			}
			if name := filepath.Base(folder); name != "." && name != ".." && name != string(filepath.Separator) {
				base = name
			}
		}
	}
	name := nameBreak.ReplaceAllStringFunc(strings.TrimLeft(base, "@.-0123456789"), func(gap string) string {
		return strings.ToUpper(nameBreak.FindStringSubmatch(gap)[1])
	})
	if !IsIdentifier(name) {
		return "value"
	}
	return name
}

var hookName = regexp.MustCompile(`^use[A-Z]`)

// IsHookName reports whether a function is named as one that a view calls while it renders.
func IsHookName(name string) bool { return hookName.MatchString(name) }
