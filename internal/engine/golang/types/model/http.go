package model

import (
	"go/token"
	"go/types"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
)

// http describes the types of net/http, through httptest and a fake transport.
func (m *Model) http(t types.Type, into *plan.Type) *plan.Type {
	if m.Program.All["net/http"] == nil {
		return nil
	}
	client := types.NewPointer(m.LibraryType("net/http", "Client"))
	contract, isInterface := t.Underlying().(*types.Interface)
	switch name := qualifiedName(t); {
	case name == "net/http.ResponseWriter":
		return m.recorder()
	case name == "net/http.Request":
		m.request(into, "", m.facts.hints.request, false)
	case name == "net/http.Response":
		m.recipe(into, types.NewPointer(t), "Response",
			code.Expression("&@(net/http).Response{StatusCode: $0, Body: @(io).NopCloser(@(strings).NewReader($1))}"), status(), m.content("body", "net/http.Response"))
	case name == "net/http.Handler", name == "net/http.HandlerFunc":
		m.recipe(into, t, "HandlerFunc", code.Template(
			"@(net/http).HandlerFunc(func(w @(net/http).ResponseWriter, _ *@(net/http).Request) { w.WriteHeader(@(net/http).StatusAccepted) })"))
	case name == "net/http.RoundTripper":
		m.recipe(into, t, "fakeTransport", code.Template("#(fakeTransport)($0)"), m.server())
	case name == "net/http.Client", isInterface && !contract.Empty() && types.Implements(client, contract):
		if m.Integration {
			m.recipe(into, client, "Client", code.Expression("&@(net/http).Client{}"))
			break
		}
		m.recipe(into, client, "Client", code.Expression("&@(net/http).Client{Transport: #(fakeTransport)($0)}"), m.server())
	default:
		return nil
	}
	return into
}

func status() part {
	t := &plan.Type{Kind: plan.Int, Name: "int", Range: &plan.Range{Min: 200, Max: 599}}
	t.Samples = []plan.Value{plan.Integer(200), plan.Integer(404), plan.Integer(500)}
	return part{"status", intType, t}
}

// server is the function behind a fakeTransport.
func (m *Model) server() part {
	tuple := func(names string, list ...types.Type) *types.Tuple {
		var vars []*types.Var
		for i, name := range strings.Split(names, ",") {
			vars = append(vars, types.NewParam(token.NoPos, nil, name, list[i]))
		}
		return types.NewTuple(vars...)
	}
	params := tuple("method,target,body", stringType, stringType, stringType)
	if m.RecordsHeaders() {
		header := m.LibraryType("net/http", "Header")
		m.expect(header)
		params = tuple("method,target,body,header", stringType, stringType, stringType, header)
	}
	signature := types.NewSignatureType(nil, nil, nil, params, tuple("status,reply,err", intType, stringType, errorType), false)
	replies := &plan.Type{Kind: plan.Tuple, Options: []*plan.Type{status().described, m.content("body", "net/http.Response").described}}
	return part{"server", signature, &plan.Type{Kind: plan.Func, Elem: replies, Throws: m.errors()[:1]}}
}

// RecordsHeaders reports whether a fakeTransport passes on a request's headers.
// A real server would also see those that the client adds.
func (m *Model) RecordsHeaders() bool { return m.facts.hints.sendsHeaders && !m.Integration }

func (m *Model) recorder() *plan.Type {
	return m.shared("httptest.ResponseRecorder", func(into *plan.Type) {
		t := m.LibraryType("net/http/httptest", "ResponseRecorder")
		into.Sink = true
		m.recipe(into, types.NewPointer(t), "NewRecorder", code.Template("@(net/http/httptest).NewRecorder()"))
		m.accessor(into, t, "Code", plan.Getter, code.Raw("$0.Code"), intType)
		headers := m.accessor(into, t, "Header", plan.Getter, code.Raw("$0.Header()"), m.LibraryType("net/http", "Header"))
		CallOf(headers).Headers = true
		m.accessor(into, t, "Body", plan.Getter, code.Raw("$0.Body.String()"), stringType)
	})
}

// HTTPConstant returns the constant of net/http whose name has a prefix, such as "Status", and which has a value. It may be nil.
func (m *Model) HTTPConstant(prefix string, v plan.Value) *types.Const {
	if m.Program.All["net/http"] == nil {
		return nil
	}
	scope := m.Program.Import("net/http").Scope()
	for _, name := range scope.Names() {
		c, isConstant := scope.Lookup(name).(*types.Const)
		if !isConstant || !strings.HasPrefix(name, prefix) {
			continue
		}
		if known, _ := ConstantValue(c.Val()); known.Kind == v.Kind && known.Text == v.Text {
			return c
		}
	}
	return nil
}
