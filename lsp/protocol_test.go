package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

// These requests let tests see the server's text, and hold or break a handler.
func init() {
	requests["test/text"] = onRequest(func(_ *server, _ context.Context, at *snapshot, params documentParams) (any, error) {
		text, err := at.text(pathOf(params.TextDocument.URI))
		return string(text), err
	})
	requests["test/wait"] = func(ctx context.Context, _ *server, _ *snapshot, _ []byte) (any, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	requests["test/panic"] = func(context.Context, *server, *snapshot, []byte) (any, error) { panic("boom") }
	notifications["test/panic"] = func(*server, []byte) error { panic("boom") }
}

func (s *session) serverText(name string) (text string) {
	s.call("test/text", fakeeditor.Document(s.uri(name)), &text)
	return text
}

func wantCode(t *testing.T, err error, code int) {
	t.Helper()
	var failed *fakeeditor.Error
	if !errors.As(err, &failed) || failed.Code != code {
		t.Errorf("got %v, want the error code %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	s := connect(t, t.TempDir())
	wantCode(t, s.Call(s.ctx, "textDocument/codeAction", object{}, nil), -32002)
	var result json.RawMessage
	s.call("initialize", object{"capabilities": object{
		"workspace": []any{}, "general": object{"positionEncodings": []string{"utf-8", "utf-16"}},
	}}, &result)
	wantText(t, string(result), `"positionEncoding":"utf-8"`, `"assay.generateTests"`)
	wantCode(t, s.Call(s.ctx, "initialize", object{}, nil), -32600)
	waiting := s.Start("test/wait", nil)
	s.call("shutdown", nil, nil)
	wantCode(t, s.Finish(s.ctx, waiting, nil), -32800)
	wantCode(t, s.Call(s.ctx, "textDocument/codeAction", object{}, nil), -32600)
	s.Notify("exit", nil)
	if err := <-s.served; err != nil {
		t.Errorf("Serve() = %v after shutdown and exit", err)
	}
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	s := start(t, t.TempDir())
	s.Notify("exit", nil)
	if err := <-s.served; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("Serve() = %v, want ErrNoShutdown", err)
	}
}

func TestClosingTheInputCancelsWork(t *testing.T) {
	s := start(t, t.TempDir())
	s.Start("test/wait", nil)
	s.hangUp()
	if err := <-s.served; err != nil {
		t.Errorf("Serve() = %v", err)
	}
}

func TestBadMessagesCostOneAnswer(t *testing.T) {
	s := start(t, t.TempDir())
	for frame, code := range map[string]int{`{"jsonrpc": "2.0", "id": 1, "method":`: -32700, `[]`: -32600, `{"jsonrpc": "2.0"}`: -32600} {
		s.Frame(frame)
		m, err := s.Await(s.ctx, func(m fakeeditor.Message) bool { return m.Error != nil })
		if err != nil || m.Error.Code != code {
			t.Fatalf("%s: got %+v, %v, want the code %d", frame, m.Error, err, code)
		}
	}
	s.Notify("$/unknown", nil)
	s.Notify("test/panic", nil)
	s.Notify("textDocument/didOpen", object{"textDocument": 7})
	wantCode(t, s.Call(s.ctx, "test/panic", nil, nil), -32603)
	wantCode(t, s.Call(s.ctx, "textDocument/unknown", nil, nil), -32601)
	wantCode(t, s.Call(s.ctx, "textDocument/codeAction", object{"range": "x"}, nil), -32602)
	for _, params := range []object{
		{"command": "assay.unknown"},
		{"command": "assay.generateTests"},
		{"command": "assay.generateTests", "arguments": []any{object{"uri": "untitled:a.py"}}},
	} {
		wantCode(t, s.Call(s.ctx, "workspace/executeCommand", params, nil), -32602)
	}
	waiting := s.Start("test/wait", nil)
	s.Notify("$/cancelRequest", object{"id": waiting})
	wantCode(t, s.Finish(s.ctx, waiting, nil), -32800)
}

func TestOddEdits(t *testing.T) {
	s := start(t, t.TempDir())
	at := func(line, character int) object { return object{"line": line, "character": character} }
	for _, c := range []struct {
		name string
		span any
		want string
	}{
		{"a null range replaces all", nil, "X"},
		{"a range with no end is dropped", object{"start": at(0, 0)}, "😀b\r\nc"},
		{"a range of the wrong type is dropped", "all", "😀b\r\nc"},
		{"a column past the end stops before CRLF", object{"start": at(0, 99), "end": at(0, 99)}, "😀bX\r\nc"},
		{"lines outside are clamped", object{"start": at(-1, 0), "end": at(9, 0)}, "X"},
		{"an emoji is two columns", object{"start": at(0, 2), "end": at(0, 3)}, "😀X\r\nc"},
		{"an emoji is not split", object{"start": at(0, 1), "end": at(0, 1)}, "X😀b\r\nc"},
	} {
		s.Open(s.uri("a.py"), "😀b\r\nc")
		params := fakeeditor.Document(s.uri("a.py"))
		params["contentChanges"] = []object{{"range": c.span, "text": "X"}}
		s.Notify("textDocument/didChange", params)
		if got := s.serverText("a.py"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestARequestSeesTheEditBeforeIt(t *testing.T) {
	s := start(t, t.TempDir())
	s.Open(s.uri("a.txt"), "")
	for range 20 {
		s.insert("a.txt", 1, strings.Repeat("x", 5000))
		if s.serverText("a.txt") != s.Text(s.uri("a.txt")) {
			t.Fatal("the request saw stale text")
		}
	}
}

func TestOtherSchemesAreLeftAlone(t *testing.T) {
	s := start(t, testkit.Dir(t, map[string]string{"a.py": "def f(): pass\n"}))
	s.Open("git:"+s.dir+"/a.py?HEAD", "old")
	if got := s.serverText("a.py"); got != "def f(): pass\n" {
		t.Errorf("a git: buffer replaced the file: %q", got)
	}
}

func TestPositionsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "😀", "\ufeff", "\n", "\r\n", "\xff"})).Draw(t, "text")
		m := newMapper([]byte(strings.Join(pieces, "")), rapid.SampledFrom([]encoding{inUTF8, inUTF16, inUTF32}).Draw(t, "encoding"))
		offset := len(strings.Join(pieces[:rapid.IntRange(0, len(pieces)).Draw(t, "cut")], ""))
		if p := m.position(offset); m.offset(position{int(p.Line), int(p.Character)}) != offset {
			t.Fatalf("offset %d became %+v, which is elsewhere", offset, p)
		}
	})
}

func TestSharedLinesRebuildTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab\n")))
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		if head, tail := sharedLines([]byte(a), []byte(b)); a[:head]+b[head:len(b)-tail]+a[len(a)-tail:] != b || head > len(a)-tail {
			t.Fatalf("head %d and tail %d do not turn a into b", head, tail)
		}
	})
}
