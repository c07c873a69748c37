package typing

import (
	"fmt"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// tag is a JSDoc tag that has a type, which is translated to TypeScript.
type tag struct {
	kind, name, typ string
	optional        bool
}

var (
	tagStart     = regexp.MustCompile(`@(param|arg|argument|property|prop|typedef|returns?)\s*\{`)
	tagName      = regexp.MustCompile(`^[ \t]*(\[?)([\w$.]+)`)
	closureTypes = strings.NewReplacer(".<", "<", "*", "any", "...", "", "!", "", "Object<", "Record<", "Object.<", "Record<", "\n", " ")
	functionType = regexp.MustCompile(`^function\s*\(.*`)
)

func tags(doc string) []tag {
	var found []tag
	for _, at := range tagStart.FindAllStringSubmatchIndex(doc, -1) {
		end := at[1]
		for open := 1; end < len(doc) && open > 0; end++ {
			open += strings.Count(doc[end:end+1], "{") - strings.Count(doc[end:end+1], "}")
		}
		written := strings.TrimSpace(strings.TrimSuffix(doc[at[1]:end], "}"))
		t := tag{kind: doc[at[2]:at[3]]}
		written, t.optional = strings.CutSuffix(written, "=")
		if nullable, ok := strings.CutPrefix(written, "?"); ok {
			written = nullable + " | null"
		}
		t.typ = functionType.ReplaceAllString(closureTypes.Replace(written), "Function")
		if strings.HasPrefix(written, "...") {
			t.typ = "(" + t.typ + ")[]"
		}
		if name := tagName.FindStringSubmatch(doc[end:]); name != nil {
			t.name, t.optional = name[2], t.optional || name[1] != ""
		}
		found = append(found, t)
	}
	return found
}

// withFields spells a type that tags such as "options.long" add properties to.
func withFields(own tag, prefix string, others []tag) string {
	var fields []string
	for _, t := range others {
		if name, ok := strings.CutPrefix(t.name, prefix); ok && name != "" && !strings.Contains(name, ".") {
			if t.optional {
				name += "?"
			}
			fields = append(fields, name+": "+withFields(t, t.name+".", others))
		}
	}
	if len(fields) == 0 {
		return own.typ
	}
	return "{" + strings.Join(fields, "; ") + "}"
}

// documented returns the type that a function's JSDoc gives a parameter, by its
// name or, for a pattern, by its position.
func (r *Resolver) documented(function *syntax.Node, file *source.File, name string, position int) (t ref, optional bool) {
	doc, _ := source.Doc(function)
	all, index := tags(doc), 0
	for _, candidate := range all {
		if candidate.kind != "param" && !strings.HasPrefix(candidate.kind, "arg") || strings.Contains(candidate.name, ".") {
			continue
		}
		if candidate.name == name || name == "" && index == position {
			parsed, err := source.Parse(r.ctx, "doc.ts", "type T = "+withFields(candidate, candidate.name+".", all)+";")
			if err != nil || parsed.Root.FirstError() != nil {
				return ref{}, candidate.optional
			}
			return scope{file: file}.at(parsed.Root.First().Field("value")), candidate.optional
		}
		index++
	}
	return ref{}, false
}

// typedefsOf returns a file's @typedef comments as a TypeScript file, or nil.
func (r *Resolver) typedefsOf(file *source.File) *source.File {
	if known, ok := r.typedefs[file]; ok {
		return known
	}
	var text strings.Builder
	for _, comment := range file.Root.Children {
		if !comment.Is("comment") {
			continue
		}
		all := tags(strings.ReplaceAll(comment.Text(), "\n *", "\n"))
		for i, t := range all {
			end := i + 1
			for end < len(all) && strings.HasPrefix(all[end].kind, "prop") {
				end++
			}
			if t.kind == "typedef" && t.name != "" {
				fmt.Fprintf(&text, "type %s = %s;\n", t.name, withFields(t, "", all[i+1:end]))
			}
		}
	}
	r.typedefs[file], _ = source.Parse(r.ctx, "doc.ts", text.String()) // Only cancelling makes it fail.
	return r.typedefs[file]
}
