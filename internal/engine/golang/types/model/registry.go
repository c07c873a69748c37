package model

import (
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
)

// ServeFunction is the function of the registry file that runs the worker.
const ServeFunction = "AssayServe_"

// Registry writes a file for the package under test that hands the model to the
// worker, whose packages are under the import path prefix.
func (m *Model) Registry(prefix string, prints bool) []byte {
	var body strings.Builder
	harness := code.Qualify(prefix+"/harness", "")
	fmt.Fprintf(&body, "func %s() {\n", ServeFunction)
	if v := m.Variable(TransportID); v != nil {
		fmt.Fprintf(&body, "%s = %s(func%s { %s(%q); return 0, \"\", %s })\n", v.Expression,
			code.Support("fakeTransport"), strings.TrimPrefix(code.Type(m.server().goType), "func"),
			code.Qualify(prefix+"/probe", "Use"), TransportID, code.Qualify("io", "ErrClosedPipe"))
	}
	fmt.Fprintf(&body, "%sServe(%[1]sRegistry{\nFile: %q, Root: %q, Bubble: %t, Prints: %t, Sequences: %t,\n", harness,
		filepath.ToSlash(m.Program.File.Path), filepath.ToSlash(m.Program.Main.Meta.Module.Dir), m.Bubble(), prints, m.Program.Allows("go1.23"))
	fmt.Fprintf(&body, "Calls: map[string]%sCallable{\n", harness)
	for _, id := range slices.Sorted(maps.Keys(m.Callables)) {
		fmt.Fprintf(&body, "%q: %s,\n", id, registered(m.Callables[id], prefix))
	}
	fmt.Fprintf(&body, "},\nTypes: []%sType{\n", harness)
	for _, name := range m.names {
		if t := m.named[name]; m.Spellable(t) {
			fmt.Fprintf(&body, "{%q, (*%s)(nil), %t},\n", name, code.Type(t), m.isOpen(t))
		}
	}
	fmt.Fprintf(&body, "},\nErrors: []%sNamed{\n", harness)
	for _, s := range m.sentinels {
		fmt.Fprintf(&body, "{%q, &%s},\n", s.name, s.expression)
	}
	m.writeVariables(&body, harness)
	body.WriteString("},\nFakes: map[string]interface{}{\n")
	var fakes strings.Builder
	for i, name := range slices.Sorted(maps.Keys(m.fakes)) {
		structName := fmt.Sprint("assayFake_", i)
		fmt.Fprintf(&body, "%q: (*%s)(nil),\n", name, structName)
		m.writeWorkerFake(&fakes, structName, m.fakes[name], harness)
	}
	body.WriteString("},\n})\n}\n" + fakes.String())

	file := &code.File{Own: m.own().Path(), PackageName: m.PackageName, Declaration: m.Declaration, Taken: m.Taken(), Imported: map[string]string{}}
	text := file.Resolve(body.String())
	imports := file.ImportBlock(func(string) bool { return true })
	return fmt.Appendf(nil, "package %s\n\n%s\n%s\n%s\n", m.own().Name(), imports, text, strings.Join(file.Declarations, "\n\n"))
}

// writeVariables writes the fields of the registry that are about package-level variables. The last is left open.
func (m *Model) writeVariables(body *strings.Builder, harness string) {
	var set, kept, packages strings.Builder
	for _, v := range m.variables {
		if v.key == "" {
			fmt.Fprintf(&set, "{%q, &%s, %t},\n", v.ID, v.Expression, v.onlyAsPath)
		} else {
			fmt.Fprintf(&kept, "{%q, %q, %q},\n", v.ID, v.key, v.field)
		}
	}
	for _, pkg := range m.Program.Local {
		fmt.Fprintf(&packages, "%q, ", pkg.Types.Path())
	}
	// Reflection knows a command's package only as "main".
	fmt.Fprintf(body, "},\nVars: []%sVariable{\n%s},\nKept: []%[1]sKept{\n%[3]s},\nPackages: []string{%[4]s\"main\",\n", harness, &set, &kept, &packages)
}

// Taken returns the names that the package declares.
func (m *Model) Taken() map[string]bool { return namesIn(m.own()) }

func namesIn(pkg *types.Package) map[string]bool {
	taken := map[string]bool{}
	for _, name := range pkg.Scope().Names() {
		taken[name] = true
	}
	return taken
}

// registered writes a harness.Callable. Its function returns pointers to the
// results, whose types may have no name that can be written here.
func registered(c *plan.Callable, prefix string) string {
	call := CallOf(c)
	var params, args, names, listed []string
	for i, t := range call.Params {
		args = append(args, fmt.Sprintf("a%d_", i))
		params = append(params, args[i]+" "+code.Type(t))
	}
	first := len(call.Params) - len(c.Params)
	names = slices.Repeat([]string{`""`}, first)
	for i, param := range c.Params {
		names = append(names, fmt.Sprintf("%q", param.Name))
		switch arg := args[first+i]; {
		case call.Keyed:
			listed = append(listed, param.Name+": "+arg)
		case param.Variadic:
			listed = append(listed, arg+"...")
		default:
			listed = append(listed, arg)
		}
	}
	body := code.Fill(call.Template, args, strings.Join(listed, ", "))
	if call.Sleeps {
		body = code.Qualify(prefix+"/probe", "Sleep") + "(" + args[1] + ")"
	}
	var results []string
	for i := range call.Results {
		results = append(results, fmt.Sprintf("r%d_", i))
	}
	list := "nil"
	if len(results) > 0 {
		body, list = strings.Join(results, ", ")+" := "+body, "[]interface{}{&"+strings.Join(results, ", &")+"}"
	}
	for _, i := range slices.Sorted(maps.Keys(call.After)) {
		body += fmt.Sprintf(`; if %s != "" { %s }`, args[i], code.Fill(call.After[i], []string{results[0], args[i]}, ""))
	}
	return fmt.Sprintf("{func(%s) []interface{} { %s; return %s }, []string{%s}, %t}",
		strings.Join(params, ", "), body, list, strings.Join(names, ", "), c.Form == plan.Constructor)
}

// writeWorkerFake declares a fake whose methods end the plan if they have no function.
func (m *Model) writeWorkerFake(out *strings.Builder, name string, fake *Fake, harness string) {
	fmt.Fprintf(out, "type %s struct {\n", name)
	if _, isNamed := fake.Interface.(*types.Named); isNamed {
		out.WriteString(name + "Rest\n")
		defer fmt.Fprintf(out, "type %sRest = %s\n", name, code.Type(fake.Interface))
	}
	contract, _ := fake.Interface.Underlying().(*types.Interface)
	var methods strings.Builder
	for method := range contract.Methods() {
		if !m.Spellable(method.Signature()) {
			continue
		}
		params := m.Params(method.Signature(), func(name string) bool { return name == "f" || name == "harness" })
		fmt.Fprintf(out, "F%s func%s\n", method.Name(), params.Signature(nil))
		fmt.Fprintf(&methods, "func (f *%s) %s%s { if f.F%[2]s == nil { %[4]sMissing(%[2]q) }; %[5]s }\n",
			name, method.Name(), params.Signature(params.Names), harness, params.Forward("f.F"+method.Name()))
	}
	out.WriteString("}\n" + methods.String())
}
