package syntax

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
)

// A repair overwrites, in place, syntax that a grammar lacks with syntax that
// it has. It keeps every line break. broken lists the nodes that failed.
type repair func(text []byte, broken []*Node)

// repaired returns the best tree that the dialect's repairs can make. They go
// by text and may guess wrong, so a result is kept only if it is less broken.
func (d *dialect) repaired(ctx context.Context, root *Node, text []byte, source string) (*Node, error) {
	broken, harm := damage(root)
	applies := false
	attempt := func(repairs ...repair) error {
		patched := slices.Clone(text)
		for _, r := range repairs {
			r(patched, broken)
		}
		if bytes.Equal(patched, text) {
			return nil
		}
		applies = true
		tree, err := d.parse(ctx, patched, source)
		if err != nil {
			return err
		}
		if nodes, less := damage(tree); less < harm {
			root, tree, text, broken, harm = tree, root, patched, nodes, less
		}
		tree.Release()
		return nil
	}
	// One fault can hide another, so all are tried together before each alone.
	err := attempt(d.repairs...)
	for _, r := range d.repairs {
		if err == nil && harm > 0 && applies {
			err = attempt(r)
		}
	}
	return root, err
}

func damage(root *Node) (broken []*Node, size int) {
	for n := range root.All() {
		if n.Broken {
			broken, size = append(broken, n), size+1+n.End-n.Start
		}
	}
	return broken, size
}

func fill(span []byte, with byte) {
	for i, c := range span {
		if c != '\n' && c != '\r' {
			span[i] = with
		}
	}
}

// overwrite makes a repair that replaces the pattern's first group with the
// given text, padded with spaces. Every match holds one of the words in signs,
// which are far quicker to look for.
func overwrite(signs, pattern, with string) repair {
	re := regexp.MustCompile(pattern)
	return func(text []byte, _ []*Node) {
		if !slices.ContainsFunc(strings.Split(signs, "|"), func(sign string) bool { return bytes.Contains(text, []byte(sign)) }) {
			return
		}
		for _, m := range re.FindAllSubmatchIndex(text, -1) {
			fill(text[m[2]:m[3]], ' ')
			copy(text[m[2]:m[3]], with)
		}
	}
}

var (
	variance          = overwrite("in|out", `(?:[<,]|\*/|//.*\n)\s*(?:const\s+)?(in\s+out|in|out)\s+[A-Z_$][\w$]*`, "")
	exportTypeStar    = overwrite("type", `\bexport\s+(type)\s*\*`, "")
	deferredImports   = overwrite("defer", `\bimport\s+(defer)\s*\*`, "")
	exportAttributes  = overwrite("from", `\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})`, "")
	usingDeclarations = overwrite("using", `\b((?:await[ \t]+)?using)[ \t]+[\w$]+\s*(?:=|of\b)`, "const")
	templateStrings   = overwrite(`"|'`, `(?:^|[^\w"'\\%])[rR]?([tT])[rR]?["']`, "f")

	importType     = regexp.MustCompile(`(typeof\s+)?\b(import\(\s*["'][^"'\n]*["']\s*\))(\.\w+)?`)
	callSignature  = regexp.MustCompile(`\n[ \t]+<\s*(?:const\s+)?[A-Z_$]`)
	trailingNote   = regexp.MustCompile(`(?s)(?:\s|/\*(?:[^*]|\*+[^*/])*\*+/|//[^\n]*\n)*$`)
	ampersand      = regexp.MustCompile(`&+(?:#?\w+;)?`)
	typeParameters = regexp.MustCompile(`\b(?:def|class|type)[ \t]+\w+[ \t]*\[`)
)

// nulBytes hides the NUL that a string may hold, which ends the input for the parser.
func nulBytes(text []byte, _ []*Node) {
	copy(text, bytes.ReplaceAll(text, []byte{0}, []byte{' '}))
}

// importTypes turns the type import("x") into a name, and spares import calls.
func importTypes(text []byte, _ []*Node) {
	if !bytes.Contains(text, []byte("import(")) {
		return
	}
	for _, m := range importType.FindAllSubmatchIndex(text, -1) {
		member := ""
		if m[6] >= 0 {
			member = string(text[m[6]:m[7]])
		}
		if m[2] >= 0 || !slices.Contains([]string{"", ".then", ".catch", ".finally"}, member) {
			span := text[m[4]:m[5]]
			fill(span, ' ')
			last := bytes.LastIndexByte(span, '\n') + 1
			fill(span[last:], '_')
		}
	}
}

// callSignatures puts the semicolon that the grammar needs between a member
// and a generic call signature on the next line.
func callSignatures(text []byte, _ []*Node) {
	const commentReach = 4096
	for _, m := range callSignature.FindAllIndex(text, -1) {
		at := m[0] + bytes.IndexByte(text[m[0]:], '<')
		before := text[max(0, at-commentReach):at]
		before = before[:trailingNote.FindIndex(before)[0]]
		if len(before) > 0 && !bytes.ContainsAny(before[len(before)-1:], "=(,{;|&:?") && !bytes.HasSuffix(before, []byte("=>")) {
			text[at-1] = ';'
		}
	}
}

// bareAmpersands hides an & in JSX text or attributes that starts no entity.
func bareAmpersands(text []byte, broken []*Node) {
	for _, n := range broken {
		for _, m := range ampersand.FindAllIndex(text[n.Start:n.End], -1) {
			// As a minus it is plain text in JSX, and still an operator outside.
			if m[1]-m[0] == 1 {
				text[n.Start+m[0]] = '-'
			}
		}
	}
}

// typeParameterDefaults blanks "= int" in def f[T = int].
func typeParameterDefaults(text []byte, _ []*Node) {
	for _, m := range typeParameters.FindAllIndex(text, -1) {
		depth, from := 1, -1
		for i := m[1]; i < len(text) && depth > 0; i++ {
			switch c := text[i]; {
			case c == '[' || c == '(':
				depth++
			case c == ']' || c == ')':
				depth--
			case c == '=' && depth == 1:
				from = i
			}
			if from >= 0 && (depth == 0 || depth == 1 && text[i] == ',') {
				fill(text[from:i], ' ')
				from = -1
			}
		}
	}
}
