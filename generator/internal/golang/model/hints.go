package model

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assay/generator/internal/golang/load"
	"assay/generator/internal/plan"
)

// hints are the inputs that the package's calls of the standard library suggest.
type hints struct {
	clock, looksUpEnv bool
	// documents are JSON texts for the types that the package decodes.
	documents                                              []string
	headersRead, headersSet, pathValues, queryKeys, routes []string
}

var plainKey = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (h *hints) note(pkg *load.Package, call *ast.CallExpr) {
	callee := pkg.Callee(call.Fun)
	if callee == nil {
		return
	}
	add := func(list *[]string, valid bool, texts ...string) {
		for _, text := range texts {
			if valid && len(*list) < 12 && !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		}
	}
	key := firstText(pkg, call)
	switch load.Qualified(callee) {
	case "time.Now", "time.Since", "time.Until":
		h.clock = true
	case "os.LookupEnv":
		h.looksUpEnv = true
	case "net/http.Header.Get":
		add(&h.headersRead, plainKey.MatchString(key), key)
	case "net/http.Header.Set", "net/http.Header.Add":
		// A handler reaches its response's headers through a call, and a client its request's through a field.
		_, ofResponse := holder(call.Fun).(*ast.CallExpr)
		add(&h.headersSet, ofResponse && plainKey.MatchString(key), key)
	case "net/http.Redirect":
		add(&h.headersSet, true, "Location")
	case "net/http.Request.PathValue":
		add(&h.pathValues, plainKey.MatchString(key), key)
	case "net/url.Values.Get", "net/url.Values.Has", "net/http.Request.FormValue":
		add(&h.queryKeys, plainKey.MatchString(key), key)
	case "net/http.ServeMux.Handle", "net/http.ServeMux.HandleFunc":
		add(&h.routes, strings.Contains(key, "/"), wildcard.ReplaceAllString(key[max(0, strings.Index(key, "/")):], "42"))
	default:
		add(&h.documents, true, documentsFor(pkg, call)...)
	}
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

func firstText(pkg *load.Package, call *ast.CallExpr) string {
	if len(call.Args) > 0 {
		if v := pkg.Info.Types[call.Args[0]].Value; v != nil && v.Kind() == constant.String {
			return constant.StringVal(v)
		}
	}
	return ""
}

// documentsFor returns JSON that a call would decode: one that decodes it
// itself, or one that is handed a pointer to a struct with JSON tags.
func documentsFor(pkg *load.Package, call *ast.CallExpr) []string {
	callee := pkg.Callee(call.Fun)
	if callee == nil || len(call.Args) == 0 || !isPointer(pkg.Info.TypeOf(call.Args[len(call.Args)-1])) {
		return nil
	}
	t := load.Deref(pkg.Info.TypeOf(call.Args[len(call.Args)-1]))
	params := callee.Signature().Params()
	if name := load.Qualified(callee); name != "encoding/json.Unmarshal" && name != "encoding/json.Decoder.Decode" &&
		(callee.Pkg() != pkg.Types || params.Len() == 0 || !types.IsInterface(params.At(params.Len()-1).Type())) {
		return nil
	}
	documents := []string{document(t, "", -1, 0)}
	if fields, ok := t.Underlying().(*types.Struct); ok && fields.NumFields() > 1 {
		for i := range min(fields.NumFields(), 5) {
			documents = append(documents, document(t, "", i, 0))
		}
	}
	return documents
}

// document writes a sample of a type as JSON, without the field at index skip.
func document(t types.Type, name string, skip, depth int) string {
	t = load.Deref(t)
	if Is(t, "time.Time") {
		return `"2024-03-15T10:30:00Z"`
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return "true"
		case u.Info()&types.IsNumeric != 0:
			return "3"
		case strings.Contains(name, "mail"):
			return `"ada@example.test"`
		case strings.Contains(name, "name"):
			return `"Ada"`
		}
	case *types.Slice:
		if depth > 2 || types.Identical(u, byteSlice) {
			return "null"
		}
		return "[" + document(u.Elem(), name, -1, depth+1) + "]"
	case *types.Map:
		if depth > 2 {
			return "null"
		}
		return `{"key":` + document(u.Elem(), name, -1, depth+1) + "}"
	case *types.Struct:
		var members []string
		for i, f := range slices.Collect(u.Fields()) {
			key, _, _ := strings.Cut(reflect.StructTag(u.Tag(i)).Get("json"), ",")
			if key == "" {
				key = f.Name()
			}
			if f.Exported() && key != "-" && i != skip && depth <= 2 && len(members) < 8 {
				members = append(members, fmt.Sprintf("%q:%s", key, document(f.Type(), strings.ToLower(key), -1, depth+1)))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	return `"abc"`
}

// Text returns a Go string as a value. One that is not UTF-8 crosses as bytes.
func Text(s string) plan.Value {
	if utf8.ValidString(s) {
		return plan.Str(s)
	}
	return plan.Binary([]byte(s))
}

// ConstantsIn returns the inputs that a function's body suggests: its literals,
// and those of the constants and tables that it names. Messages are left out.
func (m *Model) ConstantsIn(function *types.Func) []plan.Value {
	const most = 120
	pkg, seen := m.Program.Main, map[types.Object]bool{}
	var found []plan.Value
	add := func(v plan.Value) {
		if len(found) < most && len(v.Text) < 400 && !slices.ContainsFunc(found, func(old plan.Value) bool { return old.Kind == v.Kind && old.Text == v.Text }) {
			found = append(found, v)
		}
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if given := pkg.Info.Types[e]; given.Value != nil {
			literal, _ := e.(*ast.BasicLit)
			if char, ok := constant.Int64Val(constant.ToInt(given.Value)); literal != nil && literal.Kind == token.CHAR && ok {
				add(plan.Str(string(rune(char))))
			} else if v, ok := ConstantValue(given.Value); ok && v.Kind != plan.Bool {
				add(v)
			}
			return false
		}
		if object := pkg.Object(e); m.facts.values[object] != nil && !seen[object] {
			seen[object] = true
			ast.Inspect(m.facts.values[object], visit)
		}
		call, ok := n.(*ast.CallExpr)
		return !ok || suggest(pkg, call, add)
	}
	if decl := m.facts.bodies[function]; decl != nil {
		ast.Inspect(decl.Body, visit)
	}
	return found
}

// suggest adds the inputs that a call implies, and reports whether its arguments hold more.
func suggest(pkg *load.Package, call *ast.CallExpr, add func(plan.Value)) bool {
	for _, text := range documentsFor(pkg, call) {
		add(plan.Str(text))
	}
	callee, text := pkg.Callee(call.Fun), firstText(pkg, call)
	if callee == nil {
		return types.ExprString(call.Fun) != "panic"
	}
	switch name := load.Qualified(callee); {
	case text != "" && slices.Contains([]string{"regexp.MustCompile", "regexp.Compile", "regexp.MatchString"}, name):
		add(plan.Value{Kind: plan.Regex, Text: text})
	case text != "" && strings.HasPrefix(name, "time.Parse") && name != "time.ParseDuration":
		add(plan.Str(time.Date(2024, time.March, 15, 10, 30, 0, 0, time.UTC).Format(text)))
	default:
		return name != "errors.New" && name != "fmt.Errorf" && name != "net/http.Error" && !strings.HasPrefix(name, "log")
	}
	return false
}
