package lsp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"go.lsp.dev/protocol"

	"assay/codeactions"
)

// This file feeds the views of a client that has the capability assayViews: highlights, verdicts and the report.

type (
	reviewStatus struct {
		URI   string `json:"uri"`
		Added []int  `json:"added"`
	}
	verdictStatus struct {
		URI   string `json:"uri"`
		Done  bool   `json:"done"`
		Words string `json:"words"`
		Stale bool   `json:"stale"`
	}
)

// publishStatus sends assay/status if it has changed, and reports whether it has.
func (p *publisher) publishStatus(ctx context.Context) bool {
	at, status := p.state.Load(), p.sessionAt("").Status(ctx)
	reviews, verdicts := []reviewStatus{}, []verdictStatus{}
	for _, r := range status.Reviews {
		reviews = append(reviews, reviewStatus{at.uriOf(r.Path), append([]int{}, r.Added...)})
	}
	for _, v := range status.Verdicts {
		verdicts = append(verdicts, verdictStatus{at.uriOf(v.Dir), v.Done, v.Words, v.IsStale})
	}
	params := plainJSON(map[string]any{"reviews": reviews, "verdicts": verdicts})
	if ctx.Err() != nil || string(params) == p.status || p.status == "" && len(reviews)+len(verdicts) == 0 {
		return false
	}
	if p.status = string(params); p.can.Experimental.AssayViews {
		_ = p.conn.Notify(p.life, "assay/status", params)
	}
	return true
}

type (
	report struct {
		Title     string            `json:"title"`
		Sections  []reportSection   `json:"sections"`
		Actions   []json.RawMessage `json:"actions"`
		Attention bool              `json:"attention"`
		// Reveal says that the user has asked to see it.
		Reveal bool `json:"reveal"`
	}
	reportSection struct {
		Title   string        `json:"title"`
		Entries []reportEntry `json:"entries"`
	}
	reportEntry struct {
		URI   string `json:"uri"`
		Line  int    `json:"line"`
		Place string `json:"place"`
		Label string `json:"label"`
		Text  string `json:"text"`
	}
)

// sendPage gives a page to a client that has a view for it, and returns it in that form.
func (c *call) sendPage(page *codeactions.Page, reveal bool) report {
	at := c.state.Load()
	sent := report{page.Title, []reportSection{}, []json.RawMessage{}, page.NeedsAttention, reveal}
	for _, section := range page.Sections {
		var entries []reportEntry
		for _, e := range section.Entries {
			entry := reportEntry{"", e.Line, page.Place(e), e.Label, e.Text}
			if e.Path != "" {
				entry.URI = at.uriOf(e.Path)
			}
			entries = append(entries, entry)
		}
		sent.Sections = append(sent.Sections, reportSection{section.Title, entries})
	}
	for _, offer := range page.Offers {
		if command, err := protocol.Marshal(at.commandFor(at.uriOf(page.Dir), offer)); err == nil {
			sent.Actions = append(sent.Actions, command)
		}
	}
	if c.can.Experimental.AssayViews {
		_ = c.conn.Notify(c.life, "assay/report", plainJSON(sent))
	}
	return sent
}

// showReport falls back on a text file.
func showReport(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given struct{ Verdict bool }
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	page, err := c.session().LastPage(ctx, given.Verdict)
	if err != nil {
		return nil, codeactions.Outcome{}, err
	}
	sent := c.sendPage(page, true)
	if c.can.Experimental.AssayViews {
		return sent, codeactions.Outcome{}, nil
	}
	dir, err := c.reportFolder()
	if err != nil {
		return nil, codeactions.Outcome{}, err
	}
	file := codeactions.Edit{Path: filepath.Join(dir, "report.txt"), After: []byte(page.String())}
	return sent, codeactions.Outcome{Edits: []codeactions.Edit{file}, Message: "The report is in " + file.Path}, os.WriteFile(file.Path, file.After, 0o600)
}
