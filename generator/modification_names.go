package generator

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/pipeline"
)

var (
	// preamble matches the comments, decorators and keywords before a declared name.
	preamble = regexp.MustCompile(`^(?:\s+|(?s:/\*.*?\*/)|(?://|#|@).*\n|@[\w.]+(?:\(.*?\))?\s|function\s*\*|\*|` +
		`(?:export|default|declare|async|function|def|func|class|abstract|interface|type|const|let|var|public|private|protected|static|readonly|override|get|set|new)\s)*`)
	goReceiver   = regexp.MustCompile(`^(?:func\s*)?\(\s*(?:\w+\s+)?\*?\s*([\pL\w]+)(?:\[.*?\])?\s*\)[\s.]*`)
	declaredName = regexp.MustCompile(`^[\pL_$#][\pL\d_$#.-]*`)
	memberMarks  = strings.NewReplacer(".prototype.", ".", "::", ".", "module.exports.", "", "exports.", "")
)

// symbolOf returns the name that a signature in any of the languages declares.
func symbolOf(signature string) string {
	text := strings.TrimSpace(signature)
	text = text[len(preamble.FindString(text)):]
	text = memberMarks.Replace(goReceiver.ReplaceAllString(text, "$1."))
	name := declaredName.FindString(text)
	if strings.HasSuffix(name, ".") {
		return ""
	}
	if owner, member, ok := strings.Cut(name, "#"); ok && owner != "" && !strings.HasSuffix(owner, ".") {
		name = owner + "." + member
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, ".constructor"), ".__init__")
}

// declarations returns a target for each new function and class, in the file that declares it.
func (m Modification) declarations(ctx context.Context, req Request) ([]Target, error) {
	if len(m.NewFunctions)+len(m.NewClasses) == 0 {
		return nil, nil
	}
	var declared []Target
	for _, file := range req.Targets {
		names, err := pipeline.Names(ctx, req.Dir, file.Path, req.Overlay)
		if err != nil {
			return nil, fmt.Errorf("modification.files: %w", err)
		}
		for _, name := range names {
			declared = append(declared, Target{Path: file.Path, Symbol: name})
		}
	}
	var targets []Target
	for i, signature := range slices.Concat(m.NewFunctions, m.NewClasses) {
		field := fmt.Sprintf("modification.newFunctions[%d]", i)
		if i >= len(m.NewFunctions) {
			field = fmt.Sprintf("modification.newClasses[%d]", i-len(m.NewFunctions))
		}
		name := symbolOf(signature)
		if name == "" {
			return nil, fmt.Errorf("%s: %q is neither a name nor a signature", field, signature)
		}
		matches := slices.DeleteFunc(slices.Clone(declared), func(t Target) bool { return t.Symbol != name })
		if len(matches) == 0 {
			// A method's signature need not name its class.
			matches = slices.DeleteFunc(slices.Clone(declared), func(t Target) bool { return !strings.HasSuffix(t.Symbol, "."+name) })
		}
		switch {
		case len(matches) == 0:
			return nil, fmt.Errorf("%s: no file in modification.files declares %s; check the spelling, or list its file", field, name)
		case slices.ContainsFunc(matches, func(t Target) bool { return t.Symbol != matches[0].Symbol }):
			return nil, fmt.Errorf("%s: several classes have a %s; name one, as in %s", field, name, matches[0].Symbol)
		}
		for _, match := range matches {
			if !slices.Contains(targets, match) {
				targets = append(targets, match)
			}
		}
	}
	return targets, nil
}
