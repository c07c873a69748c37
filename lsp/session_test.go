package lsp

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

type object = fakeeditor.Object

// session is a server and a fake editor, open on one folder.
type session struct {
	*fakeeditor.Editor
	t   *testing.T
	ctx context.Context
	dir string
	// hangUp closes the server's input; served then gives what Serve returned.
	hangUp func()
	served chan error
}

// connect starts a server and sends it nothing.
func connect(t *testing.T, dir string) *session {
	t.Helper()
	// The limit only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	serverIn, editorOut := io.Pipe()
	editorIn, serverOut := io.Pipe()
	s := &session{fakeeditor.New(editorIn, editorOut), t, ctx, dir, func() { editorOut.Close() }, make(chan error, 1)}
	go func() {
		s.served <- Serve(ctx, serverIn, serverOut, "")
		close(s.served)
		serverIn.Close()
		serverOut.Close()
	}()
	t.Cleanup(func() {
		s.hangUp()
		<-s.served
		cancel()
	})
	return s
}

// start opens dir in an editor that can do everything. Each of overrides
// replaces some of the parameters of initialize.
func start(t *testing.T, dir string, overrides ...object) *session {
	t.Helper()
	s := connect(t, dir)
	params := object{
		"rootUri": fakeeditor.URI(dir), "capabilities": fakeeditor.Capabilities(),
		"initializationOptions": object{"debounceMilliseconds": 0},
	}
	for _, override := range overrides {
		for key, value := range override {
			params[key] = value
		}
	}
	s.call("initialize", params, nil)
	s.Notify("initialized", object{})
	return s
}

func (s *session) uri(name string) string { return fakeeditor.URI(filepath.Join(s.dir, name)) }

func (s *session) open(name string) { s.Open(s.uri(name), testkit.Read(s.t, s.dir, name)) }

func (s *session) call(method string, params, result any) {
	s.t.Helper()
	if err := s.Call(s.ctx, method, params, result); err != nil {
		s.t.Fatalf("%s: %v", method, err)
	}
}

// await takes the first message of a method whose parameters contain text.
func (s *session) await(method, text string) string {
	s.t.Helper()
	m, err := s.Await(s.ctx, func(m fakeeditor.Message) bool { return m.Method == method && strings.Contains(string(m.Params), text) })
	if err != nil {
		s.t.Fatalf("waiting for %s with %q: %v", method, text, err)
	}
	return string(m.Params)
}

// said takes the messages shown so far.
func (s *session) said() string {
	var all []string
	for _, m := range s.Take("window/showMessage") {
		var params struct{ Message string }
		_ = json.Unmarshal(m.Params, &params)
		all = append(all, params.Message)
	}
	return strings.Join(all, "\n")
}

type offered struct {
	Title, Kind string
	Diagnostics []json.RawMessage
	Command     object
}

// actions lists the code actions on a line, which counts from 1.
func (s *session) actions(name string, line int) (offers []offered) {
	s.t.Helper()
	params, at := fakeeditor.Document(s.uri(name)), fakeeditor.Position{Line: line - 1}
	params["range"], params["context"] = fakeeditor.Range{Start: at, End: at}, object{}
	s.call("textDocument/codeAction", params, &offers)
	return offers
}

// take runs the code action with a title, and returns what the user was told.
func (s *session) take(name string, line int, title string) string {
	s.t.Helper()
	offers := s.actions(name, line)
	for _, offer := range offers {
		if offer.Title == title {
			s.call("workspace/executeCommand", offer.Command, nil)
			return s.said()
		}
	}
	s.t.Fatalf("no action %q among %+v", title, offers)
	return ""
}

// execute runs a command and decodes its result.
func (s *session) execute(command string, argument, result any) {
	s.t.Helper()
	s.call("workspace/executeCommand", object{"command": command, "arguments": []any{argument}}, result)
}

func (s *session) insert(name string, line int, text string) {
	at := fakeeditor.Position{Line: line - 1}
	s.Edit(s.uri(name), fakeeditor.TextEdit{Range: fakeeditor.Range{Start: at, End: at}, NewText: text})
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}
