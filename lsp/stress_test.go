package lsp

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"assay/internal/fakeeditor"
)

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestRapidEditsKeepTextEqualAndMemoryFlat(t *testing.T) {
	s := start(t, signProject(t))
	names := []string{"sign.py", "test_sign.py"}
	for _, name := range names {
		s.open(name)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "x", "é", "😀", "(", ".", "\n", "\r\n", "\ndef f", "():\n    return ", "\nimport m", "sign("}
	methods := []string{"textDocument/diagnostic", "textDocument/codeAction", "textDocument/codeLens", "textDocument/hover"}
	burst := func(edits int) {
		var pending []int
		for range edits {
			name := names[random.IntN(len(names))]
			from := fakeeditor.Position{Line: random.IntN(12), Character: 100 * random.IntN(2)}
			to := from
			// Deleting keeps the text about one size.
			if text := s.Text(s.uri(name)); len(text) > 400 || strings.Count(text, "\n") > 20 {
				to = fakeeditor.Position{Line: from.Line + 2}
			}
			text := pieces[random.IntN(len(pieces))] + string(rune('a'+random.IntN(26)))
			s.Edit(s.uri(name), fakeeditor.TextEdit{Range: fakeeditor.Range{Start: from, End: to}, NewText: text})
			if random.IntN(4) == 0 {
				params := fakeeditor.Document(s.uri(name))
				params["position"], params["range"] = from, fakeeditor.Range{Start: from, End: to}
				pending = append(pending, s.Start(methods[random.IntN(len(methods))], params))
				if random.IntN(2) == 0 {
					s.Notify("$/cancelRequest", object{"id": pending[len(pending)-1]})
				}
			}
		}
		for _, id := range pending {
			var failed *fakeeditor.Error
			if err := s.Finish(s.ctx, id, nil); err != nil && (!errors.As(err, &failed) || failed.Code != -32800) {
				t.Fatal(err)
			}
		}
		for _, name := range names {
			if got, want := s.serverText(name), s.Text(s.uri(name)); got != want {
				t.Fatalf("the server has %q and the editor %q", got, want)
			}
		}
		if logged := s.Take("window/logMessage"); len(logged) > 0 {
			t.Fatalf("the server logged %s", logged[0].Params)
		}
		s.Take("textDocument/publishDiagnostics")
		s.Take("workspace/codeLens/refresh")
	}
	var warm uint64
	for round := range 50 {
		if burst(100); round == 9 {
			warm = liveHeap()
		}
	}
	// Keeping each of the 4,000 later texts alone would cost over a megabyte.
	if end := liveHeap(); end > warm+512<<10 {
		t.Errorf("the live heap grew from %d to %d bytes", warm, end)
	}
}
