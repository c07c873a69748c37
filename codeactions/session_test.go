package codeactions

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/diagnostics"
	"assay/internal/testkit"
)

const (
	signSource = "def sign(n: int) -> int:\n    if n < 0:\n        return -1\n    if n == 0:\n        return 0\n    return 1\n"
	signTest   = "from sign import sign\n\n\ndef test_sign():\n    assert sign(5) == 1\n"
)

// bench is a session on a pytest project, with no edge, that saves its edits.
type bench struct {
	Session
	t *testing.T
}

func newBench(t *testing.T, files map[string]string) bench {
	dir := testkit.Project(t, "pytest", files)
	w := diagnostics.New(t.Context(), diagnostics.Options{})
	t.Cleanup(w.Close)
	w.SetFolders([]string{dir})
	return bench{Session{Dir: dir, Workspace: w, Apply: Save}, t}
}

func (b bench) at(name, symbol string) Place {
	return Place{Path: filepath.Join(b.Dir, name), Symbol: symbol}
}

func (b bench) analyze(name string) *diagnostics.Report {
	b.t.Helper()
	if err := b.Workspace.Wait(b.t.Context(), ""); err != nil {
		b.t.Fatal(err)
	}
	report, err := b.Workspace.Analyze(b.t.Context(), b.path(name), []byte(testkit.Read(b.t, b.Dir, name)))
	if err != nil {
		b.t.Fatal(err)
	}
	return report
}

// wantMarks takes marks as "code@line", in order.
func (b bench) wantMarks(name, want string) {
	b.t.Helper()
	var got []string
	for _, d := range b.analyze(name).Diagnostics {
		got = append(got, fmt.Sprintf("%s@%d", d.Code, d.Line))
	}
	if strings.Join(got, " ") != want {
		b.t.Errorf("%s has the marks %q, want %q", name, got, want)
	}
}

// says returns a check of what an operation returns.
func (b bench) says(want Answer, text string) func(any, Outcome, error) {
	return func(_ any, got Outcome, err error) {
		b.t.Helper()
		if err != nil || got.Answer != want || !strings.Contains(got.Message, text) {
			b.t.Fatalf("got answer %d, %q and error %v; want answer %d and %q", got.Answer, got.Message, err, want, text)
		}
	}
}

// declines returns a check that an operation gives no answer, and names the cause.
func (b bench) declines(cause string) func(any, Outcome, error) {
	return func(_ any, got Outcome, err error) {
		b.t.Helper()
		if err == nil || !strings.Contains(err.Error(), cause) || got.Answer != NoAnswer {
			b.t.Errorf("got answer %d and error %v, want %q", got.Answer, err, cause)
		}
	}
}
