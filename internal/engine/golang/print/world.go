package printer

import (
	"go/types"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
)

// folder returns the variable that holds the test's temporary folder.
func (w *writer) folder() string {
	if w.dir == "" {
		w.dir = w.name("dir")
		w.line("%s := %s.TempDir()", w.dir, w.t)
	}
	return w.dir
}

func (w *writer) inFolder(name string) code.Text {
	if held := w.paths[name]; held != "" {
		return code.Raw(held)
	}
	return code.Cat(code.Qualify("path/filepath", "Join("), w.folder(), ", ", quote(name), ")")
}

// path creates what a Path describes, and returns the expression for it.
func (w *writer) path(v plan.Value) code.Text {
	if len(v.Items) == 0 {
		return w.inFolder(v.Text)
	}
	if v.Items[0].Kind == plan.Record {
		w.create(v.Text, v.Items[0])
		return w.inFolder(v.Text)
	}
	held := w.name("path")
	w.line("%s := %s", held, w.inFolder(v.Text))
	w.paths[v.Text] = held
	w.writeFile(code.Raw(held), v.Items[0])
	return code.Raw(held)
}

func (w *writer) writeFile(where code.Text, text plan.Value) {
	w.line("%s(%s, %s, %s)", code.Support("writeFile"), w.t, where, w.value(text, types.Typ[types.String], "content", bare))
}

func (w *writer) create(name string, entry plan.Value) {
	switch {
	case entry.Kind != plan.Record:
		w.writeFile(w.inFolder(name), entry)
	case len(entry.Fields) == 0:
		w.mustSucceed(code.Cat(code.Qualify("os", "MkdirAll("), w.inFolder(name), ", ", w.octal("700"), ")"))
	}
	for _, f := range entry.Fields {
		w.create(path.Join(name, f.Name), f.Value)
	}
}

func (w *writer) leaves(c plan.Check) {
	where := w.inFolder(c.Name)
	switch c.Want.Kind {
	case plan.Null:
		w.assert(assertion{how: adapter.ErrorIs, names: []string{"_", w.err()}, call: code.Cat(code.Qualify("os", "Stat("), where, ")"),
			got: code.Raw(w.err()), label: w.words("os.Stat(" + quote(c.Name) + ")"), want: w.operand(code.Qualify("os", "ErrNotExist"))})
	case plan.Record:
		w.assert(assertion{how: adapter.NoError, names: []string{"_", w.err()}, call: code.Cat(code.Qualify("os", "ReadDir("), where, ")"),
			got: code.Raw(w.err()), label: w.words("os.ReadDir(" + quote(c.Name) + ")")})
	default:
		w.result(code.Cat(code.Support("readFile"), "(", w.t, ", ", where, ")"), w.words(c.Name), types.Typ[types.String], c.Want, "wantContent")
	}
}

// serverURL returns the variable that holds the address of the test's server.
func (w *writer) serverURL() string {
	if w.server == "" {
		w.server = w.name("serverURL")
		w.line("var %s string", w.server)
	}
	return w.server
}

// serve starts a real server with the function of a fake transport.
func (w *writer) serve(transport plan.Value) {
	answer := w.value(transport.Items[0], model.CallOf(w.model.Callables[transport.Name]).Params[0], "server", bare)
	operator := "="
	if w.server == "" {
		w.server, operator = w.name("serverURL"), ":="
	}
	w.line("%s %s %s(%s, %s)", w.server, operator, code.Support("serve"), w.t, answer)
	if log, recorded := w.logs[transport.Items[0].Text]; recorded {
		log.served = true
		w.logs[transport.Items[0].Text] = log
	}
}

// addedHeaders are those that a transport may put into a request.
var addedHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "User-Agent"}

// asReceived returns the arguments of a fake transport as a server gets them.
func asReceived(args []plan.Value) []plan.Value {
	args = slices.Clone(args)
	if target, found := strings.CutPrefix(args[1].Text, plan.ServerURL); found {
		target, _, _ = strings.Cut(target, "#")
		args[1].Text = "/" + strings.TrimPrefix(target, "/")
	}
	if len(args) > 3 {
		var kept []plan.Value
		for header := range slices.Chunk(args[3].Items, 2) {
			if !slices.Contains(addedHeaders, header[0].Text) {
				kept = append(kept, header...)
			}
		}
		args[3].Items = kept
	}
	return args
}
