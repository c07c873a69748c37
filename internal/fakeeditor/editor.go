package fakeeditor

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf16"
)

// Editor keeps buffers and applies edits as Neovim and VS Code do: a created
// file is empty on disk, and its text stays in a buffer until it is saved.
// It counts columns in UTF-16.
type Editor struct {
	*Conn

	mu       sync.Mutex
	buffers  map[string]string
	version  int
	settings any
	refuse   bool
	button   string
}

// Position is a place in a buffer.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is a stretch of a buffer.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// TextEdit replaces a Range.
type TextEdit struct {
	Range   Range
	NewText string
}

// New connects an editor to a server's output and input.
func New(in io.Reader, out io.Writer) *Editor {
	e := &Editor{buffers: map[string]string{}}
	e.Conn = Dial(in, out, e.answer)
	return e
}

// Capabilities returns those of a client that can do everything.
func Capabilities() Object {
	return Object{
		"workspace": Object{
			"applyEdit": true, "configuration": true, "codeLens": Object{"refreshSupport": true},
			"workspaceEdit": Object{"documentChanges": true, "resourceOperations": []string{"create", "delete"}},
		},
		"textDocument": Object{
			"codeAction": Object{"codeActionLiteralSupport": Object{}},
			"hover":      Object{"contentFormat": []string{"markdown"}},
		},
		"window": Object{"workDoneProgress": true, "showDocument": Object{"support": true}},
	}
}

// URI returns the file URI of an absolute path.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil {
		return ""
	}
	return filepath.FromSlash(parsed.Path)
}

// Document returns the parameters that name one file.
func Document(uri string) Object { return Object{"textDocument": Object{"uri": uri}} }

// Open opens a buffer with the given text.
func (e *Editor) Open(uri, text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.open(uri, text)
}

func (e *Editor) open(uri, text string) {
	e.buffers[uri] = text
	e.version++
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": uri, "version": e.version, "text": text}})
}

// Edit changes an open buffer, and returns its new version.
func (e *Editor) Edit(uri string, edit TextEdit) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.edit(uri, edit)
	return e.version
}

func (e *Editor) edit(uri string, edit TextEdit) {
	units := utf16.Encode([]rune(e.buffers[uri]))
	start, end := offset(units, edit.Range.Start), offset(units, edit.Range.End)
	e.buffers[uri] = string(utf16.Decode(slices.Concat(units[:start], utf16.Encode([]rune(edit.NewText)), units[end:])))
	e.version++
	e.Notify("textDocument/didChange", Object{
		"textDocument":   Object{"uri": uri, "version": e.version},
		"contentChanges": []Object{{"range": edit.Range, "text": edit.NewText}},
	})
}

func offset(units []uint16, p Position) int {
	at := 0
	for line := 0; line < p.Line && at < len(units); at++ {
		if units[at] == '\n' {
			line++
		}
	}
	for left := p.Character; left > 0 && at < len(units) && units[at] != '\n' && units[at] != '\r'; left-- {
		at++
	}
	return at
}

// Text returns a buffer's text.
func (e *Editor) Text(uri string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.buffers[uri]
}

// Save writes a buffer to disk.
func (e *Editor) Save(uri string) error {
	err := os.WriteFile(pathOf(uri), []byte(e.Text(uri)), 0o666)
	e.Notify("textDocument/didSave", Document(uri))
	return err
}

// Configure sets what the editor answers when asked for its settings.
func (e *Editor) Configure(settings any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.settings = settings
}

// RefuseEdits makes the editor give up on each edit after creating its files.
func (e *Editor) RefuseEdits() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refuse = true
}

// Press has the editor choose a button, in the next message that has it.
func (e *Editor) Press(title string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.button = title
}

func (e *Editor) answer(m Message) any {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch m.Method {
	case "workspace/configuration":
		return []any{e.settings}
	case "window/showMessageRequest":
		if title := e.button; title != "" && bytes.Contains(m.Params, []byte(title)) {
			e.button = ""
			return Object{"title": title}
		}
	case "window/showDocument":
		return Object{"success": true}
	case "workspace/applyEdit":
		return Object{"applied": e.apply(m.Params)}
	}
	return nil
}

func (e *Editor) apply(params []byte) bool {
	type change struct {
		Kind, URI    string
		TextDocument struct{ URI string }
		Edits        []TextEdit
	}
	var request struct {
		Edit struct {
			Changes         map[string][]TextEdit
			DocumentChanges []change
		}
	}
	if json.Unmarshal(params, &request) != nil {
		return false
	}
	changes := request.Edit.DocumentChanges
	for uri, edits := range request.Edit.Changes {
		changes = append(changes, change{TextDocument: struct{ URI string }{uri}, Edits: edits})
	}
	for _, c := range changes {
		if c.Kind == "create" {
			if os.MkdirAll(filepath.Dir(pathOf(c.URI)), 0o777) != nil || os.WriteFile(pathOf(c.URI), nil, 0o666) != nil {
				return false
			}
			continue
		}
		if c.Kind == "delete" {
			delete(e.buffers, c.URI)
			e.Notify("textDocument/didClose", Document(c.URI))
			return os.Remove(pathOf(c.URI)) == nil
		}
		if e.refuse {
			return false
		}
		uri := c.TextDocument.URI
		if _, isOpen := e.buffers[uri]; !isOpen {
			text, err := os.ReadFile(pathOf(uri))
			if err != nil {
				return false
			}
			e.open(uri, string(text))
		}
		for _, edit := range slices.Backward(c.Edits) {
			e.edit(uri, edit)
		}
	}
	return true
}
