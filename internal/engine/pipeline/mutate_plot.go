package pipeline

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assay/internal/code/outline"
	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/engine/trace"
	"assay/internal/proc"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

var (
	errTooSlow   = errors.New("its tests did not finish in time under confinement")
	errUnwritten = errors.New("only a run with the fault in the source could tell, and it does not compile there")
	typeError    = regexp.MustCompile(`\bTS\d{4,5}\b`)
)

// A run hangs once it has taken hangFactor times as long as with no fault, and hangSpare more.
const (
	hangFactor = 3
	hangSpare  = 3 * time.Second
)

// plot runs the project's tests, as its own runner does, on a source with one fault written in.
type plot struct {
	*session.Plot
	path, text string
	limit      time.Duration
	// controls are the runs with no fault, by their test files.
	controls map[string]control
}

type control struct {
	report *runner.Report
	took   time.Duration
	// trouble says why it was not green.
	trouble error
}

func newPlot(file *File, text string, limit time.Duration) (*plot, error) {
	copied, err := file.NewPlot()
	return &plot{copied, file.Source.Path, text, limit, map[string]control{}}, err
}

// control runs some test files, or with none the whole suite, on the source as it is.
func (p *plot) control(ctx context.Context, files []string) control {
	key := strings.Join(files, "\x00")
	if known, ok := p.controls[key]; ok {
		return known
	}
	started := time.Now()
	report, err := p.Run(ctx, []byte(p.text), files, p.limit, false)
	c := control{report, time.Since(started), err}
	const remedy = "; mutants run only confined, with no network and with made-up secrets"
	switch failures := report.Failures(); {
	case errors.Is(err, proc.ErrTime):
		c.trouble = errTooSlow
	case err != nil:
	case len(report.LoadErrors) > 0:
		c.trouble = fmt.Errorf("its tests do not load, with no mutant: %s%s", firstWords(report.LoadErrors[0].Message), remedy)
	case len(failures) > 0:
		c.trouble = fmt.Errorf("%s fails with no mutant: %s%s", failures[0].Name, firstWords(failures[0].Message), remedy)
	}
	p.controls[key] = c
	return c
}

// firstWords is the start of a runner's message, on one line.
func firstWords(message string) string {
	const most = 200
	runes := []rune(strings.Join(strings.Fields(message), " "))
	return string(runes[:min(len(runes), most)])
}

// kills reports whether a test that passes on the source fails, or hangs, with other text in a span.
// The error says why that cannot be told.
func (p *plot) kills(ctx context.Context, span plan.Span, becomes string, files []string) (bool, error) {
	start, end, ok := span.In(p.text)
	if !ok || !utf8.ValidString(p.text) {
		return false, errUnwritten
	}
	planted := []byte(p.text[:start] + becomes + p.text[end:])
	if parsed, err := outline.Parse(ctx, p.path, planted, outline.Options{}); err != nil || parsed.Broken {
		return false, errUnwritten
	}
	c := p.control(ctx, files)
	if c.report.Count(runner.Passed) == 0 || errors.Is(c.trouble, errTooSlow) {
		return false, c.trouble
	}
	report, err := p.Run(ctx, planted, files, hangSpare+hangFactor*c.took, c.trouble == nil)
	trace.Printf("planted %q at line %d: %d failed, %d errors, %v", becomes, span.Line, report.Count(runner.Failed), len(report.LoadErrors), err)
	if err != nil {
		if errors.Is(err, proc.ErrTime) {
			return true, nil
		}
		return false, err
	}
	passed := map[[2]string]bool{}
	for _, test := range c.report.Tests {
		passed[[2]string{test.File, test.Name}] = test.Status == runner.Passed
	}
	switch {
	case slices.ContainsFunc(report.Tests, func(test runner.Test) bool {
		return test.Status == runner.Failed && passed[[2]string{test.File, test.Name}]
	}):
		return true, nil
	case len(report.LoadErrors) <= len(c.report.LoadErrors):
		return false, c.trouble
	case slices.ContainsFunc(report.LoadErrors, p.isCompilers):
		return false, errUnwritten
	}
	return true, nil
}

// isCompilers reports whether a compiler refused the fault, so that no test met it.
func (p *plot) isCompilers(problem runner.LoadError) bool {
	isGo := project.LanguageOf(p.path) == project.Go
	return isGo && problem.File == p.path && !strings.Contains(problem.Message, "panic") || typeError.MatchString(problem.Message)
}
