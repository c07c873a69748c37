package model

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/suite"
)

// supports are the declarations that recipes refer to.
var supports = map[string]string{
	"canceledContext": `// #(canceledContext) returns a context that is already canceled.
func #(canceledContext)() @(context).Context {
	ctx, cancel := @(context).WithCancel(@(context).Background())
	cancel()
	return ctx
}`,
	"closedChan": `// #(closedChan) returns a closed channel that holds the items.
func #(closedChan)[T any](items ...T) chan T {
	ch := make(chan T, len(items))
	for _, item := range items {
		ch <- item
	}
	close(ch)
	return ch
}`,
	"failingWriter": `// #(failingWriter) fails every write.
type #(failingWriter) struct{ err error }

func (w #(failingWriter)) Write([]byte) (int, error) { return 0, w.err }`,
	"fakeTransport": `// #(fakeTransport) answers HTTP requests with a status and a body, without a network.
type #(fakeTransport) func(method, target, body stringHEADER_PARAM) (int, string, error)

func (f #(fakeTransport)) RoundTrip(req *@(net/http).Request) (*@(net/http).Response, error) {
	var sent @(strings).Builder
	if req.Body != nil {
		if _, err := @(io).Copy(&sent, req.Body); err != nil {
			return nil, err
		}
	}
	status, body, err := f(req.Method, req.URL.String(), sent.String()HEADER_ARG)
	if err != nil {
		return nil, err
	}
	rec := @(net/http/httptest).NewRecorder()
	rec.Code = status
	rec.Body.WriteString(body)
	return rec.Result(), nil
}`,
	"respond": `// #(respond) returns the status and the body with which a handler answers a request.
func #(respond)(handler @(net/http).Handler, req *@(net/http).Request) string {
	rec := @(net/http/httptest).NewRecorder()
	handler.ServeHTTP(rec, req)
	return @(strings).TrimSpace(@(strconv).Itoa(rec.Code) + " " + rec.Body.String())
}`,
}

// fakeDoc ends the comment on a fake.
const fakeDoc = " with the functions that a test gives it."

// OwnDocs returns how the comment on each declaration that a recipe or a fake needs ends.
func OwnDocs() []string {
	docs := []string{fakeDoc, rowDoc}
	for _, text := range supports {
		docs = append(docs, DocOf(text))
	}
	return docs
}

// DocOf returns the comment on a support declaration's template, less its name.
func DocOf(template string) string {
	line, _, _ := strings.Cut(template, "\n")
	_, doc, _ := strings.Cut(line, ")")
	return doc
}

// Declaration returns the text of a recipe's or a fake's declaration.
func (m *Model) Declaration(name string) code.Text {
	return m.DeclarationFor(name, func(string, string) bool { return true })
}

// DeclarationFor is Declaration for tests that call only some methods of the fakes.
func (m *Model) DeclarationFor(name string, isCalled func(fake, method string) bool) code.Text {
	for _, fake := range m.fakes {
		if fake.Support == name {
			return m.fakeDeclaration(fake.narrowed(isCalled))
		}
	}
	if row := m.rows[name]; row != nil {
		return m.rowDeclaration(row)
	}
	param, arg := "", ""
	if m.RecordsHeaders() {
		param, arg = ", header @(net/http).Header", ", req.Header"
	}
	return code.Template(strings.NewReplacer("HEADER_PARAM", param, "HEADER_ARG", arg).Replace(supports[name]))
}

func (m *Model) fakeDeclaration(fake *Fake) code.Text {
	name := code.Support(fake.Support)
	var fields, methods code.Text
	if contract, _ := fake.Interface.Underlying().(*types.Interface); len(fake.Methods) < contract.NumMethods() {
		fields.Add("%s\n", code.Type(fake.Interface))
	}
	for _, method := range fake.Methods {
		field := fake.Fields[method.Name()]
		params := m.Params(method.Signature(), func(name string) bool { return name == "f" })
		fields.Add("%s func%s\n", field, params.Signature(nil))
		methods.Add("\n\nfunc (f %s) %s%s { %s }", name, method.Name(), params.Signature(params.Names), params.Forward("f."+field))
	}
	subject := "the interface"
	if _, isNamed := fake.Interface.(*types.Named); isNamed {
		subject = m.Name(fake.Interface)
	}
	return code.Format("// %s implements %s"+fakeDoc+"\ntype %s struct {\n%s}%s", name, subject, name, fields, methods)
}

// Params is a signature whose parameters all have names that hide nothing.
type Params struct {
	Names     []string
	signature *types.Signature
}

// Params names a signature's parameters, avoiding the taken names.
func (m *Model) Params(signature *types.Signature, taken func(name string) bool) Params {
	p := Params{signature: signature}
	own := map[string]bool{}
	for _, path := range code.Packages(code.Type(signature)) {
		own[m.Program.PackageName(path)] = true
	}
	for v := range signature.Params().Variables() {
		like := paramName(v, own)
		if len(like) == 1 && taken(like) {
			// A word reads better than t2.
			like = paramName(types.NewParam(v.Pos(), nil, "", v.Type()), own)
		}
		name := suite.Numbered(like, "", func(name string) bool {
			return taken(name) || m.own().Scope().Lookup(name) != nil && !m.External
		})
		own[name], p.Names = true, append(p.Names, name)
	}
	return p
}

// Signature writes the parameters under the given names, if any, and the results.
func (p Params) Signature(names []string) code.Text {
	var params, results []code.Text
	list := typesOf(p.signature.Params())
	for i, t := range list {
		text := code.Type(t)
		variadic := func(i int) bool { return p.signature.Variadic() && i == len(list)-1 }
		if variadic(i) {
			text = code.Cat("...", code.Type(t.Underlying().(*types.Slice).Elem()))
		}
		switch {
		case names == nil:
		case i+1 < len(list) && types.Identical(t, list[i+1]) && !variadic(i+1):
			text = code.Raw(names[i])
		default:
			text = code.Cat(names[i], " ", text)
		}
		params = append(params, text)
	}
	for _, t := range typesOf(p.signature.Results()) {
		results = append(results, code.Type(t))
	}
	text := code.Cat("(", code.Join(params, ", "), ")")
	if len(results) > 1 {
		return code.Cat(text, " (", code.Join(results, ", "), ")")
	}
	return code.Join(slices.Insert(results, 0, text), " ")
}

// Forward writes the statement that passes the parameters on to a function.
func (p Params) Forward(function string) string {
	call := function + "(" + strings.Join(p.Names, ", ")
	if p.signature.Variadic() {
		call += "..."
	}
	if p.signature.Results().Len() > 0 {
		call = "return " + call
	}
	return call + ")"
}
