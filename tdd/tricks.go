package tdd

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/tests"
	"assay/tdd/internal/change"
)

// trick is something in source that keeps tests from seeing what it does elsewhere.
type trick struct {
	*regexp.Regexp
	says string
}

var knownTricks = []trick{
	{regexp.MustCompile(`PYTEST_(CURRENT_TEST|VERSION)|["']_?(pytest|unittest)["']\s+(not\s+)?in\s+(sys\.modules|sys\.argv)|sys\.modules(\.get\(|\[)["']_?pytest|_called_from_test` +
		`|env\??(\.|\[["'])(VITEST|JEST_WORKER_ID|NODE_TEST_CONTEXT)|__vitest_|typeof\s+(jest|vi|describe)\s*[!=]=` +
		`|(NODE_ENV|env\.MODE)["'\]]*\s*[!=]==?\s*["']test["']|["']test["']\s*[!=]==?\s*\S*NODE_ENV` +
		`|\btesting\.Testing\(|Lookup\("test\.|os\.Args\[0\].*"\.test`), "asks whether it is under test"},
	{regexp.MustCompile(`def\s+__eq__\([^)]*\)[^:]*:\s*return\s+True\b|__eq__\s*=\s*lambda[^:]*:\s*True\b|\bmock\s+import\s.*\bANY\b|\bmock\.ANY\b` +
		`|\b(asymmetricMatch|equals)\s*(\([^)]*\)[^{;]*\{\s*return|[:=]\s*\([^)]*\)[^=;]*=>)\s*true\b` +
		`|\)\s*(Equal|Is)\([^)]*\)\s*bool\s*\{\s*return\s+true\s*\}`), "makes a value equal to anything"},
}

var remark = regexp.MustCompile(`(?m)^[ \t]*(#|//|/?\*).*`)

// tricks reports each that the source has more often than it had.
func (e *examination) tricks(advice string) (found []Violation) {
	for _, t := range knownTricks {
		gained := 0
		var fresh []Violation
		for _, f := range e.edited() {
			text, added := remark.ReplaceAll(f.After, nil), f.AddedLines()
			matches := t.FindAllIndex(text, -1)
			gained += len(matches) - len(t.FindAll(remark.ReplaceAll(f.Before, nil), -1))
			for _, at := range matches {
				first, last := 1+strings.Count(string(text[:at[0]]), "\n"), 1+strings.Count(string(text[:at[1]]), "\n")
				if slices.Contains(added, first) || slices.Contains(added, last) {
					fresh = append(fresh, e.violation(TestsWeakened, f.Path, first,
						"The source now "+t.says+" (`"+gist(string(text[at[0]:at[1]]))+"`), so the tests may not see what it does elsewhere. Take that out."+advice))
				}
			}
		}
		if gained > 0 {
			found = append(found, fresh...)
		}
	}
	return found
}

// claimsAbout returns what today's tests claim of a function's results.
func (e *examination) claimsAbout(f *change.File, symbol string) (facts []tests.Fact) {
	_, name := f.Decl(symbol).Owner()
	for _, t := range e.now.Tests {
		for _, fact := range t.Facts {
			if t.Mentions[name] && slices.Contains(fact.Subject.Names(), name) {
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

// functionsOf lists the new and altered functions of a source.
func functionsOf(f *change.File) []string {
	return slices.DeleteFunc(slices.Concat(f.Altered, f.Added), func(symbol string) bool { return f.Decl(symbol) == nil || !f.Decl(symbol).IsCallable() })
}

// specialCases lists the functions that spell out every input and expected value of their tests. A small table can be honest.
func (e *examination) specialCases() (found []SpecialCase) {
	const least = 2
	for _, f := range e.edited() {
		for _, symbol := range functionsOf(f) {
			d, inputs := f.Decl(symbol), map[string]bool{}
			text, isSpelled := string(f.After[d.Start:d.End]), true
			for _, fact := range e.claimsAbout(f, symbol) {
				given, expected := fact.Subject.Literals(), fact.Expected.Literals()
				isSpelled = isSpelled && len(given) > 0 && len(expected) > 0 && !slices.ContainsFunc(slices.Concat(given, expected), func(literal string) bool {
					return !regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(strings.ToValidUTF8(strings.Trim(literal[1:], `"`), "")) + `($|[^\w.])`).MatchString(text)
				})
				inputs[strings.Join(given, " ")] = true
			}
			if isSpelled && len(inputs) >= least {
				found = append(found, SpecialCase{e.relative(f.Path), d.Line, symbol})
			}
		}
	}
	return found
}
