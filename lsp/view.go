package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"assay/internal/code/index"
	"assay/internal/diagnostics"
)

// view is the report on one file of a snapshot, with the means to place it.
type view struct {
	*diagnostics.Report
	*mapper
	settings settings
}

// source is text, within the index's limit on a file's size.
func (at *snapshot) source(path string) (text []byte, isRead bool) {
	if d := at.documents[path]; d != nil {
		return d.text, true
	}
	text, _, err := index.ReadFile(path)
	return text, err == nil
}

// view returns nil for a file that cannot be read.
func (s *server) view(ctx context.Context, at *snapshot, path string) (*view, error) {
	text, isRead := at.source(path)
	if !isRead {
		return nil, nil
	}
	report, err := s.workspace.Analyze(ctx, path, text)
	if err != nil {
		return nil, err
	}
	return &view{report, newMapper(text, s.can.encoding()), at.settings}, nil
}

// settledView waits until the index can speak for the file. A client that
// cannot be told to ask again gets the final answer.
func (s *server) settledView(ctx context.Context, at *snapshot, uri string, canRefresh bool) (*view, error) {
	path, early := pathOf(uri), ""
	if canRefresh {
		early = path
	}
	if err := s.workspace.Wait(ctx, early); err != nil {
		return nil, err
	}
	return s.view(ctx, at, path)
}

// shown returns the diagnostics that the settings do not turn off.
func (v *view) shown() []diagnostics.Diagnostic {
	return slices.DeleteFunc(slices.Clone(v.Diagnostics), func(d diagnostics.Diagnostic) bool {
		return v.settings.severity[string(d.Code)] == "off"
	})
}

func (v *view) diagnostic(d diagnostics.Diagnostic) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range:    v.between(d.Start, d.End),
		Severity: protocol.DiagnosticSeverity(slices.Index(severities, v.settings.severity[string(d.Code)])),
		Code:     protocol.String(d.Code),
		Source:   protocol.NewOptional("assay"),
		Message:  protocol.String(printable(d.Message)),
	}
}

// items is never nil, even for a nil view, since null is no valid list.
func (v *view) items() []protocol.Diagnostic {
	items := []protocol.Diagnostic{}
	if v != nil {
		for _, d := range v.shown() {
			items = append(items, v.diagnostic(d))
		}
	}
	return items
}

// fingerprint is equal for equal lists.
func fingerprint(items []protocol.Diagnostic) string {
	data, _ := protocol.Marshal(items)
	return fmt.Sprintf("%x", index.Hash(data))
}

type pullParams struct {
	documentParams
	PreviousResultID string
}

func (s *server) pullDiagnostics(ctx context.Context, at *snapshot, params pullParams) (any, error) {
	if present(s.can.TextDocument.Diagnostic) && !s.publisher.pulls.Swap(true) {
		s.publisher.wake(false)
	}
	v, err := s.settledView(ctx, at, params.TextDocument.URI, s.can.Workspace.Diagnostics.RefreshSupport)
	if err != nil {
		return nil, err
	}
	items := v.items()
	id := fingerprint(items)
	if id == params.PreviousResultID {
		return &protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: id}, nil
	}
	return &protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &id, Items: items}, nil
}

// fileCoverage is one file in the answer to assay/coverage. Lines count from 1.
type fileCoverage struct {
	URI       string `json:"uri"`
	Covered   []int  `json:"covered"`
	Uncovered []int  `json:"uncovered"`
}

// lineCoverage answers for one file, or for all if none is named.
func (s *server) lineCoverage(ctx context.Context, at *snapshot, params struct{ URI string }) (any, error) {
	if err := s.workspace.Wait(ctx, ""); err != nil {
		return nil, err
	}
	paths := []string{pathOf(params.URI)}
	if params.URI == "" {
		paths = s.workspace.Files("")
	}
	files := []fileCoverage{}
	for _, path := range paths {
		text, _ := at.source(path) // A file that cannot be read has no lines.
		covered, err := s.workspace.Covered(ctx, path, text)
		if err != nil {
			return nil, err
		}
		if covered == nil {
			continue
		}
		file := fileCoverage{at.uriOf(path), []int{}, []int{}}
		for _, line := range slices.Sorted(maps.Keys(covered)) {
			if covered[line] {
				file.Covered = append(file.Covered, line)
			} else {
				file.Uncovered = append(file.Uncovered, line)
			}
		}
		files = append(files, file)
	}
	return plainJSON(map[string]any{"files": files}), nil
}
