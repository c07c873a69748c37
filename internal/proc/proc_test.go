//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assay/internal/proc"
)

func shell(script string) []string { return []string{"sh", "-c", script} }

// family has a grandchild that holds descriptor 3, and says so on it.
const family = `(sleep 300 & echo up >&3; wait) & read -r line`

// TestMain doubles as a stand-in for assay, which a test then kills.
func TestMain(m *testing.M) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		_, _ = proc.Run(context.Background(), proc.Cmd{Argv: shell(family), Stdin: os.Stdin, ExtraFiles: []*os.File{os.NewFile(3, "witness")}})
		return
	}
	m.Run()
}

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

// startFamily returns once the grandchild runs. ended fails unless every holder of descriptor 3 dies.
func startFamily(ctx context.Context, t *testing.T, c proc.Cmd) (p *proc.Process, input *os.File, ended func()) {
	t.Helper()
	witness, held := pipe(t)
	c.Stdin, input = pipe(t)
	c.ExtraFiles = []*os.File{held}
	p, err := proc.Start(ctx, c)
	if err != nil {
		t.Fatal(err)
	}
	_ = held.Close()
	_ = witness.SetReadDeadline(time.Now().Add(4 * time.Minute))
	if _, err := bufio.NewReader(witness).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return p, input, func() {
		t.Helper()
		if _, err := io.ReadAll(witness); err != nil {
			t.Fatalf("a grandchild survived: %v", err)
		}
	}
}

func TestGroupEndsWithItsProgram(t *testing.T) {
	p, input, ended := startFamily(t.Context(), t, proc.Cmd{Argv: shell(family), Stdout: io.Discard})
	_, _ = input.WriteString("\n")
	if err := p.Wait(); err != nil {
		t.Errorf("Wait() = %v", err)
	}
	ended()
	p.Kill()
}

func TestGroupEndsOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p, _, ended := startFamily(ctx, t, proc.Cmd{Argv: shell(family)})
	cancel()
	if err := p.Wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("Wait() = %v, want context.Canceled", err)
	}
	ended()
}

func TestStopEndsTheGroupAndKeepsTheFirstCause(t *testing.T) {
	p, _, ended := startFamily(t.Context(), t, proc.Cmd{Argv: shell(family)})
	first := errors.New("first")
	p.Stop(first)
	p.Stop(errors.New("second"))
	if err := p.Wait(); !errors.Is(err, first) {
		t.Errorf("Wait() = %v, want %v", err, first)
	}
	ended()
}

func TestGroupEndsWhenAssayIsKilled(t *testing.T) {
	// The stand-in's family has a group of its own, so only the guard can end it.
	p, _, ended := startFamily(t.Context(), t, proc.Cmd{Argv: os.Args[:1], Env: append(os.Environ(), "PROC_TEST_PARENT=1")})
	if err := syscall.Kill(p.Pid(), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	ended()
}

func TestWaitIgnoresPipesThatOthersHold(t *testing.T) {
	silent, unblock := io.Pipe()
	defer func() { _ = unblock.Close() }()
	var out strings.Builder
	script := `import subprocess; print(subprocess.Popen(["sleep", "3000"], start_new_session=True).pid)`
	code, err := proc.Run(t.Context(), proc.Cmd{Argv: []string{"python3", "-c", script}, Stdin: silent, Stdout: &out})
	daemon, _ := strconv.Atoi(strings.TrimSpace(out.String()))
	if code != 0 || err != nil || daemon <= 0 {
		t.Fatalf("Run() = %d, %v with output %q", code, err, out.String())
	}
	if err := syscall.Kill(daemon, syscall.SIGKILL); err != nil {
		t.Errorf("the daemon was not holding the pipe: %v", err)
	}
}

type slowWriter struct{ bytes int }

func (w *slowWriter) Write(p []byte) (int, error) {
	time.Sleep(20 * time.Millisecond)
	w.bytes += len(p)
	return len(p), nil
}

func TestSlowWriterLosesNothing(t *testing.T) {
	var out slowWriter
	if _, err := proc.Run(t.Context(), proc.Cmd{Argv: shell("head -c 200000 /dev/zero"), Stdout: &out}); err != nil || out.bytes != 200000 {
		t.Errorf("got %d bytes and %v, want 200000", out.bytes, err)
	}
}

func TestRun(t *testing.T) {
	for script, want := range map[string]struct {
		code   int
		output string
	}{
		"cat; echo b >&2; echo c":  {0, "a\nb\nc\n"},
		"exit 3":                   {3, ""},
		"kill -s TERM $$":          {143, ""},
		"echo $GIVEN-$HOME; pwd":   {0, "yes-\n/\n"},
		"trap '' HUP; kill -HUP 0": {0, ""},
	} {
		var out strings.Builder
		code, err := proc.Run(t.Context(), proc.Cmd{
			Argv: shell(script), Dir: "/", Env: []string{"GIVEN=yes", "PATH=" + os.Getenv("PATH")},
			Stdin: strings.NewReader("a\n"), Stdout: &out, Stderr: &out,
		})
		if err != nil || code != want.code || out.String() != want.output {
			t.Errorf("%s: got %d, %q, %v; want %+v", script, code, out.String(), err, want)
		}
	}
}

func TestStartNamesWhatIsWrong(t *testing.T) {
	for want, c := range map[string]proc.Cmd{
		"empty command":   {},
		"no-such-program": {Argv: []string{"no-such-program"}, Stdout: io.Discard},
		"no-such-folder":  {Argv: shell("true"), Dir: "no-such-folder"},
	} {
		if code, err := proc.Run(t.Context(), c); code != -1 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Run() = %d, %v; want an error with %q", code, err, want)
		}
	}
}

func TestTailKeepsTheLongestWholeSuffix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(0, 20).Draw(t, "limit")
		tail, all := proc.NewTail(limit), ""
		for _, chunk := range rapid.SliceOf(rapid.String()).Draw(t, "chunks") {
			_, _ = io.WriteString(tail, chunk)
			all += chunk
		}
		want := []rune(all)
		for len(string(want)) > limit {
			want = want[1:]
		}
		if tail.String() != string(want) || tail.Total() != int64(len(all)) {
			t.Fatalf("got %q of %d, want %q of %d", tail.String(), tail.Total(), string(want), len(all))
		}
	})
}
