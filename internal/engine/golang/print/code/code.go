// Package code writes Go text before the file that it will stand in is known.
// A Text refers to packages and support declarations, to which a File later
// gives names that clash with nothing.
package code

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Text is a piece of Go. Its zero value is empty.
type Text struct {
	parts []part
	// shape is that of the whole, and inner has those of all its pieces.
	shape, inner Shape
}

type kind int

const (
	// verbatim is text that is the same in any file. No two of them are neighbours.
	verbatim kind = iota
	// qualifier is what stands before a name from the package at a path.
	qualifier
	// support is a support declaration, by the name that it prefers.
	support
	// typeName is a type, which may name any number of packages.
	typeName
	// ampersand is the operator that Address writes.
	ampersand
	// lineBreak ends a line. It is spelled flat where all is on one line.
	lineBreak
)

type part struct {
	kind kind
	text string
	flat string
	t    types.Type
}

// Raw returns text that refers to nothing.
func Raw(text string) Text { return Cat(text) }

// Qualify refers to a package-level name.
func Qualify(path, name string) Text {
	return Cat(Text{parts: []part{{kind: qualifier, text: path}}}, name)
}

// Name refers to a package-level object.
func Name(object types.Object) Text { return Qualify(object.Pkg().Path(), object.Name()) }

// Support refers to a support declaration, by the name that it prefers.
func Support(name string) Text { return Text{parts: []part{{kind: support, text: name}}} }

// Type writes a type.
func Type(t types.Type) Text { return Text{parts: []part{{kind: typeName, t: t}}} }

// Cat puts texts end to end. What is not a Text is written as fmt.Sprint does.
func Cat(pieces ...any) Text {
	var parts []part
	var inner Shape
	add := func(p part) {
		switch last := len(parts) - 1; {
		case p.kind == verbatim && p.text == "":
		case p.kind == verbatim && last >= 0 && parts[last].kind == verbatim:
			parts[last].text += p.text
		default:
			parts = append(parts, p)
		}
	}
	for _, piece := range pieces {
		text, isText := piece.(Text)
		if !isText {
			add(part{text: fmt.Sprint(piece)})
		}
		for _, p := range text.parts {
			add(p)
		}
		inner |= text.shape | text.inner
	}
	return Text{parts: parts, inner: inner}
}

// Join is strings.Join for texts.
func Join(texts []Text, separator any) Text {
	var pieces []any
	for i, text := range texts {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, text)
	}
	return Cat(pieces...)
}

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?([a-z])`)

// Format is fmt.Sprintf, without flags, where an argument may be a Text.
func Format(format string, args ...any) Text {
	next := 0
	return Raw(format).expand(verb, func(found []string) any {
		if index, err := strconv.Atoi(found[1]); err == nil {
			next = index - 1
		}
		arg := args[next]
		next++
		if text, isText := arg.(Text); isText {
			return text
		}
		return fmt.Sprintf("%"+found[2], arg)
	})
}

// Add puts what Format gives at the end of a text.
func (t *Text) Add(format string, args ...any) { *t = Cat(*t, Format(format, args...)) }

// expand replaces each match of a pattern in a template.
func (t Text) expand(pattern *regexp.Regexp, replace func(groups []string) any) Text {
	pieces := []any{Text{inner: t.inner}}
	for _, p := range t.parts {
		if p.kind != verbatim {
			pieces = append(pieces, Text{parts: []part{p}})
			continue
		}
		around := pattern.Split(p.text, -1)
		pieces = append(pieces, around[0])
		for i, groups := range pattern.FindAllStringSubmatch(p.text, -1) {
			pieces = append(pieces, replace(groups), around[i+1])
		}
	}
	return Cat(pieces...).As(t.shape)
}

// spell writes a text out. It is given the name of a package, or "" for none, and that of a support declaration.
func (t Text) spell(packageName, supportName func(string) string) string {
	var out strings.Builder
	for _, p := range t.parts {
		switch p.kind {
		case verbatim, ampersand, lineBreak:
			out.WriteString(p.text)
		case support:
			out.WriteString(supportName(p.text))
		case typeName:
			out.WriteString(types.TypeString(p.t, func(pkg *types.Package) string { return packageName(pkg.Path()) }))
		case qualifier:
			if name := packageName(p.text); name != "" {
				out.WriteString(name + ".")
			}
		}
	}
	return out.String()
}

func preferred(name string) string { return name }

// Full spells a text with import paths for packages, so that two texts can be compared.
func (t Text) Full() string { return t.spell(strconv.Quote, preferred) }

// Plain spells a text for a reader who stands in the package at path own.
func Plain(t Text, own string, packageName func(path string) string) string {
	return t.spell(seenFrom(own, packageName), preferred)
}

func seenFrom(own string, packageName func(path string) string) func(string) string {
	return func(path string) string {
		if path == own {
			return ""
		}
		return packageName(path)
	}
}

// Packages returns the import paths that a text refers to.
func Packages(t Text) []string {
	var paths []string
	t.spell(func(path string) string { paths = append(paths, path); return "" }, preferred)
	return paths
}

// IsEmpty reports whether a text has nothing in it.
func (t Text) IsEmpty() bool { return len(t.parts) == 0 }

// Is reports whether a text is spelled so in full.
func (t Text) Is(full string) bool { return t.Full() == full }

// Lines returns the height of a text.
func (t Text) Lines() int { return strings.Count(t.Full(), "\n") + 1 }

// Break ends a line with broken, or gives way to flat if the text is put on one line.
func Break(broken, flat string) Text {
	return Text{parts: []part{{kind: lineBreak, text: broken + "\n", flat: flat}}}
}

// OneLine returns a text without its Breaks.
func (t Text) OneLine() Text {
	parts := slices.Clone(t.parts)
	for i, p := range parts {
		if p.kind == lineBreak {
			parts[i] = part{text: p.flat}
		}
	}
	return Cat(Text{parts: parts})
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
