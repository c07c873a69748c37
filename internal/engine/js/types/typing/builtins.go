package typing

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

var typedArrays = []string{"Int8Array", "Int16Array", "Int32Array", "Uint16Array", "Uint32Array", "Float32Array", "Float64Array"}

// globalTypes are the global interfaces that builtin knows.
var globalTypes = append(strings.Fields(`String Number Boolean Object Function Iterable ArrayLike Set ReadonlySet Map ReadonlyMap
	Date RegExp Uint8Array Buffer Error TypeError RangeError SyntaxError
	URL URLSearchParams Headers Request Response AbortSignal AbortController ArrayBuffer Promise PromiseLike`), typedArrays...)

// builtin resolves the types of the language and of its standard library.
func (r *Resolver) builtin(name string, args []*plan.Type) *plan.Type {
	arg := func(i int) *plan.Type {
		if i < len(args) {
			return args[i]
		}
		return &plan.Type{Kind: plan.Any, Guessed: true}
	}
	switch name {
	case "string", "String", "PropertyKey":
		return kind(plan.String)
	case "number", "Number":
		return number()
	case "boolean", "Boolean":
		return kind(plan.Bool)
	case "bigint":
		return &plan.Type{Kind: plan.Int, Name: "bigint"}
	case "any":
		return &plan.Type{Kind: plan.Any, Guessed: true}
	case "unknown":
		return kind(plan.Any)
	case "void", "undefined":
		return kind(plan.Undefined)
	case "never":
		return kind(plan.Union)
	case "object", "Object":
		return &plan.Type{Kind: plan.Map, Key: kind(plan.String), Elem: kind(plan.Any), Guessed: true}
	case "Function", "function":
		return &plan.Type{Kind: plan.Func, Elem: kind(plan.Any), Guessed: true}
	case "Array", "ReadonlyArray", "Iterable", "ArrayLike", "array":
		return listOf(arg(0))
	case "Set", "ReadonlySet":
		return &plan.Type{Kind: plan.Set, Elem: arg(0)}
	case "Map", "ReadonlyMap":
		return &plan.Type{Kind: plan.Map, Name: "Map", Key: arg(0), Elem: arg(1)}
	case "Record":
		return dictionary(arg(0), arg(1), false)
	case "NodeJS.ProcessEnv":
		return dictionary(kind(plan.String), kind(plan.String), false)
	case "Awaited", "NoInfer":
		return arg(0)
	case "NonNullable":
		return union(slices.DeleteFunc(slices.Clone(catalog.Alternatives(arg(0))), isNothing)...)
	case "null":
		return kind(plan.Null)
	case "symbol":
		return r.constructed(name, "Symbol", plan.Param{Name: "name", Type: sampled(plan.String, false, "id"), Optional: true})
	case "Console":
		return console()
	case "Date":
		return kind(plan.Time)
	case "RegExp":
		return kind(plan.Regex)
	case "Uint8Array", "Buffer":
		return &plan.Type{Kind: plan.Bytes, Name: name}
	case "Error", "TypeError", "RangeError", "SyntaxError":
		return &plan.Type{Kind: plan.Error, Name: name}
	}
	return r.libraryInstance(name, arg(0))
}

// console returns a logger. Many a signature names it, and no other type that takes a compiler.
func console() *plan.Type {
	t := &plan.Type{Kind: plan.Stub, Detail: catalog.TypeDetail{Loose: true, Partial: true, Name: &catalog.Binding{Local: "Console"}}}
	for _, level := range []string{"debug", "error", "info", "log", "warn"} {
		t.Fields = append(t.Fields, plan.Param{Name: level, Type: kind(plan.Func)})
	}
	return t
}

// dictionary returns an object keyed by a type: a record if the keys are known.
func dictionary(key, value *plan.Type, optional bool) *plan.Type {
	record := kind(plan.Record)
	for _, option := range catalog.Alternatives(key) {
		if option.Kind != plan.Literal || option.Value.Kind == plan.Ref {
			open := &plan.Type{Kind: plan.Map, Key: kind(plan.String), Elem: value}
			if option.Kind == plan.Int {
				open.Key = &plan.Type{Kind: plan.Int, Range: &plan.Range{Max: 1000}}
			} else if option.Kind != plan.String {
				open.Key = key
				return loosened(open)
			}
			return open
		}
		record.Fields = append(record.Fields, plan.Param{Name: option.Value.Text, Type: value, Optional: optional})
	}
	return record
}

func sampled(k plan.Kind, closed bool, texts ...string) *plan.Type {
	t := &plan.Type{Kind: k, Closed: closed}
	for _, text := range texts {
		t.Samples = append(t.Samples, plan.Value{Kind: k, Text: text})
	}
	return t
}

// libraryInstance describes the runtime's classes that a test can construct.
func (r *Resolver) libraryInstance(name string, arg *plan.Type) *plan.Type {
	url := plan.Param{Name: "url", Type: sampled(plan.String, false, "https://example.test/items?page=2", "http://example.test/")}
	switch {
	case libraries.AcceptsText(name):
		return kind(plan.String)
	case name == "URL":
		return r.constructed(name, "new URL", url)
	case name == "URLSearchParams":
		return r.constructed(name, "new "+name, plan.Param{Name: "query", Type: dictionary(kind(plan.String), kind(plan.String), false)})
	case name == "Headers":
		return r.constructed(name, "new "+name, plan.Param{Name: "headers", Type: r.headers()})
	case name == "Request":
		return r.constructed(name, "new Request", url, plan.Param{Name: "init", Optional: true, Type: &plan.Type{Kind: plan.Record, Fields: []plan.Param{
			{Name: "method", Type: sampled(plan.String, true, "POST", "GET", "PUT", "DELETE"), Optional: true},
			{Name: "headers", Type: r.headers(), Optional: true},
			{Name: "body", Type: sampled(plan.String, false, `{"name":"Ada"}`), Optional: true},
		}}})
	case name == "Response":
		return r.response(kind(plan.Any), false)
	case name == "AbortSignal":
		return r.constructed(name, "AbortSignal.abort")
	case name == "AbortController":
		return r.constructed(name, "new AbortController")
	case name == "ArrayBuffer":
		return r.constructed(name, "new ArrayBuffer", plan.Param{Name: "size", Type: &plan.Type{Kind: plan.Int, Range: &plan.Range{Max: 16}}})
	case name == "Promise" || name == "PromiseLike":
		return r.constructed(name, "Promise.resolve", plan.Param{Name: "value", Type: arg})
	case slices.Contains(typedArrays, name):
		return r.constructed(name, "new "+name, plan.Param{Name: "values", Type: listOf(kind(plan.Int))})
	}
	return unknown()
}

// constructed returns an Instance with one maker, a global such as "new URL".
func (r *Resolver) constructed(name, spelled string, params ...plan.Param) *plan.Type {
	t := &plan.Type{Kind: plan.Instance, Name: name}
	t.Makers = []*plan.Callable{r.globalMaker(t, spelled, params...)}
	return t
}

func (r *Resolver) globalMaker(result *plan.Type, spelled string, params ...plan.Param) *plan.Callable {
	dotted, isNew := strings.CutPrefix(spelled, "new ")
	path := strings.Split(dotted, ".")
	maker := &plan.Callable{
		ID: "global " + spelled, Name: path[len(path)-1], Form: plan.Function, Params: params, Result: result,
		Detail: catalog.Call{Binding: catalog.Binding{Local: path[0], Path: path[1:]}},
	}
	if isNew {
		maker.Form = plan.Constructor
	}
	// Promise.resolve of one type is not that of another.
	for r.catalog.Callables[maker.ID] != nil && (result.Name == "Promise" || result.Name == "Response") {
		maker.ID += "'"
	}
	if known := r.catalog.Callables[maker.ID]; known != nil {
		return known
	}
	r.catalog.Callables[maker.ID] = maker
	return maker
}

var headerRead = regexp.MustCompile(`(?i)headers\.(?:get|has)\(["']([\w-]+)["']`)

// headers returns a record of the HTTP headers that the file reads.
func (r *Resolver) headers() *plan.Type {
	record := kind(plan.Record)
	for _, read := range headerRead.FindAllStringSubmatch(r.file.Text, -1) {
		if !slices.ContainsFunc(record.Fields, func(f plan.Param) bool { return f.Name == read[1] }) {
			value := sampled(plan.String, false, "2")
			if strings.EqualFold(read[1], "content-type") {
				value = sampled(plan.String, false, "application/json", "text/plain")
			}
			record.Fields = append(record.Fields, plan.Param{Name: read[1], Type: value, Optional: true})
		}
	}
	return record
}

// response describes what fetch resolves to, with a JSON body of a type.
func (r *Resolver) response(body *plan.Type, textFirst bool) *plan.Type {
	status := sampled(plan.Int, false, "500", "404", "401", "429", "400", "201", "403", "503")
	status.Range = &plan.Range{Min: 200, Max: 599}
	init := plan.Param{Name: "init", Optional: true, Type: &plan.Type{Kind: plan.Record, Fields: []plan.Param{{Name: "status", Type: status}}}}
	if headers := r.headers(); len(headers.Fields) > 0 {
		init.Type.Fields = append(init.Type.Fields, plan.Param{Name: "headers", Optional: true, Type: headers})
	}
	t := &plan.Type{Kind: plan.Instance, Name: "Response"}
	t.Makers = []*plan.Callable{
		r.globalMaker(t, "Response.json", plan.Param{Name: "body", Type: body}, init),
		r.globalMaker(t, "new Response", plan.Param{Name: "text", Type: union(kind(plan.String), kind(plan.Null))}, init),
	}
	if textFirst {
		slices.Reverse(t.Makers)
	}
	return t
}
