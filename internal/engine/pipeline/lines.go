package pipeline

import (
	"fmt"
	"slices"

	"assay/internal/engine/search"
)

// keepWantedLines keeps just one case for each line, if only lines were asked for.
func (f *fileRun) keepWantedLines() {
	if f.lines() == nil {
		return
	}
	kept := map[*search.Case]bool{}
	var reports []*search.Report
	for _, line := range f.lines() {
		i := slices.IndexFunc(f.reports, func(report *search.Report) bool { return f.search.Covering(report, line) != nil })
		if i >= 0 {
			kept[f.search.Covering(f.reports[i], line)] = true
		} else {
			i = max(slices.IndexFunc(f.reports, func(report *search.Report) bool { return f.search.AnswersFor(report, line) }), 0)
			if report := f.reports[i]; report.Obstacle == "" {
				report.Obstacle = fmt.Sprintf("line %d was not reached: %s; add a doc example that reaches it", line, f.search.WhyNot(report, line))
			}
		}
		if !slices.Contains(reports, f.reports[i]) {
			reports = append(reports, f.reports[i])
		}
	}
	f.reports = reports
	for _, report := range reports {
		report.Cases = slices.DeleteFunc(report.Cases, func(c *search.Case) bool { return !kept[c] || slices.Contains(f.have[report], c) })
	}
}
