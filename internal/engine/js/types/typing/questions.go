package typing

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// maxCallQuestions bounds the questions of one kind about calls, each of which has the compiler check an expression.
const maxCallQuestions = 200

// doubts is what the plain reader could not work out.
type doubts struct {
	// gaps counts the parts of the type in hand that could not be read, and types marks the named ones that have any.
	gaps  int
	types map[*plan.Type]bool

	questions []compiler.Question
	// areWorthAsking says that some question is worth the compiler's start.
	areWorthAsking bool
	// used holds the properties that any focus has used.
	used map[string]bool
}

// noted returns a type, having counted it if it could not be read in full.
func (r *Resolver) noted(t *plan.Type) *plan.Type {
	if isUnknown(t) || r.doubts.types[t] {
		r.doubts.gaps++
	}
	return t
}

// onlyRead resolves the type of what a test never has to make, so that a gap in it matters little.
func (r *Resolver) onlyRead(t ref) *plan.Type {
	defer func(gaps int, isResult bool) { r.doubts.gaps, r.isResult = gaps, isResult }(r.doubts.gaps, r.isResult)
	// A fake can return its argument only if both are the very same type, so others are read as inputs are.
	r.isResult = r.isResult || syntax.IsClass(r.declaration(t.scope.file, t.node.Text()).Node)
	return r.resolve(t)
}

// readOrAsk returns the type of a parameter or a field, which a name declares: as read
// gives it, or the compiler's if that has gaps.
func (r *Resolver) readOrAsk(about compiler.Subject, name source.Decl, s scope, read func() *plan.Type) *plan.Type {
	gaps := r.doubts.gaps
	t := read()
	if r.doubts.gaps == gaps {
		return t
	}
	defer func() { r.doubts.gaps = gaps }()
	id, ok := r.ask(about, name, true)
	if !ok {
		return t
	}
	told := r.compiled(id, s)
	// The compiler forgets an alias that only picks out another type.
	if written := catalog.DetailOf(t).Name; written != nil && catalog.DetailOf(told).Name == nil && told.Kind != plan.Instance {
		return withName(told, written)
	}
	return told
}

// ask notes a question about the node that holds a name or a list, and returns the answer if there is one.
func (r *Resolver) ask(about compiler.Subject, at source.Decl, isWorthAsking bool) (compiler.ID, bool) {
	if at.Node == nil || !source.IsTypeScript(at.File.Path) {
		return 0, false
	}
	before := strings.TrimPrefix(at.File.Text[:at.Node.Start], "\uFEFF")
	question := compiler.Question{File: at.File.Path, At: len(utf16.Encode([]rune(before))), About: about}
	if r.Answers != nil {
		id := r.Answers.To[question]
		return id, r.isRead(id)
	}
	if !slices.Contains(r.doubts.questions, question) {
		r.doubts.questions = append(r.doubts.questions, question)
	}
	r.doubts.areWorthAsking = r.doubts.areWorthAsking || isWorthAsking
	return 0, false
}

// Survey reads the file's signatures on trial, and returns what to ask the compiler.
// It has no questions if the annotations say all that matters.
func (r *Resolver) Survey() compiler.Inquiry {
	trial := NewResolver(r.ctx, r.program, r.file, catalog.New())
	trial.Relatives = r.Relatives
	var passedOn []string
	hasOwn := false
	for _, name := range slices.Sorted(maps.Keys(r.file.Exports)) {
		if r.file.Exports[name].From != "" {
			passedOn = append(passedOn, name)
			continue
		}
		hasOwn = trial.surveyExport(name) || hasOwn
	}
	// What a file only passes on is tested there if that is all the file does.
	for i := 0; !hasOwn && i < len(passedOn); i++ {
		trial.surveyExport(passedOn[i])
	}
	for _, sender := range r.Senders {
		trial.Signature(sender)
	}
	if !trial.doubts.areWorthAsking {
		return compiler.Inquiry{}
	}
	trial.surveyCalls()
	return compiler.Inquiry{Questions: trial.doubts.questions, Used: slices.Sorted(maps.Keys(trial.doubts.used)), Builtins: globalTypes}
}

// surveyExport reports whether the export has any functions.
func (r *Resolver) surveyExport(name string) bool {
	decl := r.program.Export(r.file, name, source.Values)
	return r.surveyValue(source.Decl{File: decl.File, Node: source.Held(decl.Node)}, catalog.Binding{File: r.file.Path, Export: name, Local: name})
}

func (r *Resolver) surveyValue(value source.Decl, b catalog.Binding) (found bool) {
	const maxPath = 2 // As deep as a worker looks for exports.
	n, symbol := source.Bare(value.Node), strings.Join(append([]string{b.Local}, b.Path...), ".")
	if n.Is("identifier", "shorthand_property_identifier", "new_expression") {
		name := n.Text()
		if n.Is("new_expression") {
			name = n.Field("constructor").Text()
		}
		value = r.program.Lookup(value.File, name, source.Values)
		n = source.Held(value.Node)
	}
	switch {
	case syntax.IsClass(n):
		return value.File == r.file && len(r.Class(n, symbol, b)) > 0
	case syntax.IsFunction(n):
		r.Function(symbol, b, source.Decl{File: value.File, Node: n})
		return true
	case n.Is("call_expression") && len(b.Path) == 0:
		r.Function(symbol, b, source.Decl{})
		factory := r.follow(value.File).callee(n.Field("function"))
		return factory.File == r.file && syntax.IsFunction(factory.Node) && r.surveyValue(factory, catalog.Binding{Local: factory.Name()})
	case n.Is("object") && len(b.Path) < maxPath:
		for _, part := range n.Parts() {
			name, held := source.ObjectMember(part)
			found = r.surveyValue(source.Decl{File: value.File, Node: held}, b.Member(name)) || found
		}
	}
	return found
}

// surveyCalls asks what the file's guards narrow to, and what its imported functions return.
func (r *Resolver) surveyCalls() {
	for _, guard := range r.wholeFile.guards[:min(len(r.wholeFile.guards), maxCallQuestions)] {
		r.ask(compiler.Guard, guard, false)
	}
	most := len(r.doubts.questions) + maxCallQuestions
	for n := range r.file.Root.All() {
		imported, isImported := r.file.Imports[rewrite.Root(n.Field("function")).Text()]
		if !n.Is("call_expression") || !isImported || len(r.doubts.questions) >= most {
			continue
		}
		mayBeMocked := source.Enclosing(n, syntax.IsFunction) != nil && !effects.In(imported.Specifier, imported.Name).IsInert()
		if mayBeMocked {
			r.ask(compiler.Call, source.Decl{File: r.file, Node: n.Field("arguments")}, false)
		}
	}
}

// isGuarded reports whether the code in hand tests for a type.
func (r *Resolver) isGuarded(id compiler.ID) bool {
	if r.guarded != nil {
		return r.guarded[id]
	}
	r.guarded = map[compiler.ID]bool{}
	for _, guard := range r.guards {
		narrowed, _ := r.ask(compiler.Guard, guard, false)
		for _, part := range append([]compiler.ID{narrowed}, r.Answers.Shape(narrowed).Parts...) {
			r.guarded[part] = true
		}
	}
	return r.guarded[id]
}

func mayBeGuard(call *syntax.Node) bool {
	callee := call.Field("function")
	if callee.Is("member_expression") {
		callee = callee.Field("property")
	}
	isTested := call.Role == "condition" || call.Parent.Role == "condition" || call.Parent.Is("unary_expression", "binary_expression")
	return call.Field("arguments").First() != nil && (isTested || strings.HasPrefix(callee.Text(), "is"))
}
