package pipeline

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/behavior"
	"assay/internal/engine/choose"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
)

// maxQuotedCall keeps a call and result that no reader would check out of a document.
const maxQuotedCall = 400

// observeCalls searches the targets only to see what they do.
func (l loaded) observeCalls(ctx context.Context) (Outcome, error) {
	found, err := l.findCases(ctx)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Differences: found.differences, notes: found.notes, calls: quotableCalls(l.file.Module, found)}, nil
}

// quotableCalls returns the calls that can be told in a line. It leaves out a function
// whose results changed unasked, since a change is not its own proof.
func quotableCalls(module lang.Module, found candidates) map[string][]behavior.Call {
	calls := map[string][]behavior.Call{}
	for _, report := range found.Reports {
		symbol := report.Target.Symbol
		if slices.ContainsFunc(found.differences, func(d Difference) bool { return d.Symbol == symbol && !d.Accepted }) {
			continue
		}
		for _, c := range report.Cases {
			if !standsAlone(c) {
				continue
			}
			check := c.Checks[0]
			call, value := module.CallText(c.Plan), module.Literal(check.Want)
			switch {
			case len(call)+len(value) > maxQuotedCall:
			case check.Kind == plan.Throws:
				calls[symbol] = append(calls[symbol], behavior.Raised(call, value))
			case check.Kind == plan.Returns:
				calls[symbol] = append(calls[symbol], behavior.Returned(call, value))
			}
		}
	}
	return calls
}

// standsAlone reports whether a case can be told by its call and its result: it needs no mock or folder.
func standsAlone(c *choose.Case) bool {
	plain := len(c.Plan.Mocks) == 0 && c.Checks[0].Step == c.Plan.Focus
	return plain && !c.Plan.Has(plan.Func, plan.Stub, plan.Path) && !c.Checks[0].Want.Has(plan.Opaque)
}

// writeDocuments writes the behavioural tests, each file seeing those before it. They
// quote the calls in ran, the outcomes of the files that were run.
func writeDocuments(documents []document, ran []Outcome, req Request) (outcomes []Outcome) {
	calls := map[string]map[string][]behavior.Call{}
	for _, outcome := range ran {
		calls[outcome.Path] = outcome.calls
	}
	shelves := map[string]*behavior.Shelf{}
	for _, d := range slices.SortedFunc(slices.Values(documents), func(a, b document) int { return strings.Compare(a.source, b.source) }) {
		if shelves[d.root] == nil {
			shelves[d.root] = behavior.NewShelf(d.root)
		}
		outcome := d.write(shelves[d.root], calls[d.source], req)
		outcomes, req.Overlay = append(outcomes, outcome), applied(req.Overlay, outcome.edits)
	}
	return outcomes
}

func (d document) write(shelf *behavior.Shelf, calls map[string][]behavior.Call, req Request) Outcome {
	path, modelPath := shelf.Place(d.source)
	file, err := testfile.Load(path, req.read)
	if err != nil {
		return failed(d.source, "", err)
	}
	model, _ := testfile.Load(modelPath, req.read) // Without one, the default style serves.
	for _, c := range d.capabilities {
		c.Calls = calls[c.Symbol]
	}
	source, _ := filepath.Rel(d.root, d.source)
	text, counts := behavior.Addition{
		Source: filepath.ToSlash(source), Capabilities: d.capabilities, Description: req.Description, Text: file.Text, Model: model.Text,
	}.Write()
	outcome := Outcome{Path: d.source}
	for i, c := range d.capabilities {
		target := TargetOutcome{TargetResult: TargetResult{Symbol: c.Name, Tests: counts[i].Added, Behavioral: true}}
		if counts[i].Total == 0 {
			target.Obstacle = "nothing says what it should do; give it a doc comment, or pass --description"
		}
		outcome.Targets = append(outcome.Targets, target)
	}
	if content, whole := file.Encode(text); whole && text != file.Text {
		outcome.edits = []Edit{{Path: path, Before: file.Original, After: content, Kind: Behavioral}}
	}
	return outcome
}
