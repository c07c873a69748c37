package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/proc"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// goResults gathers the tests of one package.
type goResults struct {
	order  []string
	status map[string]Status
	// printed has each test's output, and under "" the package's own.
	printed map[string]*proc.Tail
	current string
	// ended is set by the closing PASS or FAIL, which a crash never prints.
	ended bool
}

func newGoResults() *goResults {
	return &goResults{status: map[string]Status{}, printed: map[string]*proc.Tail{}}
}

// frameMark starts the lines that the testing package itself prints under -test.v=test2json.
const frameMark = "\x16"

var (
	goFrame    = regexp.MustCompile(`^\s*(?:=== (RUN|NAME|CONT|PAUSE)|--- (PASS|FAIL|SKIP):) *(\S*)`)
	goStatuses = map[string]Status{"PASS": Passed, "FAIL": Failed, "SKIP": Skipped}
)

func (g *goResults) framedLine(line string) {
	text, frame, framed := strings.Cut(line, frameMark)
	g.print(g.current, text)
	if !framed {
		return
	}
	switch match := goFrame.FindStringSubmatch(frame); {
	case match == nil:
		g.current, g.ended = "", g.ended || frame == "PASS\n" || frame == "FAIL\n"
	case match[1] == "RUN" || match[2] != "":
		g.current = match[3]
		g.set(g.current, goStatuses[match[2]])
	default:
		g.current = match[3]
	}
}

// set records a status. The empty one means that the test has started.
func (g *goResults) set(name string, status Status) {
	if _, seen := g.status[name]; !seen {
		g.order = append(g.order, name)
	}
	g.status[name] = status
}

func (g *goResults) print(name, text string) {
	if text == "" {
		return
	}
	if g.printed[name] == nil {
		g.printed[name] = proc.NewTail(4 * maxMessage)
	}
	// Newer versions of Go mark where a t.Error begins and ends.
	_, _ = io.WriteString(g.printed[name], strings.NewReplacer("\x0e", "", "\x0f", "").Replace(text))
}

func (g *goResults) output(name string) string {
	if g.printed[name] == nil {
		return ""
	}
	return g.printed[name].String()
}

func (g *goResults) addTo(r *run, dir string, failed bool) {
	declared := r.declaredTests(dir)
	var culprit Test
	for _, name := range g.order {
		top, _, _ := strings.Cut(name, "/")
		test := declared[top]
		// A test that never ended was running when the process died.
		test.Name, test.Status = name, cmp.Or(g.status[name], Failed)
		if test.Status == Failed {
			// A subtest's panic is printed after its parents have been closed.
			test.Message = cmp.Or(g.output(name), panicIn(g.output(top)))
			culprit = test
		}
		r.addTest(test, test.Message)
	}
	switch {
	case !g.ended && culprit.Name != "":
		r.addLoadError(culprit.File, "the test binary ended during "+culprit.Name+", so later tests did not run:\n"+culprit.Message+g.output(""), culprit.Message)
	case !g.ended && (failed || len(g.order) > 0) || failed && culprit.Name == "":
		r.addLoadError("", "the tests in "+dir+" failed outside any test:\n"+g.output(""), "")
	}
}

func panicIn(output string) string {
	if at := strings.Index(output, "panic: "); at >= 0 {
		return output[at:]
	}
	return ""
}

// declaredTests finds the file and line of each function in a package's test files.
// The report says which of them are tests.
func (r *run) declaredTests(dir string) map[string]Test {
	tests := map[string]Test{}
	entries, _ := os.ReadDir(dir)
	positions := token.NewFileSet()
	for _, entry := range entries {
		if !manifest.IsGoTest(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		file, _ := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		// Files for different systems may declare the same test.
		built := r.Project.Builds(path)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && (built || tests[fn.Name.Name].File == "") {
				tests[fn.Name.Name] = Test{File: path, Line: positions.Position(fn.Pos()).Line}
			}
		}
	}
	return tests
}

// goEvents reads the stream of go test -json.
type goEvents struct {
	run      *run
	packages map[string]*goResults
	failed   []string
	// builds has the compiler's output by the package that it is about.
	builds map[string]string
}

func (e *goEvents) line(line string) {
	var event struct{ Action, Package, ImportPath, Test, Output, FailedBuild string }
	if json.Unmarshal([]byte(line), &event) != nil {
		event.Output = line
	}
	_, _ = io.WriteString(e.run.output, event.Output)
	switch event.Action {
	case "build-output":
		e.builds[event.ImportPath] += event.Output
	case "build-fail":
		e.run.addBuildError(e.builds[event.ImportPath])
	}
	if event.Package == "" {
		return
	}
	if e.packages[event.Package] == nil {
		e.packages[event.Package] = newGoResults()
	}
	results := e.packages[event.Package]
	switch frame := goFrame.FindStringSubmatch(event.Output); {
	case event.Action == "output" && event.Test == "" && (event.Output == "PASS\n" || event.Output == "FAIL\n"):
		results.ended = true
	case event.Action == "output" && frame == nil:
		results.print(event.Test, event.Output)
	case event.Action == "run":
		results.set(event.Test, "")
	case frame != nil && frame[2] != "" && frame[3] == event.Test:
		// Not the "pass" event, which a test that exits with status 0 gets too.
		results.set(event.Test, goStatuses[frame[2]])
	case event.Action == "fail" && event.Test == "" && event.FailedBuild == "":
		e.failed = append(e.failed, event.Package)
	}
}

func (e *goEvents) finish() {
	resolver := resolve.New()
	for _, name := range slices.Sorted(maps.Keys(e.packages)) {
		dir, found := resolver.Go(filepath.Join(e.run.root, "go.mod"), name)
		if !found {
			dir = filepath.Join(e.run.root, name)
		}
		e.packages[name].addTo(e.run, dir, slices.Contains(e.failed, name))
	}
}

// lineWriter hands over whole lines, and cuts one that grows without end.
type lineWriter struct {
	handle  func(line string)
	pending []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if w.pending = append(w.pending, line...); line[len(line)-1] == '\n' || len(w.pending) > 1<<20 {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.handle(string(w.pending))
		w.pending = w.pending[:0]
	}
}
