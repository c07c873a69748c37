package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

var (
	callee = regexp.MustCompile(`^(?:(?:await|defer|void) )?([\w$#.?]+)\(`)
	// logger matches the callees that write to a log or a gauge, beside those that the oracle knows.
	logger = regexp.MustCompile(`^(?:(?:log|slog|klog|logrus|warnings|metrics|statsd)\.[A-Z]\w*|warnings\.warn|(?:metrics|statsd)\.\w+|debug)$`)
)

// onlyLogs reports whether a mutant changes nothing but what is logged, or when. No test should pin that.
func (t *trial) onlyLogs(m plan.Mutant) bool {
	start, end, ok := m.Span.In(t.text)
	d := t.outline.At(m.Line)
	if !ok || d == nil {
		return false
	}
	if m.Change == plan.Emptied && d.Name.Line == m.Line {
		return t.allLog(d.Body)
	}
	return t.liesInLog(d.Body, start, end)
}

func (t *trial) liesInLog(statements []outline.Statement, start, end int) bool {
	for _, s := range statements {
		if s.Start <= start && end <= s.End {
			return t.logs(s) || slices.ContainsFunc(s.Blocks, func(b outline.Block) bool { return t.liesInLog(b.Statements, start, end) })
		}
	}
	// The span may be a whole block.
	return len(statements) > 0 && start <= statements[0].Start && statements[len(statements)-1].End <= end && t.allLog(statements)
}

func (t *trial) allLog(statements []outline.Statement) bool {
	return len(statements) > 0 && !slices.ContainsFunc(statements, func(s outline.Statement) bool { return !t.logs(s) })
}

func (t *trial) logs(s outline.Statement) bool {
	text := t.text[s.Start:s.End]
	if found := callee.FindStringSubmatch(text); found != nil && found[1] != "if" {
		name := strings.ReplaceAll(found[1], "?", "")
		return oracle.IsChatter(name) || oracle.IsComplaint(name) || logger.MatchString(name)
	}
	// A condition with a call in it may be there for what that does.
	condition, _, _ := strings.Cut(text, "\n")
	isPlainIf := strings.HasPrefix(text, "if") && !callInside.MatchString(condition[min(len(condition), len("if(")):])
	return isPlainIf && len(s.Blocks) > 0 && !slices.ContainsFunc(s.Blocks, func(b outline.Block) bool { return !t.allLog(b.Statements) })
}

var callInside = regexp.MustCompile(`\w\(`)

var idle = regexp.MustCompile(`^(pass|\.\.\.|return( (None|null|undefined|nil|false|0|""))?(, nil)?|super\(\);?);?$`)

// returnsNothing reports whether a function does no more than an emptied one would, as a stand-in for an interface may.
func (t *trial) returnsNothing(emptied int) bool {
	d := t.outline.At(t.mutant(emptied).Line)
	return d != nil && !slices.ContainsFunc(d.Body, func(s outline.Statement) bool { return !t.logs(s) && !idle.MatchString(t.text[s.Start:s.End]) })
}
