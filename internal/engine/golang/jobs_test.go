package golang_test

import (
	"regexp"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestAFunctionIsTestedByWhatItChanges(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "jobs"))
	result := generate(t, dir, "jobs.go", generator.Unit)
	tests := func(name string) string { return testOf(t, result, name) }
	mustPass(t, dir)

	t.Run("a builder is read through its fields, unless a method shows them", func(t *testing.T) {
		mustContain(t, tests("Query_WithOwner"), "query.where", `"owner = ?"`, "query.args", "NewQuery(")
		mustContain(t, tests("Query_WithLimit"), "query.Limit()")
		mustLack(t, tests("Query_WithOwner")+tests("Query_WithLimit"), "== nil", "query.limit")
	})
	t.Run("nothing deprecated makes or reads an object", func(t *testing.T) {
		mustLack(t, tests("Query_WithOwner")+tests("Query_WithLimit"), "New()", "Cap()")
	})
	t.Run("a large struct holds what is read, and is checked where it changes", func(t *testing.T) {
		mustContain(t, tests("Feed_Anchor"), "Feed{Link: ")
		mustContain(t, tests("Feed_Fail"), "feed.Failures")
		mustLack(t, tests("Feed_Fail"), "Anchor")
	})
	t.Run("a handler is read through the recorder that it got", func(t *testing.T) {
		mustContain(t, tests("Gone"), "Gone(rec, ", "http.StatusGone")
		mustLack(t, tests("Gone"), "http.StatusOK", "Gone(httptest.NewRecorder()")
		mustContain(t, tests("Download"), `Get("Content-Type")`, `"text/csv"`, `Get("Content-Disposition")`, "rec.Body.String()")
		mustLack(t, tests("Hello"), "Content-Type")
		mustContain(t, tests("AllowOrigin"), "(next).ServeHTTP(rec, req)", `Get("Access-Control-Allow-Origin")`)
	})
	t.Run("an option is seen in its object", func(t *testing.T) {
		mustContain(t, tests("WithRetries"), "NewWorker(", "worker.retries")
		mustContain(t, tests("WithTags"), ")(&s)", "s.tags")
	})
	t.Run("what is started is stopped", func(t *testing.T) {
		mustContain(t, tests("Worker_Start"), "worker.running", "t.Cleanup(worker.Stop)")
		mustLack(t, tests("Worker_Start"), "Name()")
		for _, subtest := range strings.Split(result.Tests[0].Content, "t.Run(") {
			if strings.Contains(subtest, "worker.Start()") && !strings.Contains(subtest, "worker.Stop") {
				t.Errorf("this leaves a goroutine behind:\n%s", subtest)
			}
		}
	})
	t.Run("constants go by name, but for the one number that reaches a default", func(t *testing.T) {
		if bare := regexp.MustCompile(`(p: |Show\()-?[1-9]|(level: |Label\()(-|[013-9]|2\d)`).FindString(tests("Show") + tests("Label")); bare != "" {
			t.Errorf("%q is in:\n%s%s", bare, tests("Show"), tests("Label"))
		}
		mustContain(t, tests("Show"), "Exec")
		mustContain(t, tests("Label"), `"unknown"`, "Low", "High")
	})
	t.Run("a function that the project's table covers gets nothing", func(t *testing.T) {
		mustLack(t, result.Tests[0].Content, "Clamp(")
	})
	t.Run("nil goes only to what checks for it", func(t *testing.T) {
		mustContain(t, tests("Succeeded"), "nil")
		mustLack(t, tests("Describe"), "nil")
	})
	t.Run("the one finding reproduces as it is printed", func(t *testing.T) {
		if len(result.Findings) != 1 || result.Findings[0].Symbol != "Fetch" {
			t.Fatalf("want a finding for Fetch alone, got:\n%s", findings(result))
		}
		testkit.Write(t, dir, map[string]string{
			"finding_test.go": "package sample\n\nimport (\n\"net/http\"\n\"testing\"\n)\n\nfunc TestFinding(t *testing.T) { " + result.Findings[0].Call + " }\n",
		})
		// Without its mock the call would go out to the network, so it is run only with it.
		if !strings.HasPrefix(result.Findings[0].Call, "http.DefaultTransport = fakeTransport(") {
			t.Fatalf("the call has no mock: %s", result.Findings[0].Call)
		}
		output, _ := goCommand(dir, "test", "-run", "TestFinding")
		mustContain(t, output, "nil pointer dereference")
	})
}

func TestAGivenCallMayPassWhatTheSearchWouldNot(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"sample.go": `package sample

type Level int

const (
	Low Level = iota
	High
)

func Describe(level Level, err error) string { return "failed: " + err.Error() }
`})
	request := generator.Request{Dir: dir, Targets: []generator.Target{{Path: "sample.go"}}, Kinds: []string{generator.Regression}, Call: "Describe(9, nil)", Expect: `"fine"`}
	result, err := generator.Generate(t.Context(), request)
	if err != nil || len(result.Tests) != 1 {
		t.Fatalf("got %+v and %v, want one file", result, err)
	}
	mustContain(t, result.Tests[0].Content, "Describe(9, nil)")
}
