package sketch

import "slices"

// names finds a file's declarations without a pass over all of them, since a
// generated file has tens of thousands and asks as often.
type names struct {
	// around holds, by line, the closest declaration that is not local.
	around []*Decl
	top    map[string]*Decl
	locals map[localName][]*Decl
}

// localName is a name within the outermost declaration that starts on a line.
type localName struct {
	name  string
	outer int
}

func newNames(decls []Decl, lines int) names {
	n := names{around: make([]*Decl, lines+1), top: map[string]*Decl{}, locals: map[localName][]*Decl{}}
	for i := range decls {
		d := &decls[i]
		if d.Local {
			continue
		}
		for line := max(d.Line, 1); line <= min(d.EndLine, lines); line++ {
			if d.Line > n.at(line).Line {
				n.around[line] = d
			}
		}
		if first := n.top[d.Name]; d.Owner == "" && (first == nil || first.Value == nil) {
			n.top[d.Name] = d
		}
	}
	for i := range decls {
		if d := &decls[i]; d.Local && d.Owner == "" {
			key := localName{d.Name, n.at(d.Line).Line}
			n.locals[key] = append(n.locals[key], d)
		}
	}
	return n
}

func (n names) at(line int) Decl {
	if line < 0 || line >= len(n.around) || n.around[line] == nil {
		return Decl{}
	}
	return *n.around[line]
}

// value returns the nearest local above a line within the same function, or else
// the file's own name, or nil.
func (n names) value(name string, line int) *Expr {
	for _, d := range slices.Backward(n.locals[localName{name, n.at(line).Line}]) {
		if d.Line <= line {
			return d.Value
		}
	}
	if d := n.top[name]; d != nil {
		return d.Value
	}
	return nil
}
