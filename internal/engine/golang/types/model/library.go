package model

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

// part is a parameter of a recipe.
type part struct {
	name      string
	goType    types.Type
	described *plan.Type
}

// recipe adds a maker that is an expression of our own.
func (m *Model) recipe(into *plan.Type, result types.Type, name string, template code.Text, parts ...part) *plan.Callable {
	call := &Call{Template: template, Results: []types.Type{result}}
	c := &plan.Callable{ID: into.Name + " " + name, Name: name, Form: plan.Constructor, Result: into, Detail: call}
	for _, p := range parts {
		call.Params, c.Params = append(call.Params, p.goType), append(c.Params, plan.Param{Name: p.name, Type: p.described})
	}
	m.Callables[c.ID] = c
	into.Kind, into.Makers = plan.Instance, append(into.Makers, c)
	return c
}

// LibraryType returns a type of the standard library. One that is not in the
// build gets a stand-in, which is only ever written.
func (m *Model) LibraryType(importPath, name string) types.Type {
	if m.Program.All[importPath] != nil {
		return m.Program.Import(importPath).Scope().Lookup(name).Type()
	}
	object := types.NewTypeName(token.NoPos, types.NewPackage(importPath, resolve.GoName(importPath)), name, nil)
	return types.NewNamed(object, types.NewStruct(nil, nil), nil)
}

// shared returns the one model with a name, which build fills in the first time.
func (m *Model) shared(name string, build func(*plan.Type)) *plan.Type {
	key := "library " + name
	if m.described[key] == nil {
		m.described[key] = &plan.Type{Kind: plan.Instance, Name: name}
		build(m.described[key])
	}
	return m.described[key]
}

func (m *Model) text(name string, samples ...string) part {
	t := &plan.Type{Kind: plan.String, Name: "string"}
	for _, s := range samples {
		t.Samples = append(t.Samples, plan.Str(s))
	}
	return part{name, stringType, t}
}

func (m *Model) failure() part { return part{"err", errorType, m.errors()[0]} }

// library describes the types of the standard library that have customary
// stand-ins, and the interfaces that those implement. For others it returns nil.
func (m *Model) library(t types.Type, into *plan.Type) *plan.Type {
	pointer := types.NewPointer(t)
	add := func(result types.Type, name, template string, parts ...part) *plan.Type {
		m.recipe(into, result, name, code.Expression(template), parts...)
		return into
	}
	switch qualifiedName(t) {
	case "time.Time":
		into.Kind = plan.Time
		if m.facts.hints.clock && m.Bubble() {
			into.Samples = aroundBubbleStart()
		}
		return into
	case "time.Duration":
		into.Samples = durations()
		return basic(types.Typ[types.Int64], into)
	case "time.Location":
		return add(pointer, "UTC", "@(time).UTC")
	case "context.Context":
		add(t, "Background", "@(context).Background()")
		return add(t, "canceledContext", "#(canceledContext)()")
	case "bytes.Buffer":
		buffer := m.buffer()
		m.recipe(buffer, pointer, "NewBufferString", code.Template("@(bytes).NewBufferString($0)"), m.text("input"))
		return buffer
	case "strings.Builder":
		into.Sink = true
		m.accessor(into, t, "String", plan.Getter, code.Raw("$0.String()"), stringType)
		return add(pointer, "Builder", "&@(strings).Builder{}")
	case "io.ReadCloser":
		return add(t, "NopCloser", "@(io).NopCloser(@(strings).NewReader($0))", m.content("input", ""))
	case "io/fs.FS":
		return add(t, "MapFS", "@(testing/fstest).MapFS{$0: {Data: []byte($1)}}", m.text("name", "notes.txt"), m.text("content"))
	case "log.Logger":
		return add(pointer, "New", `@(log).New(@(io).Discard, "", 0)`)
	case "log/slog.Logger":
		return add(pointer, "New", "@(log/slog).New(@(log/slog).NewTextHandler(@(io).Discard, nil))")
	case "math/rand.Rand":
		return add(pointer, "New", "@(math/rand).New(@(math/rand).NewSource(1))")
	case "math/rand/v2.Rand":
		return add(pointer, "New", "@(math/rand/v2).New(@(math/rand/v2).NewPCG(1, 2))")
	case "net/url.URL":
		described := m.shape(t, into)
		into.Fields = m.addressFields(into.Fields)
		return described
	case "regexp.Regexp":
		return add(pointer, "MustCompile", "@(regexp).MustCompile($0)", m.text("pattern", "[a-z]+", `\d+`))
	}
	if described := cmp.Or(m.http(t, into), m.database(t, into)); described != nil {
		return described
	}
	switch methods := methodNames(t); {
	case within(methods, "Read"):
		return m.reader(t, into)
	case within(methods, "Read ReadAt ReadByte ReadRune Seek UnreadByte UnreadRune WriteTo"):
		return add(t, "NewReader", "@(strings).NewReader($0)", m.content("input", ""))
	case within(methods, "Write"):
		return union(m.buffer(), add(t, "failingWriter", "#(failingWriter){$0}", m.failure()))
	case within(methods, "Write WriteByte WriteRune WriteString Read"):
		return m.buffer()
	}
	return nil
}

// addressFields keeps those of a URL's fields that people write, and gives them values that make an address together.
func (m *Model) addressFields(all []plan.Param) (fields []plan.Param) {
	samples := map[string][]string{
		"Scheme": {"https", "http"}, "Host": {"example.test"}, "Path": {"/docs", "/"}, "RawQuery": {"page=2"}, "Fragment": {"top"},
	}
	for _, f := range all {
		if texts := samples[f.Name]; texts != nil {
			f.Type = m.text(f.Name, texts...).described
		} else if f.Name != "User" {
			continue
		}
		fields = append(fields, f)
	}
	return fields
}

// methodNames lists the methods of an interface that package io declares them all for.
func methodNames(t types.Type) []string {
	u, ok := t.Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	var names []string
	for method := range u.Methods() {
		if method.Pkg() == nil || method.Pkg().Path() != "io" {
			return nil
		}
		names = append(names, method.Name())
	}
	return names
}

func within(names []string, allowed string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(strings.Fields(allowed), name) })
}

func (m *Model) reader(t types.Type, into *plan.Type) *plan.Type {
	input := m.content("input", "")
	m.recipe(into, t, "NewReader", code.Template("@(strings).NewReader($0)"), input)
	m.recipe(into, t, "ErrReader", code.Template("@(testing/iotest).ErrReader($0)"), m.failure())
	m.recipe(into, t, "MultiReader", code.Template("@(io).MultiReader(@(strings).NewReader($0), @(testing/iotest).ErrReader($1))"), input, m.failure())
	return into
}

func (m *Model) buffer() *plan.Type {
	return m.shared("bytes.Buffer", func(into *plan.Type) {
		t := m.LibraryType("bytes", "Buffer")
		into.Sink = true
		m.recipe(into, types.NewPointer(t), "Buffer", code.Expression("&@(bytes).Buffer{}"))
		m.accessor(into, t, "String", plan.Getter, code.Raw("$0.String()"), stringType)
	})
}

// libraryReaders gives a result of a library's type the customary way to read
// it, and reports whether it has one.
func (m *Model) libraryReaders(t types.Type, into *plan.Type) bool {
	c := &plan.Callable{Form: plan.Method, Receiver: into, Reads: true}
	switch name := qualifiedName(t); name {
	case "io.Reader", "io.ReadCloser":
		c.Name, c.Detail = "ReadAll", &Call{Template: code.Template("@(io).ReadAll($0)"), Params: []types.Type{t}, Results: []types.Type{byteSlice, errorType}}
	case "net/http.Handler", "net/http.HandlerFunc":
		request := types.NewPointer(m.LibraryType("net/http", "Request"))
		c.Name, c.Params = "ServeHTTP", []plan.Param{{Name: "req", Type: m.describe(request)}}
		c.Detail = &Call{Template: code.Template("#(respond)($0, $1)"), Params: []types.Type{t, request}, Results: []types.Type{stringType}}
	default:
		return false
	}
	c.ID = into.Name + "." + c.Name
	m.Callables[c.ID], into.Methods = c, append(into.Methods, c)
	return true
}
