package routines

import (
	"cmp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// name handles a use, at n, of something that the project declares.
func (s *scanner) name(m meaning, n *syntax.Node) {
	declaration := m.decl.Node
	value := source.Decl{File: m.decl.File, Node: source.Held(declaration)}
	switch {
	case m.api != nil || declaration.Is("enum_declaration"):
	case declaration == nil:
		// It is data, such as JSON, which need not be the same in another checkout.
		s.read(n)
	case declaration.Is("program"):
		s.namespace(m.decl.File, n)
	case s.isLocal(m.decl):
	case syntax.IsFunction(value.Node) || syntax.IsClass(value.Node):
		s.use(value, n)
		s.changes(m, n)
	case functionAround(declaration) != nil && !declaration.Is("variable_declarator"):
		// Syntax does not tell what was passed to a function that ran at load.
		if s.ran[functionAround(declaration)] {
			s.linkLoad(source.Decl{File: m.decl.File, Node: m.decl.File.Root}, n)
		}
	default:
		s.value(m, n)
	}
}

// isLocal reports whether a declaration is scanned as a part of this routine.
func (s *scanner) isLocal(decl source.Decl) bool {
	return decl.File == s.file() && decl.Node != s.key.Node && source.Contains(s.key.Node, decl.Node)
}

// accessOf returns the expression that takes a property of a node's value, or nil.
func accessOf(n *syntax.Node) *syntax.Node {
	if n = outermost(n); n.Role == "object" && propertyOf(n.Parent) != "" {
		return n.Parent
	}
	return nil
}

// namespace handles a use of a whole module.
func (s *scanner) namespace(file *source.File, n *syntax.Node) {
	access := accessOf(n)
	if access == nil {
		// Any of its exports may be taken from it.
		s.link(source.Decl{File: file, Node: file.Root}, max(held, s.key.phase), n)
		s.linkLoad(source.Decl{File: file, Node: file.Root}, n)
		return
	}
	name := propertyOf(access)
	m := s.meaningOfExport(file, name)
	value := source.Held(m.decl.Node)
	isData := value != nil && !syntax.IsFunction(value) && !syntax.IsClass(value) && !value.Is("program")
	if !file.ESM && isData && m.name == "" {
		// Whoever requires a CommonJS module can assign to its properties.
		if s.setting(file, source.Whole, []string{name}, value, access) {
			return
		}
	}
	if !value.Is("program") || accessOf(access) != nil || m.decl.File != file {
		s.name(m, access)
	}
}

// linkLoad links the code that made a value as a module loaded.
func (s *scanner) linkLoad(code source.Decl, n *syntax.Node) {
	if s.key.phase != held && !guardsOnlyLogging(n) {
		s.link(code, max(s.loadPhase(code.File), s.key.phase), n)
	}
}

// value handles a use of a variable that outlives the call, or of the part of it that n's properties pick.
func (s *scanner) value(m meaning, n *syntax.Node) {
	value, use := source.Held(m.decl.Node), n
	isFrozen := m.decl.Node.Field("value").Child("const") != nil
	if value.Field("function").Text() == "Object.freeze" {
		value, isFrozen = source.Bare(value.Field("arguments").First()), true
	}
	var path []string
	for access := accessOf(use); access != nil && memberOf(value, propertyOf(access)) != nil; access = accessOf(use) {
		value, use, path = memberOf(value, propertyOf(access)), access, append(path, propertyOf(access))
	}
	code := source.Decl{File: m.decl.File, Node: value}
	if syntax.IsFunction(value) {
		s.use(code, n)
		return
	}
	owner := functionAround(m.decl.Node)
	isShared := owner == nil && (m.name == "" || s.factsOf(m.decl.File).exported[m.name])
	if isShared && !isFrozen && (len(path) > 0 || value.Is("object")) {
		// Any module, or a test's set-up, may have changed it.
		if s.setting(m.decl.File, m.name, path, value, use) {
			return
		}
	}
	if value != nil && !s.key.phase.isLoad() {
		s.link(code, held, n)
	}
	if owner != nil && !s.ran[owner] {
		return // The function that declares it has run in this plan, and has its own facts.
	}
	if value != nil {
		s.linkLoad(code, n)
	}
	s.changes(m, n)
}

// setting notes a read of a property that others can change, and reports whether a test can fix its value.
func (s *scanner) setting(file *source.File, variable string, path []string, value, use *syntax.Node) bool {
	kind := kindOf(value)
	id := ""
	if kind != "" && len(path) > 0 && s.key.phase == called {
		id = s.Setting(file, variable, path, kind)
	}
	if id == "" {
		s.read(use)
		return false
	}
	s.read(use, id)
	return true
}

// kindOf tells the kind of a simple value from its expression, or returns "".
func kindOf(n *syntax.Node) plan.Kind {
	n = source.Bare(n)
	operator, callee := n.Field("operator").Text(), n.Field("function").Text()
	switch {
	case n.Is("true", "false") || callee == "Boolean" || slices.Contains([]string{"!", "==", "===", "!=", "!=="}, operator):
		return plan.Bool
	case n.Is("number") || slices.Contains([]string{"Number", "parseInt", "Number.parseInt"}, callee):
		return plan.Int
	case n.Is("string", "template_string") || n.Field("object").Text() == "process.env":
		return plan.String
	case operator == "??" || operator == "||":
		return cmp.Or(kindOf(n.Field("right")), kindOf(n.Field("left")))
	}
	return ""
}

// changes accounts for what is assigned to a variable after its declaration.
func (s *scanner) changes(m meaning, n *syntax.Node) {
	file := m.decl.File
	isLive := false
	for _, change := range s.changesTo(m) {
		switch function := functionAround(change); {
		case function == nil:
			// The conditions around it count too.
			statement := source.Enclosing(change, func(a *syntax.Node) bool { return a != nil && a.Parent == file.Root })
			s.linkLoad(source.Decl{File: file, Node: statement}, n)
		case s.ran[function]:
			s.linkLoad(source.Decl{File: file, Node: file.Root}, n)
		default:
			isLive = true
		}
		// It may be given functions, as a table of handlers is.
		if assigned := cmp.Or(change.Field("right"), change.Field("arguments")); assigned != nil && !s.key.phase.isLoad() {
			s.link(source.Decl{File: file, Node: assigned}, held, n)
		}
	}
	// A test of the file's own state already loads a fresh copy.
	switch {
	case !isLive || file == s.File:
	case s.ReloadsAll:
		s.read(n, catalog.ModuleState)
	default:
		s.read(n)
	}
}
