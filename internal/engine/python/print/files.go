package printer

import (
	"strings"
	"unicode/utf8"

	"assay/internal/engine/plan"
)

// path creates an entry of the temporary folder, and returns the argument that names it.
func (w *writer) path(v plan.Value, name string) expr {
	entry := atom(w.need(framework.TempFolder) + " / " + w.quotes.quote("", v.Text))
	entry = w.bind(name, entry)
	w.paths[v.Text] = entry.head
	if len(v.Items) > 0 {
		w.create(entry.head, "", v.Items[0])
	}
	if v.Name == "" {
		return call("str", entry)
	}
	return entry
}

func (w *writer) below(folder, relative string) string {
	if relative == "" {
		return folder
	}
	return "(" + folder + " / " + w.quotes.quote("", relative) + ")"
}

func (w *writer) create(folder, relative string, content plan.Value) {
	entry := w.below(folder, relative)
	switch content.Kind {
	case plan.Record:
		w.emit(call(entry + ".mkdir"))
		for _, f := range content.Fields {
			w.create(folder, strings.TrimPrefix(relative+"/"+f.Name, "/"), f.Value)
		}
	case plan.Bytes:
		w.emit(call(entry+".write_bytes", w.input(content, "content")))
	default:
		w.emit(call(entry+".write_text", append([]expr{w.input(content, "content")}, w.encoding(content.Text)...)...))
	}
}

// encoding names the encoding where the default one might not do.
func (w *writer) encoding(text string) []expr {
	if utf8.RuneCountInString(text) == len(text) {
		return nil
	}
	return []expr{atom("encoding=" + w.quotes.quote("", "utf-8"))}
}

func (w *writer) assertFile(name string, want plan.Value) {
	first, rest, _ := strings.Cut(name, "/")
	entry := w.below(w.need(framework.TempFolder), name)
	if variable := w.paths[first]; variable != "" {
		entry = w.below(variable, rest)
	}
	switch want.Kind {
	case plan.Null:
		w.emit(atom("assert not " + entry + ".exists()"))
	case plan.Record:
		w.emit(atom("assert " + entry + ".is_dir()"))
	case plan.Bytes:
		w.compare(call(entry+".read_bytes"), "content", "==", w.expected(want, "content"))
	default:
		w.compare(call(entry+".read_text", w.encoding(want.Text)...), "content", "==", w.expected(want, "content"))
	}
}
