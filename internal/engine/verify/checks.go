package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/engine/trace"
	"assay/internal/proc"
)

// peerTests is how many of the nearest test files show which rules the project holds its tests to.
const peerTests = 3

// objection is a complaint about new text.
type objection struct {
	lint.Complaint
	checker string
}

func (o objection) String() string {
	if o.Rule == "" {
		return fmt.Sprintf("%s objects to (%s)", o.checker, Summary(o.Message))
	}
	return fmt.Sprintf("%s objects to (%s: %s)", o.checker, o.Rule, Summary(o.Message))
}

// checks has the project's formatter, linters and type checkers judge the drafts of one file.
type checks struct {
	session *session.Session
	file    testfile.File
	// checkers are those that have not failed.
	checkers []lint.Checker
	// broken has, for each checker that was asked, the rules that the project's own files break.
	broken map[string]map[string]bool
	// last has what each checker that mends said as it did so.
	last           map[string]session.Checked
	formatterFails bool
	notes          []string
}

func newChecks(s *session.Session, file testfile.File) *checks {
	return &checks{session: s, file: file, checkers: s.Checkers(), broken: map[string]map[string]bool{}, last: map[string]session.Checked{}}
}

func (c *checks) format(ctx context.Context, d testfile.Draft) testfile.Draft {
	formatted, err := c.session.Module.Format(ctx, lang.TestFile{Path: c.file.Path, Text: d.Text})
	if err != nil && !c.formatterFails {
		c.formatterFails = true
		c.notes = append(c.notes, "the project's formatter failed, so run it yourself: "+Summary(c.session.Secrets().Mask(err.Error())))
	}
	if err != nil || formatted == d.Text {
		return d
	}
	return d.With(ctx, formatted)
}

// mend returns the draft with the checkers' own fixes.
func (c *checks) mend(ctx context.Context, d testfile.Draft) testfile.Draft {
	for _, checker := range slices.Clone(c.checkers) {
		if checker.Mend == nil {
			continue
		}
		checked, ok := c.run(ctx, checker, d, true)
		if !ok {
			continue
		}
		isChanged := !bytes.Equal(checked.Content, d.Content())
		// After a fix, a checker may give the lines of the text before it.
		if !isChanged || len(checked.Complaints) == 0 {
			c.last[checker.Name] = checked
		}
		if isChanged {
			d = c.format(ctx, d.With(ctx, string(checked.Content)))
		}
	}
	return d
}

// judge returns the objections of the first checker that has any.
func (c *checks) judge(ctx context.Context, d testfile.Draft) []objection {
	for _, checker := range slices.Clone(c.checkers) {
		if checker.Read == nil {
			continue
		}
		checked := c.last[checker.Name]
		if !bytes.Equal(checked.Content, d.Content()) {
			checked, _ = c.run(ctx, checker, d, false)
		}
		if found := c.objections(ctx, checker, d, checked.Complaints); len(found) > 0 {
			return found
		}
	}
	return nil
}

// run gives up a checker that fails, with a note.
func (c *checks) run(ctx context.Context, checker lint.Checker, d testfile.Draft, mends bool) (session.Checked, bool) {
	checked, err := c.session.RunCheck(ctx, session.Check{Checker: checker, Content: d.Content(), Files: []string{c.file.Path}, Mends: mends})
	trace.Printf("%s has %d complaints (error: %v)", checker.Name, len(checked.Complaints), err)
	if err == nil {
		return checked, true
	}
	why := "failed: " + Summary(err.Error())
	if errors.Is(err, proc.ErrTime) {
		why = "took too long"
		if checker.Cache != lint.NoCache {
			why += "; it is quicker once its cache is filled"
		}
	}
	c.notes = append(c.notes, fmt.Sprintf("run %s on the new tests yourself, as here it %s", checker.Name, why))
	c.checkers = slices.DeleteFunc(c.checkers, func(other lint.Checker) bool { return other.Name == checker.Name })
	return session.Checked{}, false
}

// objections returns the complaints about new lines, apart from those under a rule that the project's own files
// break. The project does not hold its tests to such a rule, or else the checker does not work here as it does there.
func (c *checks) objections(ctx context.Context, checker lint.Checker, d testfile.Draft, complaints []lint.Complaint) (found []objection) {
	isOwn := d.OwnLines()
	for _, complaint := range complaints {
		if !isOwn[complaint.Line] && !c.brokenRules(ctx, checker)[kindOf(complaint)] {
			trace.Printf("%s objects to line %d: %s %s", checker.Name, complaint.Line, complaint.Rule, complaint.Message)
			found = append(found, objection{complaint, checker.Name})
		}
	}
	return found
}

func kindOf(c lint.Complaint) string { return cmp.Or(c.Rule, c.Message) }

// brokenRules has a checker judge the file as it was, the nearest tests and the source.
func (c *checks) brokenRules(ctx context.Context, checker lint.Checker) map[string]bool {
	if rules, isKnown := c.broken[checker.Name]; isKnown {
		return rules
	}
	src := c.session.Source
	files := append(src.Project.NearestTests(c.file.Path, peerTests), src.Path)
	if c.file.Original != nil {
		files = append(files, c.file.Path)
	}
	checked, err := c.session.RunCheck(ctx, session.Check{Checker: checker, Content: c.file.Original, Files: files})
	trace.Printf("%s has %d complaints about the project's own files (error: %v)", checker.Name, len(checked.Complaints), err)
	rules := map[string]bool{}
	for _, complaint := range checked.Complaints {
		rules[kindOf(complaint)] = true
	}
	c.broken[checker.Name] = rules
	return rules
}
