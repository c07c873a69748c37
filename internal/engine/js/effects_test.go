package js_test

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestEffectsReachNothingOutsideTheScratchFolder(t *testing.T) {
	for _, framework := range []string{"node", "bun"} {
		t.Run(framework, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { listener.Close() })
			var connections atomic.Int32
			go func() {
				for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
					connections.Add(1)
					conn.Close()
				}
			}()
			outside := testkit.Dir(t, map[string]string{"keep.txt": "a private note"})
			files := archive(t, "effects")
			port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
			files["effects.js"] = strings.NewReplacer("OUTSIDE", outside, "PORT", port).Replace(files["effects.js"])
			s := newSample(t, framework, files)
			before := s.files()

			got := s.generate("effects.js")
			got.wantCovered("double stash wipe peek dial launch")
			got.wantSkipped("sneak", "fs.writeFileSync")
			got.wantNoText("a private note")
			s.wantSuite(true)

			entries, err := os.ReadDir(outside)
			if err != nil || len(entries) != 1 || testkit.Read(t, outside, "keep.txt") != "a private note" {
				t.Errorf("the folder outside now holds %v (%v)", entries, err)
			}
			added := slices.DeleteFunc(s.files(), func(path string) bool {
				return slices.Contains(before, path) || strings.HasPrefix(filepath.Join(s.dir, got.Tests[0].Path), path)
			})
			if len(added) > 0 || connections.Load() > 0 {
				t.Errorf("the project gained %v, and the listener got %d connections", added, connections.Load())
			}
		})
	}
}

func TestOneBadFunctionDoesNotSinkItsFile(t *testing.T) {
	s := newSample(t, "node", archive(t, "hazards"))
	got := s.generate("src/hazards.ts")
	got.wantCovered("half")
	got.wantSkipped("quit", "process.exit")
	got.wantSkipped("babble", "print")
	got.wantSkipped("stall", "never settles")
	got.wantNoText("TypeError")
	for symbol, message := range map[string]string{"countDown": "loop", "initial": "TypeError"} {
		if !slices.ContainsFunc(got.Findings, func(f generator.Finding) bool { return f.Symbol == symbol && strings.Contains(f.Message, message) }) {
			t.Errorf("no finding for %s names %q: %+v", symbol, message, got.Findings)
		}
	}
	if !slices.ContainsFunc(got.Findings, func(f generator.Finding) bool { return f.Call == "half(8)" && f.Line == 4 }) {
		t.Errorf("the wrong doc example is no finding: %+v", got.Findings)
	}
}

func TestAnElementIsAssertedByItsTypeAndProps(t *testing.T) {
	s := newSample(t, "node", map[string]string{"badge.js": `export function badge(label) {
  return { $$typeof: Symbol.for("react.element"), type: "span", key: "internal", props: { title: label.trim() } };
}
`})
	got := s.generate("badge.js")
	got.wantCovered("badge")
	got.wantNoText("internal")
	if text := got.Tests[0].Content; !strings.Contains(text, "span") || !strings.Contains(text, "title") {
		t.Errorf("the type and the props are not both asserted:\n%s", text)
	}
}
