package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/fakeeditor"
	"assay/internal/workspace/project"
)

const (
	keystrokes = 300
	idleTime   = 3 * time.Second
)

type figures struct {
	indexCPU, indexWall, firstMark   time.Duration
	keystroke, keystrokeCPU, idleCPU time.Duration
	peakMB                           int
}

// probes are a function that no test names, to add to a file.
var probes = map[project.Language]string{
	project.Go: "\nfunc Unreached() {}\n", project.Python: "\ndef Unreached(): pass\n", project.JavaScript: "\nexport function Unreached() {}\n",
}

// subject picks the file to type in: the largest of the first project in which
// the probe earns a mark. The line returned starts a statement of one of its functions.
func subject(ctx context.Context, dir string) (path string, text []byte, line int, err error) {
	sources, err := project.SourceFiles(filepath.Join(dir, "p000"))
	probed := map[string][]byte{}
	for _, source := range sources {
		saved, _ := os.ReadFile(source)
		probed[source] = append(saved, probes[project.LanguageOf(source)]...)
	}
	x, loadErr := index.Load(ctx, filepath.Join(dir, "p000"), probed)
	if err = errors.Join(err, loadErr); err != nil {
		return "", nil, 0, err
	}
	for _, source := range sources {
		candidate := probed[source]
		file, err := outline.Parse(ctx, source, candidate, outline.Options{Bodies: true})
		if err != nil || len(candidate) <= len(text) || x.Reached(source, "Unreached") {
			continue
		}
		for _, d := range file.API() {
			if len(d.Body) > 0 && d.Body[0].Line > d.Name.Line {
				path, text, line = source, candidate, d.Body[0].Line
			}
		}
	}
	if path == "" {
		err = errors.New("the first project has no public function to type in")
	}
	return path, text, line, err
}

func drive(ctx context.Context, assay, dir string) (f figures, err error) {
	path, text, line, err := subject(ctx, dir)
	if err != nil {
		return f, err
	}
	fmt.Fprintf(os.Stderr, "typing in %s, of %d lines\n", filepath.Base(path), bytes.Count(text, []byte("\n")))
	server := exec.CommandContext(ctx, assay, "serve")
	server.Stderr = os.Stderr
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, in.Close(), server.Wait()) }()

	e, uri, pid, start := fakeeditor.New(out, in), fakeeditor.URI(path), server.Process.Pid, time.Now()
	published := func(containing string) error {
		_, err := e.Await(ctx, func(m fakeeditor.Message) bool {
			return m.Method == "textDocument/publishDiagnostics" && bytes.Contains(m.Params, []byte(containing))
		})
		return err
	}
	if err := e.Call(ctx, "initialize", fakeeditor.Object{
		"rootUri": fakeeditor.URI(dir), "initializationOptions": fakeeditor.Object{"debounceMilliseconds": 0},
	}, nil); err != nil {
		return f, err
	}
	e.Notify("initialized", fakeeditor.Object{})
	e.Open(uri, string(text))
	if err := published("Unreached"); err != nil {
		return f, err
	}
	f.firstMark = time.Since(start)
	// This request waits for the whole index.
	if err := e.Call(ctx, "assay/coverage", fakeeditor.Object{"uri": uri}, nil); err != nil {
		return f, err
	}
	f.indexWall, f.indexCPU = time.Since(start), cpuTime(pid)

	// Each line passes through half-typed states, as real typing does.
	indent := bytes.Split(text, []byte("\n"))[line-1]
	indent = indent[:len(indent)-len(bytes.TrimLeft(indent, " \t"))]
	statement := string(indent) + "total.add(price(item), 1)"
	var waits []time.Duration
	for i := range keystrokes {
		column := i % len(statement)
		at, typed := fakeeditor.Position{Line: line - 1, Character: column}, statement[column:column+1]
		if column == 0 {
			typed += "\n"
		}
		start := time.Now()
		version := e.Edit(uri, fakeeditor.TextEdit{Range: fakeeditor.Range{Start: at, End: at}, NewText: typed})
		if err := published(fmt.Sprintf(`"version":%d,`, version)); err != nil {
			return f, err
		}
		waits = append(waits, time.Since(start))
	}
	slices.Sort(waits)
	f.keystroke, f.keystrokeCPU = waits[keystrokes*95/100], (cpuTime(pid)-f.indexCPU)/keystrokes

	time.Sleep(time.Second)
	before := cpuTime(pid)
	time.Sleep(idleTime)
	f.idleCPU, f.peakMB = cpuTime(pid)-before, peakMB(pid)
	return f, nil
}

// cpuTime is a process's user and system time, to a hundredth of a second.
func cpuTime(pid int) time.Duration {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return time.Duration(user+system) * 10 * time.Millisecond
}

func peakMB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes, _ := strconv.Atoi(strings.Fields(rest)[0])
	return kilobytes * 1024 / 1e6
}
