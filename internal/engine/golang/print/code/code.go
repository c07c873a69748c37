// Package code writes Go text before the file that it will stand in is known.
// Packages and support declarations are referred to by marks, which a File
// later turns into names that clash with nothing.
package code

import (
	"go/types"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Marks are control characters, which no quoted string holds.
var (
	packageMark = regexp.MustCompile("\x01([^\x01]*)\x01\\.")
	supportMark = regexp.MustCompile("\x02([^\x02]*)\x02")

	packageTemplate = regexp.MustCompile(`@\(([^)]+)\)`)
	supportTemplate = regexp.MustCompile(`#\(([^)]+)\)`)
	argument        = regexp.MustCompile(`\$(\d+|\*)`)
)

// Qualify refers to a package-level name.
func Qualify(path, name string) string { return "\x01" + path + "\x01." + name }

// Name refers to a package-level object.
func Name(object types.Object) string { return Qualify(object.Pkg().Path(), object.Name()) }

// Support refers to a support declaration, by the name that it prefers.
func Support(name string) string { return "\x02" + name + "\x02" }

// Type writes a type.
func Type(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string { return "\x01" + pkg.Path() + "\x01" })
}

// Mark turns @(net/http).Get and #(name) in our own text into marks.
func Mark(template string) string {
	return supportTemplate.ReplaceAllString(packageTemplate.ReplaceAllString(template, "\x01$1\x01"), "\x02$1\x02")
}

// Fill puts args in place of $0, $1 and so on, and rest in place of $*.
func Fill(template string, args []string, rest string) string {
	return argument.ReplaceAllStringFunc(template, func(found string) string {
		if i, err := strconv.Atoi(found[1:]); err == nil {
			return args[i]
		}
		return rest
	})
}

// Rest is the index that Split gives for $*.
const Rest = -1

// Split returns the arguments that a template takes, in order, and the texts around them.
func Split(template string) (texts []string, indexes []int) {
	for _, found := range argument.FindAllString(template, -1) {
		index, err := strconv.Atoi(found[1:])
		if err != nil {
			index = Rest
		}
		indexes = append(indexes, index)
	}
	return argument.Split(template, -1), indexes
}

// Plain resolves marks for a reader who stands in the package at path own.
func Plain(text, own string, packageName func(path string) string) string {
	return supportMark.ReplaceAllString(packageMark.ReplaceAllStringFunc(text, func(mark string) string {
		if path := mark[1 : len(mark)-2]; path != own {
			return packageName(path) + "."
		}
		return ""
	}), "$1")
}

// Packages returns the import paths that a text refers to.
func Packages(text string) []string {
	var paths []string
	for _, match := range packageMark.FindAllStringSubmatch(text, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// RunName returns a subtest's name as go test spells it.
func RunName(title string) string {
	var name strings.Builder
	for _, r := range title {
		switch {
		case unicode.IsSpace(r):
			name.WriteByte('_')
		case !strconv.IsPrint(r):
			name.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			name.WriteRune(r)
		}
	}
	return name.String()
}
