package model

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/golang/adapters/cobra"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Call is the Detail of a callable. The worker's registry and the printed test
// are both written from it, so they cannot disagree.
type Call struct {
	// Template is the expression. $0, $1 and so on are the
	// arguments, the receiver first, and $* is all of them but the receiver.
	Template code.Text
	// Params has the receiver first.
	Params, Results []types.Type
	ResultNames     []string
	// Keyed says that $* is the fields of a literal.
	Keyed bool
	// After holds, for an optional parameter, the statement that applies a
	// string which is not empty: $0 is the result and $1 the string.
	After map[int]string
	// Infers says that the arguments must show their types.
	Infers bool
	// Sleeps says that it needs the clock to be a fake one.
	Sleeps bool
	// TakesT says that the test's *testing.T is in $*, after as many arguments as TAt.
	TakesT bool
	TAt    int
	// Gives is the index of the helper's result that a plan uses. In Results it has changed places with the first.
	Gives int
	// OfResult, if it is not 0, says that $0 is that result of the receiver's step, and not the first.
	OfResult int
	// Cleanup is the index of the result that the test must call as it ends, or 0.
	Cleanup int
	// Applies says that the receiver is written as an argument, which Go does not take the address of by itself.
	Applies bool
	// Headers says that it gives a response's headers, of which a test asserts each by itself.
	Headers bool
	// Stop says how to stop the goroutines that it starts.
	Stop stops.Rule
	// Route is set for a request, Command for a command line, and Database for the maker of a scripted database's handle.
	Route    *Route
	Command  *cobra.Line
	Database bool
	// Then names a method that the project calls on a constructor's result before anything else.
	Then string
	// Globals are the package's variables that a test of it asserts.
	Globals []Global
	// format is that of a document, for Fold.
	format string
	// function is what it calls, if that is declared somewhere.
	function *types.Func
	// user is the function that it hands the result of that one to, if any.
	user *types.Func
}

// AsDeclared puts what stands for each of Results in the order in which the function returns them.
func (c *Call) AsDeclared(results []string) []string { return swapped(results, c.Gives) }

// swapped returns a list in which an item has changed places with the first.
func swapped[T any](list []T, i int) []T {
	list = slices.Clone(list)
	if i > 0 {
		list[0], list[i] = list[i], list[0]
	}
	return list
}

// CallOf returns the Detail of a callable of the model.
func CallOf(c *plan.Callable) *Call {
	call, _ := c.Detail.(*Call)
	return call
}

// packageFunction returns the callable for a function, given any type arguments.
func (m *Model) packageFunction(function *types.Func, signature *types.Signature, args []types.Type) *plan.Callable {
	head := code.Name(function)
	if len(args) > 0 {
		var list []code.Text
		for _, t := range args {
			list = append(list, code.Type(t))
		}
		head = code.Cat(head, "[", code.Join(list, ", "), "]")
	}
	c := &plan.Callable{ID: m.Plain(head), Name: function.Name(), Form: plan.Function}
	call := &Call{Template: code.Cat(head, "($*)"), function: function}
	if len(args) > 0 && isInferable(function.Signature()) {
		call.Template, call.Infers = code.Cat(code.Name(function), "($*)"), true
	}
	return m.callable(c, call, signature)
}

func (m *Model) method(owner *types.Named, method *types.Func) *plan.Callable {
	c := &plan.Callable{ID: m.Name(owner) + "." + method.Name(), Name: method.Name(), Form: plan.Method}
	if known := m.Callables[c.ID]; known != nil {
		return known
	}
	call := &Call{Template: code.Raw("$0." + method.Name() + "($*)"), Params: []types.Type{types.NewPointer(owner)}, function: method}
	c.Reads = method.Signature().Results().Len() > 0 && (isPlainReader(method) || m.facts.onlyReads(method))
	if types.IsInterface(owner) {
		call.Params[0], c.Receiver = owner, m.returned(owner)
	} else {
		c.Receiver = m.describe(owner)
	}
	if c.Receiver == nil {
		m.refused[c.ID] = "there is no way to make a " + m.Name(owner) + "; add a constructor for it"
	}
	return m.callable(c, call, method.Signature())
}

// callable fills in a callable from its signature, or says why it cannot be called.
func (m *Model) callable(c *plan.Callable, call *Call, signature *types.Signature) *plan.Callable {
	if known := m.Callables[c.ID]; known != nil {
		return known
	}
	m.Callables[c.ID], c.Detail = c, call
	call.Params, call.Results = append(call.Params, typesOf(signature.Params())...), typesOf(signature.Results())
	taken := map[string]bool{}
	for i, v := range slices.Collect(signature.Params().Variables()) {
		param := plan.Param{Name: paramName(v, taken), Variadic: signature.Variadic() && i == signature.Params().Len()-1}
		if !param.Variadic {
			param.Type = asIndex(param.Name, m.withPreset(v, m.input(v.Type(), m.facts.takesNil(v))))
		} else if param.Type = m.variadic(v.Type()); param.Type == nil {
			param.Type = &plan.Type{Kind: plan.List, Name: "...", Elem: nullType, Range: &plan.Range{}}
		}
		// A call that only sets a test up has no use for options.
		param.Optional = param.Variadic && isOption(v.Type().(*types.Slice).Elem())
		// The error that a constructor takes beside a result is nil as a rule.
		if IsError(v.Type()) && m.facts.takesNil(v) && signature.Params().Len() > 1 && call.function != nil && m.makerRank(call.function) == 0 {
			param.Optional = !strings.Contains(call.function.Name(), "Err")
		}
		if param.Type == nil || !m.Spellable(v.Type()) {
			m.refused[c.ID] = fmt.Sprintf("there is no way to make the %s for its parameter %s",
				m.Plain(code.Type(v.Type())), param.Name)
		}
		c.Params = append(c.Params, param)
	}
	for v := range signature.Results().Variables() {
		call.ResultNames = append(call.ResultNames, v.Name())
		m.expect(v.Type())
	}
	if failable(signature) {
		c.Fallible = len(call.Results)
	}
	if c.Void = len(call.Results) == 0; !c.Void {
		m.later = append(m.later, func() { c.Result = m.returned(call.Results[0]) })
	}
	return c
}

// asIndex gives small samples to an integer that has one of Go's names for an index.
func asIndex(name string, t *plan.Type) *plan.Type {
	if t == nil || t.Kind != plan.Int || t.Char || !slices.Contains([]string{"i", "j", "idx"}, name) {
		return t
	}
	index := *t
	index.Samples = []plan.Value{plan.Integer(0), plan.Integer(1), plan.Integer(2)}
	return &index
}

// paramName returns a name for a parameter that may have none, and takes it.
func paramName(v *types.Var, taken map[string]bool) string {
	name := v.Name()
	if name == "" || name == "_" {
		name = NameFor(v.Type())
	}
	if token.IsKeyword(name) {
		name = name[:1] // A type may be called Type or Map.
	}
	name = suite.Numbered(name, "", func(name string) bool { return taken[name] })
	taken[name] = true
	return name
}

var customaryNames = map[string]string{
	"context.Context": "ctx", "bytes.Buffer": "buf", "net/http.Request": "req", "net/http/httptest.ResponseRecorder": "rec",
	"time.Time": "when", "net/url.URL": "link",
}

// NameFor returns a name for a variable of a type.
func NameFor(t types.Type) string { return cmp.Or(wordFor(t), "v") }

// ResultName returns a name for the first result of a call that sets a test up.
func ResultName(c *plan.Callable) string {
	if c.Form == plan.Constructor {
		return NameFor(CallOf(c).Results[0]) // A recipe's own name, such as make, is no noun.
	}
	return cmp.Or(wordFor(CallOf(c).Results[0]), suite.Lower(suite.ResultName(c)))
}

// wordFor returns what Go's users call a value of a type, or "" if they have no word for it.
func wordFor(t types.Type) string {
	t = load.Deref(t)
	if name := customaryNames[qualifiedName(t)]; name != "" {
		return name
	}
	switch t := t.(type) {
	case *types.Named:
		if IsError(t) {
			return "err"
		}
		return suite.Lower(shortened(t.Obj().Name()))
	case *types.Signature:
		return "fn"
	case *types.Slice, *types.Array:
		return "items"
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return "s"
		} else if t.Info()&types.IsNumeric != 0 {
			return "n"
		}
	}
	return ""
}

// longestName is the length beyond which a variable goes by the last word of its type, as builder does for EntryQueryBuilder.
const longestName = 14

func shortened(name string) string {
	last := strings.LastIndexFunc(name, unicode.IsUpper)
	isWord := last >= 0 && len(name)-last > 2 && !token.IsKeyword(strings.ToLower(name[last:]))
	if len(name) <= longestName || !isWord {
		return name
	}
	return name[last:]
}

// returned describes a result. A function or an interface is then something to call.
func (m *Model) returned(t types.Type) *plan.Type {
	t = types.Unalias(t)
	signature, isFunction := t.Underlying().(*types.Signature)
	contract, isInterface := t.Underlying().(*types.Interface)
	named, _ := t.(*types.Named)
	switch {
	case !m.Spellable(t), IsError(t), isFunction && Yields(t) != nil:
		return nil
	case !isFunction && (!isInterface || contract.Empty()):
		return m.describe(t)
	}
	key := "returned " + m.Name(t)
	if known := m.described[key]; known != nil {
		return known
	}
	into := &plan.Type{Kind: plan.Instance, Name: m.Name(t)}
	m.described[key] = into
	if named != nil && named.Obj().Pkg() == m.own() {
		m.building[into] = true
		m.constructors(named, into)
		delete(m.building, into)
	}
	switch {
	case m.libraryReaders(t, into):
	case isFunction:
		m.later = append(m.later, func() {
			c := &plan.Callable{ID: into.Name + "()", Name: plan.Invoke, Form: plan.Method, Receiver: into}
			into.Methods = append(into.Methods, m.callable(c, &Call{Template: code.Raw("$0($*)"), Params: []types.Type{t}}, signature))
		})
	case named != nil:
		m.withMethods(named, into)
	}
	return into
}

// Yields returns what a channel or an iterator produces, or nil for any other type.
func Yields(t types.Type) []types.Type {
	switch u := t.Underlying().(type) {
	case *types.Chan:
		return []types.Type{u.Elem()}
	case *types.Signature:
		if u.Params().Len() == 1 && u.Results().Len() == 0 {
			if yield, ok := u.Params().At(0).Type().(*types.Signature); ok && yield.Results().Len() == 1 {
				return typesOf(yield.Params())
			}
		}
	}
	return nil
}
