package behave

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assay/internal/agent"
)

// The statuses of a test. Errored means that there is no verdict.
const (
	Passed  = "passed"
	Failed  = "failed"
	Errored = "error"
)

// The limits for a user who names none.
const (
	DefaultTimeout    = 10 * time.Minute
	DefaultMaxCostUSD = 5
)

// Options say which tests to run, and who runs them.
type Options struct {
	Agent agent.Agent
	// Dir is where the agent works, and where relative Files start from.
	Dir   string
	Files []string
	// Timeout bounds one test. Zero is no limit.
	Timeout time.Duration
	// MaxCostUSD stops further tests once the agent has reported as much. Zero is no limit.
	MaxCostUSD float64
	// Finished, if set, is told of each result as it comes.
	Finished func(Result)
}

// Result is the outcome of one test.
type Result struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// Report is the outcome of a run.
type Report struct {
	Tests   []Result `json:"tests"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Errors  int      `json:"errors"`
	CostUSD float64  `json:"cost_usd"`
}

// Run carries out every test of the files. It reads them all first, so that a
// bad one costs no call.
func Run(ctx context.Context, o Options) (*Report, error) {
	documents := make([]Document, len(o.Files))
	for i, file := range o.Files {
		var err error
		if documents[i], err = load(o.Dir, file); err != nil {
			return nil, err
		}
	}
	if err := o.Agent.Check(ctx, o.Dir); err != nil {
		return nil, err
	}
	report := &Report{}
	for i, doc := range documents {
		for _, test := range doc.Tests {
			result := Result{File: filepath.ToSlash(o.Files[i]), Line: test.Line, ID: test.ID, Title: test.Title}
			if err := o.carryOut(ctx, report, &result, prompt(result.File, doc, test)); err != nil {
				return nil, err
			}
			report.add(result)
			if o.Finished != nil {
				o.Finished(result)
			}
		}
	}
	return report, nil
}

func (o Options) carryOut(ctx context.Context, report *Report, result *Result, prompt string) error {
	call := agent.Call{Dir: o.Dir, Prompt: prompt, Timeout: o.Timeout, Env: []string{"ASSAY_TEST_FILE=" + result.File, "ASSAY_TEST_ID=" + result.ID}}
	if o.MaxCostUSD > 0 {
		if call.BudgetUSD = o.MaxCostUSD - report.CostUSD; call.BudgetUSD <= 0 {
			result.Status, result.Reason = Errored, fmt.Sprintf("not run: the limit of $%.2f is spent; raise --max-cost", o.MaxCostUSD)
			return nil
		}
	}
	reply, err := o.Agent.Run(ctx, call)
	report.CostUSD += reply.CostUSD
	result.Status, result.Reason = verdict(reply, prompt)
	return err
}

func (r *Report) add(result Result) {
	r.Tests = append(r.Tests, result)
	*map[string]*int{Passed: &r.Passed, Failed: &r.Failed, Errored: &r.Errors}[result.Status]++
}

func load(dir, file string) (Document, error) {
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Document{}, fmt.Errorf("%s does not exist; `assay gen --kind behavioral` writes behavioural tests", file)
	} else if err == nil && info.IsDir() {
		return Document{}, fmt.Errorf("%s is a folder; name the *-behavioral.md files in it", file)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Document{}, err
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return Document{}, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", file)
	}
	doc := Parse(string(data))
	if len(doc.Tests) == 0 {
		return doc, fmt.Errorf(`%s has no test; each needs a heading such as "## Test 1: title" or "## HB-001: title"`, file)
	}
	for _, test := range doc.Tests {
		if test.Body == "" {
			return doc, fmt.Errorf("%s:%d: %s is empty; say what to do and what to expect", file, test.Line, test.ID)
		}
	}
	return doc, nil
}

func prompt(file string, doc Document, test Test) string {
	return fmt.Sprintf(`Carry out one behavioural test from %s in this project, and judge it.
Do what it says, and compare what really happens with every expectation. Do not change the project's source or tests.
You start afresh: if the test relies on an earlier one, read that in the file and set up what it needs.

<context>
%s
</context>

<test>
%s: %s

%s
</test>

End your reply with one JSON object that has two strings. "verdict" is "pass" if you saw every expectation met, "fail" if one was not,
or "blocked" if you could not carry the test out. "reason" says what you saw, in a sentence or two.
`, file, doc.Context, test.ID, test.Title, test.Body)
}

// verdict reads a reply. Only a clean exit with a stated pass is a pass.
func verdict(reply agent.Reply, prompt string) (status, reason string) {
	if reply.Failure != "" {
		return Errored, "the agent failed: " + reply.Failure
	}
	// A verdict that the test's own text holds proves nothing when it is echoed.
	text := strings.ReplaceAll(reply.Text, strings.TrimSpace(prompt), "")
	for _, object := range slices.Backward(agent.Objects(text)) {
		var answer struct {
			Verdict, Reason, Result string
			IsError                 bool `json:"is_error"`
		}
		if json.Unmarshal(object, &answer) != nil {
			continue
		}
		switch word := strings.ToLower(strings.TrimSpace(answer.Verdict)); {
		case answer.IsError:
			return Errored, "the agent reported an error: " + answer.Result
		case word == "pass" || word == Passed:
			return Passed, answer.Reason
		case word == "fail" || word == Failed:
			return Failed, answer.Reason
		case word != "":
			return Errored, strings.TrimSuffix(fmt.Sprintf("the agent's verdict was %q: %s", answer.Verdict, answer.Reason), ": ")
		case answer.Result != "":
			// A command may pass on an agent's own JSON, with the reply inside.
			return verdict(agent.Reply{Text: answer.Result}, prompt)
		}
	}
	if status, ok := tally(text); ok {
		return status, lastWords(text)
	}
	return Errored, strings.TrimSuffix("the agent gave no verdict: "+lastWords(text), ": ")
}

var (
	testsPassed = regexp.MustCompile(`(?im)^\W*Tests Passed\W+(\d+)\W*$`)
	testsFailed = regexp.MustCompile(`(?im)^\W*Tests Failed\W+(\d+)\W*$`)
)

// tally reads the "Tests Passed: N" and "Tests Failed: N" that agents written
// for Thoughtbox's runner end with.
func tally(text string) (status string, ok bool) {
	passed, failed := testsPassed.FindAllStringSubmatch(text, -1), testsFailed.FindAllStringSubmatch(text, -1)
	switch {
	case passed == nil || failed == nil:
		return "", false
	case strings.Trim(failed[len(failed)-1][1], "0") != "":
		return Failed, true
	}
	return Passed, strings.Trim(passed[len(passed)-1][1], "0") != ""
}

func lastWords(text string) string {
	words := strings.Fields(text)
	return strings.Join(words[max(len(words)-30, 0):], " ")
}
