package coverage

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

func parseJSON(data []byte) (*parsed, error) {
	var top map[string]json.RawMessage
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, fmt.Errorf("the JSON is cut short or damaged: %w", err)
	}
	switch {
	case len(top) == 0:
		return nil, ErrEmpty
	case top["files"] != nil:
		return parseCoveragePy(top["files"])
	case top["coverageMap"] != nil:
		// As jest --json writes it.
		return parseJSON(top["coverageMap"])
	}
	p := &parsed{}
	for _, name := range slices.Sorted(maps.Keys(top)) {
		var file istanbulFile
		if err := json.Unmarshal(top[name], &file); file.StatementMap == nil {
			return nil, errUnknownFormat
		} else if err != nil {
			return nil, fmt.Errorf("the record for %s is damaged: %w", name, err)
		}
		p.records = append(p.records, record{name, file.convert()})
	}
	return p, nil
}

func parseCoveragePy(data []byte) (*parsed, error) {
	var files map[string]struct {
		Executed []int `json:"executed_lines"`
		Missing  []int `json:"missing_lines"`
		Excluded []int `json:"excluded_lines"`
	}
	if err := json.Unmarshal(data, &files); files == nil {
		return nil, errUnknownFormat
	} else if err != nil {
		return nil, fmt.Errorf("a record is damaged: %w", err)
	}
	p := &parsed{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, f := files[name], newFile()
		if file.Executed == nil && file.Missing == nil {
			return nil, errUnknownFormat
		}
		for _, line := range file.Executed {
			f.addLine(line, true)
		}
		for _, line := range file.Missing {
			f.addLine(line, false)
		}
		for _, line := range file.Excluded {
			delete(f.Lines, line)
		}
		p.records = append(p.records, record{name, f})
	}
	return p, nil
}

type istanbulRange struct {
	Start struct{ Line, Column int }
	End   struct {
		Line int
		// Column is null for the end of the line.
		Column *int
	}
}

func (r istanbulRange) span(count float64) span {
	end := point{r.End.Line, math.MaxInt}
	if r.End.Column != nil {
		end.column = *r.End.Column
	}
	return span{point{r.Start.Line, r.Start.Column}, end, count != 0}
}

type istanbulFile struct {
	StatementMap map[string]istanbulRange
	FnMap        map[string]struct{ Decl, Loc istanbulRange }
	BranchMap    map[string]struct {
		Type      string
		Locations []istanbulRange
	}
	S, F map[string]float64
	B    map[string][]float64
}

func (file *istanbulFile) convert() *File {
	f := newFile()
	for id, at := range file.StatementMap {
		f.addLine(at.Start.Line, file.S[id] != 0)
		f.spans = append(f.spans, at.span(file.S[id]))
	}
	var functions []function
	for id, fn := range file.FnMap {
		line := fn.Decl.Start.Line
		if line == 0 {
			line = fn.Loc.Start.Line
		}
		functions = append(functions, function{line, file.F[id] != 0})
	}
	f.addFunctions(functions)
	for id, branch := range file.BranchMap {
		for i, count := range file.B[id] {
			// The other kinds' locations are not the code that the branch runs.
			if i < len(branch.Locations) && (branch.Type == "cond-expr" || branch.Type == "branch") {
				f.spans = append(f.spans, branch.Locations[i].span(count))
			}
		}
	}
	return f
}
