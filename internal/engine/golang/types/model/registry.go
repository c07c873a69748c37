package model

import (
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// ServeFunction is the function of the registry file that runs the worker.
const ServeFunction = "AssayServe_"

// Registry writes a file for the program's Home that hands the model to the
// worker, whose packages are under the import path prefix.
func (m *Model) Registry(prefix string, prints bool) []byte {
	var body code.Text
	harness := code.Qualify(prefix+"/harness", "")
	body.Add("func %s() {\n", ServeFunction)
	if v := m.Variable(ids.Transport); v != nil {
		body.Add("%s = %s(%s { %s(%q); return 0, \"\", %s })\n", v.Expression,
			code.Support("fakeTransport"), code.Type(m.server().goType),
			code.Qualify(prefix+"/probe", "Use"), ids.Transport, code.Qualify("io", "ErrClosedPipe"))
	}
	body.Add("%sServe(%[1]sRegistry{\nFile: %q, Root: %q, Bubble: %t, Prints: %t, Sequences: %t,\n", harness,
		filepath.ToSlash(m.Program.File.Path), filepath.ToSlash(m.Program.Main.Meta.Module.Dir), m.Bubble(), prints, m.Program.Allows("go1.23"))
	most := limits.GoValues
	body.Add("Limits: %sLimits{Text: %d, Depth: %d, Parts: %d, Yields: %d},\n", harness, most.Text, most.Depth, most.Parts, most.Yields)
	m.writeColumns(&body, prefix)
	callables := slices.Sorted(maps.Keys(m.Callables))
	m.writeGlobals(&body, harness, callables)
	body.Add("Calls: map[string]%sCallable{\n", harness)
	for _, id := range callables {
		body.Add("%q: %s,\n", id, registered(m.Callables[id], prefix))
	}
	for _, id := range slices.Sorted(maps.Keys(m.cleanups)) {
		body.Add("%q: %s,\n", m.cleanups[id].ID, registered(m.cleanups[id], prefix))
	}
	body.Add("},\nTypes: []%sType{\n", harness)
	for _, name := range m.names {
		if t := m.named[name]; m.Spellable(t) {
			body.Add("{%q, (*%s)(nil), %t, %t, %t},\n", name, code.Type(t), m.isOpen(t), m.IsHandle(t), describesPool(t))
		}
	}
	m.writeSentinels(&body, harness)
	body.Add("},\nSupport: []string{\n")
	for _, path := range m.supportFiles() {
		body.Add("%q,\n", filepath.ToSlash(path))
	}
	m.writeVariables(&body, harness)
	body.Add("},\nFakes: map[string]interface{}{\n")
	var fakes code.Text
	for i, name := range slices.Sorted(maps.Keys(m.fakes)) {
		structName := fmt.Sprint("assayFake_", i)
		body.Add("%q: (*%s)(nil),\n", name, structName)
		m.writeWorkerFake(&fakes, structName, m.fakes[name], harness)
	}
	body.Add("},\n})\n}\n%s", fakes)
	return m.source(m.Program.Home().Types, body)
}

// source returns a file to add to a package, with the imports and the declarations that its body needs.
func (m *Model) source(pkg *types.Package, body code.Text) []byte {
	file := &code.File{Own: pkg.Path(), PackageName: m.Program.PackageName, Declaration: m.Declaration, Taken: NamesIn(pkg), Imported: map[string]string{}}
	text := file.Resolve(body)
	imports := file.ImportBlock(func(string) bool { return true })
	return fmt.Appendf(nil, "package %s\n\n%s\n%s\n%s\n", pkg.Name(), imports, text, strings.Join(file.Declarations, "\n\n"))
}

// writeSentinels writes the fields of the registry that point to sentinels. The last is left open.
func (m *Model) writeSentinels(body *code.Text, harness code.Text) {
	var errors, markers code.Text
	for _, s := range m.sentinels {
		switch {
		case s.isConstant:
			errors.Add("{%q, &[]error{%s}[0]},\n", s.Value.Name, s.Expression)
		case s.isError():
			errors.Add("{%q, &%s},\n", s.Value.Name, s.Expression)
		default:
			markers.Add("{%q, &%s},\n", s.Value.Name, s.Expression)
		}
	}
	body.Add("},\nErrors: []%sNamed{\n%s},\nMarkers: []%[1]sNamed{\n%[3]s", harness, errors, markers)
}

// writeVariables writes the fields of the registry that are about package-level variables. The last is left open.
func (m *Model) writeVariables(body *code.Text, harness code.Text) {
	var set, kept, packages code.Text
	for _, v := range m.variables {
		if v.key == "" {
			set.Add("{%q, &%s, %t},\n", v.ID, v.Expression, v.onlyAsPath)
		} else {
			kept.Add("{%q, %q, %q},\n", v.ID, v.key, v.field)
		}
	}
	for _, pkg := range m.Program.Local {
		packages.Add("%q, ", pkg.Types.Path())
	}
	// Reflection knows a command's package only as "main".
	body.Add("},\nVars: []%sVariable{\n%s},\nKept: []%[1]sKept{\n%[3]s},\nPackages: []string{%[4]s\"main\",\n", harness, set, kept, packages)
}

// NamesIn returns the names that a package declares.
func NamesIn(pkg *types.Package) map[string]bool {
	taken := map[string]bool{}
	for _, name := range pkg.Scope().Names() {
		taken[name] = true
	}
	return taken
}

// registered writes a harness.Callable. Its function returns pointers to the
// results, whose types may have no name that can be written here.
func registered(c *plan.Callable, prefix string) code.Text {
	call := CallOf(c)
	var params, args, listed []code.Text
	for i, t := range call.Params {
		args = append(args, code.Raw(fmt.Sprintf("a%d_", i)))
		params = append(params, code.Cat(args[i], " ", code.Type(t)))
	}
	if call.Route != nil || call.Command != nil {
		write := registeredRoute
		if call.Command != nil {
			write = registeredCommand
		}
		params, body := write(call, args, prefix)
		return code.Format("{Func: func(%s) []interface{} { %s; return []interface{}{&r0_} }, Params: make([]string, %d), Scripted: true}", code.Join(params, ", "), body, len(params))
	}
	first := len(call.Params) - len(c.Params)
	names := slices.Repeat([]string{`""`}, first)
	for i, param := range c.Params {
		names = append(names, fmt.Sprintf("%q", param.Name))
		if param.Variadic {
			args[first+i] = code.Cat(args[first+i], "...")
		}
		if call.Keyed {
			listed = append(listed, code.Cat(param.Name, ": ", args[first+i]))
		} else {
			listed = append(listed, args[first+i])
		}
	}
	if call.TakesT {
		listed = slices.Insert(listed, call.TAt, code.Format("%s[%s]()", code.Qualify(prefix+"/probe", "NewT"), code.Qualify("testing", "T")))
	}
	body := code.Fill(call.Template, args, code.Join(listed, ", "))
	if call.Database {
		body = code.Qualify(prefix+"/database", "Open()")
	}
	if call.Sleeps {
		body = code.Cat(code.Qualify(prefix+"/probe", "Sleep"), "(", args[1], ")")
	}
	if call.Headers {
		body = code.Format("%s(%s, %[2]s.Get, %s(%s.Body.Bytes()))", code.Qualify(prefix+"/harness", "HeadersSet"), body, code.Qualify("net/http", "DetectContentType"), args[0])
	}
	var results []string
	for i := range call.Results {
		results = append(results, fmt.Sprintf("r%d_", i))
	}
	list := "nil"
	if len(results) > 0 {
		body, list = code.Cat(strings.Join(call.AsDeclared(results), ", "), " := ", body), "[]interface{}{&"+strings.Join(results, ", &")+"}"
	}
	if call.Then != "" {
		body.Add("; %s.%s()", results[0], call.Then)
	}
	if call.Cleanup > 0 {
		body.Add("; %s(nil).Cleanup(%s)", code.Qualify(prefix+"/probe", "StandIn"), results[call.Cleanup])
	}
	for _, i := range slices.Sorted(maps.Keys(call.After)) {
		body.Add(`; if %s != "" { %s }`, args[i], code.Fill(code.Raw(call.After[i]), []code.Text{code.Raw(results[0]), args[i]}, code.Text{}))
	}
	return code.Format("{func(%s) []interface{} { %s; return %s }, []string{%s}, %t, %t, %t, %s{%q, %t}, %d}",
		code.Join(params, ", "), body, list, strings.Join(names, ", "), c.Form == plan.Constructor, c.Helper, c.Door != nil,
		code.Qualify(prefix+"/stops", "Rule"), call.Stop.Method, call.Stop.OfResult, call.OfResult)
}

// writeWorkerFake declares a fake whose methods end the plan if they have no function.
func (m *Model) writeWorkerFake(out *code.Text, name string, fake *Fake, harness code.Text) {
	out.Add("type %s struct {\n", name)
	if _, isNamed := fake.Interface.(*types.Named); isNamed {
		out.Add("%sRest\n", name)
		defer out.Add("type %sRest = %s\n", name, code.Type(fake.Interface))
	}
	contract, _ := fake.Interface.Underlying().(*types.Interface)
	var methods code.Text
	for method := range contract.Methods() {
		if !m.Spellable(method.Signature()) {
			continue
		}
		params := m.Params(method.Signature(), func(name string) bool { return name == "f" || name == "harness" })
		out.Add("F%s func%s\n", method.Name(), params.Signature(nil))
		methods.Add("func (f *%s) %s%s { if f.F%[2]s == nil { %[4]sMissing(%[2]q) }; %[5]s }\n",
			name, method.Name(), params.Signature(params.Names), harness, params.Forward("f.F"+method.Name()))
	}
	out.Add("}\n%s", methods)
}
