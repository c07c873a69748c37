package codeactions

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"assay/generator"
)

// mostDetails bounds the skips and findings that a message spells out.
const mostDetails = 3

// Generate runs the generator and returns its result as edits and a message.
// The request's Dir must be set.
func Generate(ctx context.Context, request generator.Request) (*Outcome, error) {
	result, err := generator.Generate(ctx, request)
	if err != nil {
		return nil, err
	}
	return outcomeOf(request, result), nil
}

func outcomeOf(request generator.Request, result *generator.Result) *Outcome {
	o := &Outcome{Result: result}
	add := func(name, content string, before []byte) bool {
		changed := content != "" && content != string(before)
		if changed {
			o.Edits = append(o.Edits, Edit{absolute(request.Dir, name), before, []byte(content)})
		}
		return changed
	}
	var written, details []string
	for _, test := range result.Tests {
		if add(test.Path, test.Content, test.Previous) {
			written = append(written, test.Path)
		}
	}
	for _, fixture := range result.Fixtures {
		path := absolute(request.Dir, fixture.Path)
		before, unsaved := request.Overlay[path]
		if !unsaved {
			before, _ = os.ReadFile(path)
		}
		add(fixture.Path, fixture.Content, before)
	}
	for _, target := range result.Targets {
		if target.Skipped != nil {
			details = append(details, fmt.Sprintf("Skipped %s: %s", target.Symbol, *target.Skipped))
		}
	}
	skipped := len(details)
	for _, finding := range result.Findings {
		details = append(details, fmt.Sprintf("Suspected bug in %s: %s", finding.Call, finding.Message))
	}
	o.Incomplete = len(details) > 0
	for _, test := range result.Failing {
		details = append(details, fmt.Sprintf("%s is red until the code is fixed: %s", test.Name, test.Reason))
	}
	for _, d := range result.Differences {
		details = append(details, fmt.Sprintf("%s gave %s, and now gives %s", d.Call, d.Before, d.After))
	}

	var headline string
	switch {
	case len(written) > 0:
		headline = fmt.Sprintf("Wrote %s to %s", count(result.Summary.TestsGenerated, "test"), strings.Join(written, ", "))
	case len(result.Targets) == 0:
		headline, o.Incomplete = "No tests were written: there is no public function to test", true
	case skipped > 0 || len(result.Findings) > 0:
		headline = "No tests were written"
	default:
		headline = "Nothing to add: the existing tests already check all that assay could reach"
	}
	if len(details) > mostDetails {
		details = append(details[:mostDetails], fmt.Sprintf("%d more are listed by 'assay gen --dry-run'", len(details)-mostDetails))
	}
	for _, sentence := range append([]string{headline}, details...) {
		o.Message = strings.TrimSpace(o.Message + " " + strings.TrimSuffix(sentence, ".") + ".")
	}
	return o
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
