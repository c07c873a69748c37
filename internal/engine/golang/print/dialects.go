package printer

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters"
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/suite"
)

// dialect is a way to write assertions.
type dialect int

const (
	// plain uses if statements.
	plain dialect = iota
	// compact uses small functions of the test file, to keep it short.
	compact
	// adapted uses the assertions of the project's test framework.
	adapted
)

var compactFunctions = map[adapter.Check]string{
	adapter.Equal: "wantEqual", adapter.DeepEqual: "wantEqual",
	adapter.NoError: "wantNoError", adapter.ErrorIs: "wantErrorIs", adapter.ErrorText: "wantErrorText",
}

var truths = map[code.Shape]adapter.Check{code.True: adapter.True, code.False: adapter.False}

// oneLine writes an assertion as a call, if the dialect has one for it.
func (r *rendering) oneLine(a assertion) bool {
	if a.how == adapter.SameTime {
		// Equal times are identical once they are in UTC, as the wanted one is.
		a.how, a.got = adapter.DeepEqual, code.Cat(a.got, ".UTC()")
		if len(a.names) == 1 && !a.keep {
			a.call = code.Cat(a.call, ".UTC()")
		}
	}
	truth := truths[a.want.text.Shape()]
	if _, isOffered := r.framework.Assertions[truth]; isOffered && a.t == types.Typ[types.Bool] {
		a.how, a.want = truth, operand{}
	}
	var function code.Text
	offered, isOffered := r.framework.Assertions[a.how]
	switch {
	case r.dialect == compact && a.guards:
		return true
	case r.dialect == compact && compactFunctions[a.how] != "":
		function = code.Support(compactFunctions[a.how])
	case r.dialect == compact || !isOffered:
		return false
	default:
		function = code.Qualify(offered.Path, offered.Name)
	}
	args := []code.Text{a.got}
	switch {
	case a.call.IsEmpty():
	case len(a.names) == 1 && !a.keep && (a.call.Lines() == 1 || !a.onlyBindsError()):
		args[0] = a.call
	default:
		r.bind(a)
	}
	if !a.want.typed.IsEmpty() && a.how == adapter.Equal {
		args = append(args, a.want.typed)
	} else if !a.want.text.IsEmpty() && a.how != adapter.Nil {
		args = append(args, a.want.text)
	}
	if r.dialect == adapted && offered.WantFirst {
		slices.Reverse(args)
	}
	r.add(code.Cat(function, "(", r.t, ", ", code.Join(args, ", "), ")"))
	return true
}

// supports are the declarations that printed tests may need. The words in
// capitals and the file modes are written as the module allows.
var supports = map[string]string{
	"wantEqual": `// #(wantEqual) fails the test if got is not want.
func #(wantEqual)(t *@(testing).T, got, want {{any}}) {
	t.Helper()
	if !@(reflect).DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}`,
	"wantNoError": `// #(wantNoError) ends the test if there is an error.
func #(wantNoError)(t *@(testing).T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}`,
	"wantErrorIs": `// #(wantErrorIs) fails the test unless err is, or wraps, want.
func #(wantErrorIs)(t *@(testing).T, err, want error) {
	t.Helper()
	if !@(errors).Is(err, want) {
		t.Errorf("error = %v, want %v", err, want)
	}
}`,
	"wantErrorText": `// #(wantErrorText) fails the test unless err has the message want.
func #(wantErrorText)(t *@(testing).T, err error, want string) {
	t.Helper()
	if err == nil || err.Error() != want {
		t.Errorf("error = %v, want %q", err, want)
	}
}`,
	"pointerTo": `// #(pointerTo) returns a pointer to a copy of v.
func #(pointerTo)[T any](v T) *T { return &v }`,
	"panicOf": `// #(panicOf) returns the message with which f panics, or "" if it does not.
func #(panicOf)(f func()) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = @(fmt).Sprint(r)
		}
	}()
	f()
	return ""
}`,
	"writeFile": `// #(writeFile) creates a file, and the folders above it.
func #(writeFile)(t *@(testing).T, name, content string) {
	t.Helper()
	if err := @(os).MkdirAll(@(path/filepath).Dir(name), {{octal}}700); err != nil {
		t.Fatal(err)
	}
	if err := @(os).WriteFile(name, []byte(content), {{octal}}600); err != nil {
		t.Fatal(err)
	}
}`,
	"readFile": `// #(readFile) returns the content of a file.
func #(readFile)(t *@(testing).T, name string) string {
	t.Helper()
	content, err := @(os).ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}`,
	"serve": `// #(serve) starts a server that answers with a status and a body, and returns its URL.
func #(serve)(t *@(testing).T, answer func(method, target, body string{{header}}) (int, string, error)) string {
	t.Helper()
	server := @(net/http/httptest).NewServer(@(net/http).HandlerFunc(func(w @(net/http).ResponseWriter, req *@(net/http).Request) {
		sent, readErr := @(io).ReadAll(req.Body)
		{{trim}}status, body, err := answer(req.Method, req.URL.RequestURI(), string(sent){{headers}})
		if readErr != nil || err != nil {
			t.Errorf("the server could not answer: %v, %v", readErr, err)
			return
		}
		w.WriteHeader(status)
		_, _ = @(io).WriteString(w, body) // a client that hangs up is the test's to notice
	}))
	t.Cleanup(server.Close)
	// Whatever address a request has, it goes no further than this server.
	transport := @(net/http).DefaultTransport
	t.Cleanup(func() { @(net/http).DefaultTransport = transport })
	@(net/http).DefaultTransport = &@(net/http).Transport{DialContext: func(@(context).Context, string, string) (@(net).Conn, error) {
		return @(net).Dial("tcp", server.Listener.Addr().String())
	}}
	return server.URL
}`,
	"chdir": `// #(chdir) changes the working folder until the test ends.
func #(chdir)(t *@(testing).T, dir string) {
	t.Helper()
	old, err := @(os).Getwd()
	if err != nil {
		t.Fatal(err)
	}
	if err := @(os).Chdir(dir); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := @(os).Chdir(old); err != nil {
			t.Fatal(err)
		}
	})
}`,
	"keepLogging": `// #(keepLogging) restores the default logger as the test ends.
func #(keepLogging)(t *@(testing).T) {
	flags, prefix, output := @(log).Flags(), @(log).Prefix(), @(log).Writer(){{save}}
	t.Cleanup(func() {{{restore}}
		@(log).SetFlags(flags)
		@(log).SetPrefix(prefix)
		@(log).SetOutput(output)
	})
}`,
	"keepEntries": `// #(keepEntries) restores the entries of a map as the test ends.
func #(keepEntries)(t *@(testing).T, m *@(sync).Map) {
	old := map[{{any}}]{{any}}{}
	m.Range(func(key, value {{any}}) bool { old[key] = value; return true })
	t.Cleanup(func() {
		m.Range(func(key, _ {{any}}) bool { m.Delete(key); return true })
		for key, value := range old {
			m.Store(key, value)
		}
	})
}`,
	"captureStdout": `// #(captureStdout) diverts standard output until its result is called, which returns the text.
func #(captureStdout)(t *@(testing).T) func() string {
	t.Helper()
	file, err := @(os).CreateTemp(t.TempDir(), "stdout")
	if err != nil {
		t.Fatal(err)
	}
	stdout := @(os).Stdout
	@(os).Stdout = file
	t.Cleanup(func() { @(os).Stdout = stdout })
	return func() string {
		@(os).Stdout = stdout
		if err := file.Close(); err != nil {
			t.Fatal(err)
		}
		return #(readFile)(t, file.Name())
	}
}`,
}

var allSupports = func() map[string]string {
	all := maps.Clone(supports)
	maps.Copy(all, responseSupports)
	maps.Copy(all, libraries.FakeDriver)
	for _, library := range adapters.Scripters {
		all[library.Open] = strings.ReplaceAll(library.Declaration, "@.", "@("+library.Path+").")
	}
	return all
}()

func (p *Printer) octal(digits string) string {
	if p.model.Program.Allows("go1.13") {
		return "0o" + digits
	}
	return "0" + digits
}

// fixtureName names a fixture after its type if its own name is as short as Go's often are.
func (p *Printer) fixtureName(name string) string {
	t := p.detached().typeOf(p.fixtures[name].Value)
	short := len(name) <= 2
	for other, fixture := range p.fixtures {
		short = short && (other == name || other != model.NameFor(t) && model.NameFor(p.detached().typeOf(fixture.Value)) != model.NameFor(t))
	}
	if short {
		name = model.NameFor(t)
	}
	return "sample" + suite.Upper(name)
}

// fixtureDoc is in the comment on every fixture.
const fixtureDoc = "each gets its own copy"

// IsOwnDoc reports whether a doc comment is that of a declaration which a printer wrote.
func IsOwnDoc(doc string) bool {
	docs := append(model.OwnDocs(), fixtureDoc)
	for _, text := range allSupports {
		docs = append(docs, model.DocOf(text))
	}
	return slices.ContainsFunc(docs, func(own string) bool { return strings.Contains(doc, own) })
}

// declaration returns the text of a support declaration.
func (p *Printer) declaration(name string) code.Text {
	if text := allSupports[name]; text != "" {
		save, restore := "", ""
		if p.model.Program.All["log/slog"] != nil {
			save, restore = "\nstructured := @(log/slog).Default()", "\n@(log/slog).SetDefault(structured)"
		}
		if p.model.RecordsHeaders() {
			trim := fmt.Sprintf("for _, name := range %#v {\nreq.Header.Del(name) // the transport's own\n}\n", addedHeaders)
			text = strings.NewReplacer("{{header}}", ", header @(net/http).Header", "{{headers}}", ", req.Header", "{{trim}}", trim).Replace(text)
		}
		text = strings.NewReplacer("{{header}}", "", "{{headers}}", "", "{{trim}}", "").Replace(text)
		return code.Template(strings.NewReplacer("{{any}}", p.model.Any().String(), "{{octal}}", p.octal(""), "{{save}}", save, "{{restore}}", restore).Replace(text))
	}
	for _, fixture := range p.fixtures {
		if p.fixtureName(fixture.Name) == name {
			w := p.detached()
			t := w.typeOf(fixture.Value)
			return code.Cat("// ", code.Support(name), " returns ", suite.Lower(strings.Join(strings.Fields(fixture.Purpose), " ")),
				"\nfunc ", code.Support(name), "() ", code.Type(t), " {\nreturn ", w.literal(fixture.Value, t, "", bare), "\n}")
		}
	}
	return p.model.DeclarationFor(name, func(fake, method string) bool { return p.faked[[2]string{fake, method}] })
}
