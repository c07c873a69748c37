package outline

import (
	"slices"
	"strings"
)

// longestPath bounds how far a chain of calls and variables is followed.
const longestPath = 200

// builder holds what the three languages share while they walk a file: the
// declaration being read, the local variables in scope, and the uses so far.
type builder struct {
	Options
	file *File
	// origin is added to positions when a file is parsed in pieces.
	origin Span

	// uses belong to the declaration being read, or to top outside any.
	uses, top []Path
	// atLoad is true in code that runs when the file is loaded.
	atLoad bool
	locals []Alias
	// results are the values that the function being read returns.
	results []Path
	// owner is the class or object whose member is being read.
	owner string
	// fields holds each symbol with each Type that it is declared with.
	fields map[Alias]bool
	// depth counts the functions around the current node.
	depth int

	// groups are the titles of the describe blocks around the current node, and
	// computed says that one of them is only known when it runs.
	groups           []string
	computed, inTest bool
}

// use records that the current declaration calls or mentions p, and returns it.
func (b *builder) use(p Path) Path {
	if p != Unknown && p != Plain && (len(b.uses) == 0 || b.uses[len(b.uses)-1] != p) {
		b.uses = append(b.uses, p)
	}
	return p
}

// member returns the Path of a member of p. Of an unknown value only the
// member's name can be recorded.
func (b *builder) member(p Path, name string) Path {
	if len(p) > longestPath {
		b.use(p)
		p = Unknown
	}
	switch {
	case p == Plain || p == Unknown && name == Any:
		return Unknown
	case p == Unknown:
		b.use(Unknown.then(name))
		return Unknown
	}
	return p.then(name)
}

// call returns the Path of what calling p gives.
func (b *builder) call(p Path) Path {
	if p == Unknown || p == Plain {
		return Unknown
	}
	if b.atLoad {
		b.top = append(b.top, p.then(Call))
	}
	return p.then(Call)
}

func instance(class Path) Path {
	if class == Unknown || class == Plain {
		return class
	}
	return class.then(Call)
}

func (b *builder) local(name string, from int) *Alias {
	for i := len(b.locals) - 1; i >= from; i-- {
		if b.locals[i].Name == name {
			return &b.locals[i]
		}
	}
	return nil
}

// lookup returns what a name stands for here.
func (b *builder) lookup(name string) Path {
	if l := b.local(name, 0); l != nil {
		return l.Path
	}
	return Path(name)
}

func (b *builder) bind(name string, p Path) { b.locals = append(b.locals, Alias{name, p}) }

// reassign gives a local variable another value. Which of the two it holds
// later depends on the flow, so it then holds an unknown one.
func (b *builder) reassign(l *Alias, p Path) {
	if l != nil && l.Path != p {
		b.use(l.Path)
		b.use(p)
		l.Path = Unknown
	}
}

// function reads a function's parameters and body in a scope of their own, and
// returns the Path of its result if every return agrees.
func (b *builder) function(read func()) Path {
	scope, atLoad, results := len(b.locals), b.atLoad, b.results
	b.atLoad, b.results = false, nil
	b.depth++
	read()
	b.depth--
	result := Unknown
	if distinct := slices.Compact(b.results); len(distinct) == 1 {
		result = distinct[0]
	}
	b.locals, b.atLoad, b.results = b.locals[:scope], atLoad, results
	return result
}

// declare adds d, with the uses that read records and the Type that it returns.
func (b *builder) declare(d Decl, read func() Path) *Decl {
	at, outer := len(b.file.Decls), len(b.uses)
	b.file.Decls = append(b.file.Decls, d)
	// The separator keeps use from merging with the enclosing declaration's last.
	b.uses = append(b.uses, Unknown)
	typ := read()
	added := &b.file.Decls[at]
	added.Type, added.Uses = typ, pack(b.uses[outer+1:])
	b.uses = b.uses[:outer]
	if b.owner != "" {
		b.fields[Alias{added.Symbol, typ}] = true
	}
	return added
}

// assignField notes that a method stores p in a field of its own object.
func (b *builder) assignField(name string, p Path, at Span) {
	symbol := b.owner + "." + name
	if b.fields[Alias{symbol, p}] {
		return
	}
	b.fields[Alias{symbol, p}] = true
	b.file.Decls = append(b.file.Decls, Decl{Symbol: symbol, Kind: Field, Span: at, Name: at, Type: p})
}

// within reads the members of owner.
func (b *builder) within(owner string, read func()) {
	outer := b.owner
	b.owner = owner
	read()
	b.owner = outer
}

func (b *builder) alias(name string, p Path) {
	b.file.Aliases = append(b.file.Aliases, Alias{name, p})
}

func (b *builder) load(specifier string) Path {
	if strings.ContainsAny(specifier, stepSeparator+pathSeparator) || specifier == "" {
		return Unknown
	}
	b.file.Loads = append(b.file.Loads, specifier)
	return imported(specifier)
}

// finish copies every string, since each is a slice of the file's whole text.
func (b *builder) finish() *File {
	f := b.file
	f.Top = pack(append(b.top, b.uses...))
	f.Package = strings.Clone(f.Package)
	f.Decls = slices.Clone(f.Decls)
	for i := range f.Decls {
		d := &f.Decls[i]
		d.Symbol, d.Type = strings.Clone(d.Symbol), Path(strings.Clone(string(d.Type)))
		d.Registry = Path(strings.Clone(string(d.Registry)))
	}
	for _, aliases := range [][]Alias{f.Aliases, f.Exports} {
		for i, a := range aliases {
			aliases[i] = Alias{strings.Clone(a.Name), Path(strings.Clone(string(a.Path)))}
		}
		slices.SortStableFunc(aliases, func(a, b Alias) int { return strings.Compare(a.Name, b.Name) })
	}
	slices.Sort(f.Loads)
	f.Loads = slices.Compact(f.Loads)
	for _, specifiers := range [][]string{f.Loads, f.Stars} {
		for i, s := range specifiers {
			specifiers[i] = strings.Clone(s)
		}
	}
	return f
}
