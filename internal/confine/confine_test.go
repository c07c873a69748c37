//go:build unix

package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/testkit"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scratch is used for t.TempDir, whose names are too long for Unix sockets.
func scratch(t testing.TB) string {
	t.Helper()
	dir, remove, err := mirror.Scratch("test")
	must(t, err)
	t.Cleanup(remove)
	return dir
}

func archive(t *testing.T, name string) map[string]string {
	t.Helper()
	return testkit.Txtar(t, testkit.Read(t, "testdata", name+".txtar"))
}

func succeed(t testing.TB, start proc.Starter, c proc.Cmd) string {
	t.Helper()
	var out strings.Builder
	c.Stdout, c.Stderr = &out, &out
	if code, err := start.Run(t.Context(), c); code != 0 {
		t.Fatalf("%s: exit %d, %v\n%s", c.Argv[0], code, err, out.String())
	}
	return out.String()
}

func TestEnvironmentIsScrubbed(t *testing.T) {
	for _, name := range []string{"GITHUB_TOKEN", "MISE_GITHUB_TOKEN", "SSH_AUTH_SOCK", "GOCACHE", "NODE_OPTIONS"} {
		t.Setenv(name, "private")
	}
	t.Setenv("LANG", "C")
	t.Setenv("NODE_PATH", "inherited")
	for _, unconfined := range []bool{false, true} {
		p := Policy{Home: scratch(t), Unconfined: unconfined}
		env := "\n" + succeed(t, p.Start, proc.Cmd{Argv: []string{"env"}, Env: []string{"NODE_PATH=given"}})
		if strings.Contains(env, "=private") || strings.Contains(env, "=inherited") {
			t.Errorf("a variable leaked:%s", env)
		}
		for _, want := range []string{"HOME=" + p.Home, "TMPDIR=" + p.Home, "LANG=C", "NODE_PATH=given", "PATH=" + os.Getenv("PATH")} {
			if !strings.Contains(env, "\n"+want+"\n") {
				t.Errorf("the environment lacks %s", want)
			}
		}
	}
}

func TestOnlyTheGivenDescriptorsArePassed(t *testing.T) {
	extra, err := os.Create(filepath.Join(t.TempDir(), "extra"))
	must(t, err)
	defer func() { _ = extra.Close() }()
	script := `echo sent >&3; for fd in 4 5 6 7 8 9; do if [ -e /dev/fd/$fd ]; then echo $fd; fi; done`
	open := succeed(t, Policy{Home: scratch(t)}.Start, proc.Cmd{Argv: []string{"sh", "-c", script}, ExtraFiles: []*os.File{extra}})
	if got := testkit.Read(t, "", extra.Name()); got != "sent\n" || open != "" {
		t.Errorf("descriptor 3 got %q, and these were open too: %q", got, open)
	}
}

func TestMemoryLimitCountsUseAndNotReservations(t *testing.T) {
	const hog = `const kept = []; for (let i = 0; i < 60; i++) kept.push(Buffer.alloc(1e7, 1)); setTimeout(() => kept, 60000)`
	for _, runtime := range []string{"node", testkit.Tool(t, "bun")} {
		p := Policy{Home: scratch(t), MemoryBytes: 200 << 20, Unconfined: runtime != "node"}
		succeed(t, p.Start, proc.Cmd{Argv: []string{runtime, "-e", "setTimeout(() => {}, 200)"}})
		// The shell makes the hog a child, which must count too.
		_, err := proc.Starter(p.Start).Run(t.Context(), proc.Cmd{Argv: []string{"sh", "-c", `"$0" -e "$1"; true`, runtime, hog}})
		if !errors.Is(err, ErrMemory) || !strings.Contains(err.Error(), "200 MiB") {
			t.Errorf("%s: got %v, want ErrMemory", runtime, err)
		}
	}
}

func TestRunawayForkingIsEnded(t *testing.T) {
	script := fmt.Sprintf("for i in $(seq %d); do sleep 60 & done; wait", maxProcesses+10)
	_, err := proc.Starter(Policy{Home: scratch(t)}.Start).Run(t.Context(), proc.Cmd{Argv: []string{"sh", "-c", script}})
	if !errors.Is(err, ErrProcesses) {
		t.Errorf("got %v, want ErrProcesses", err)
	}
}

func TestFileSizeIsBounded(t *testing.T) {
	p := Policy{Home: scratch(t)}
	for size, fits := range map[int]bool{maxFileBytes: true, maxFileBytes + 1: false} {
		// Seeking makes a sparse file, which takes no space.
		c := proc.Cmd{Argv: []string{"dd", "if=/dev/zero", "of=big", "bs=1", "count=1", fmt.Sprint("seek=", size-1)}, Dir: p.Home}
		if code, err := proc.Starter(p.Start).Run(t.Context(), c); err != nil || (code == 0) != fits {
			t.Errorf("a file of %d bytes: exit %d, %v", size, code, err)
		}
	}
}

func TestScratchSpaceIsBounded(t *testing.T) {
	// Reserving space is quicker than filling it. Each script waits to be stopped.
	const reserve = "os.posix_fallocate(f.fileno(), 0, 200 << 20)"
	for name, c := range map[string]struct{ script, want string }{
		"large files":    {"for i in range(3): f = open(str(i), 'w'); " + reserve, "more than 512 MiB"},
		"nameless files": {"for f in (held := [tempfile.TemporaryFile() for _ in range(3)]): " + reserve, "more than 512 MiB"},
		"empty files":    {fmt.Sprintf("for i in range(%d): open(str(i), 'w')", maxScratchEntries+1), "more than 20000 files"},
	} {
		t.Run(name, func(t *testing.T) {
			p := Policy{Home: scratch(t)}
			argv := []string{testkit.Tool(t, "python"), "-c", "import os, tempfile, time\n" + c.script + "\ntime.sleep(120)"}
			_, err := proc.Starter(p.Start).Run(t.Context(), proc.Cmd{Argv: argv, Dir: p.Home})
			if !errors.Is(err, ErrScratch) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want ErrScratch for %s", err, c.want)
			}
			// What was there before a program started is not held against it.
			succeed(t, p.Start, proc.Cmd{Argv: []string{"sleep", "0.2"}})
		})
	}
}

func TestWritablePathsMayBeFilesLinksOrNested(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"one file": "", "neighbour": "", "real/inner/a": ""})
	must(t, os.Symlink("real", filepath.Join(dir, "link")))
	p := Policy{Home: filepath.Join(dir, "real", "home"), Writable: []string{dir + "/one file", dir + "/link", dir + "/real/inner"}}
	script := `echo x > "one file" && ln link/inner/a "$HOME/b" && ! (echo x > neighbour) && ! mkdir real-2`
	succeed(t, p.Start, proc.Cmd{Argv: []string{"sh", "-c", script}, Dir: dir})
}

func TestStartNamesWhatIsWrong(t *testing.T) {
	home := scratch(t)
	for _, c := range []struct {
		want   string
		policy Policy
		cmd    proc.Cmd
	}{
		{"empty command", Policy{Home: home}, proc.Cmd{}},
		{"no scratch folder", Policy{}, proc.Cmd{Argv: []string{"true"}}},
		{"empty writable path", Policy{Home: home, Writable: []string{""}}, proc.Cmd{Argv: []string{"true"}}},
		{"gone: no such file", Policy{Home: home, Writable: []string{home + "/gone"}}, proc.Cmd{Argv: []string{"true"}}},
		{"gone: no such file", Policy{Home: home}, proc.Cmd{Argv: []string{"true"}, Dir: home + "/gone"}},
		{"cannot start no-such-program", Policy{Home: home}, proc.Cmd{Argv: []string{"no-such-program"}}},
		{"cannot start ./gone: no such file", Policy{Home: home}, proc.Cmd{Argv: []string{"./gone"}}},
	} {
		if _, err := c.policy.Start(t.Context(), c.cmd); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Start() = %v, want an error with %q", err, c.want)
		}
	}
}
