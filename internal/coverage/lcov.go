package coverage

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// lcovRecord gathers one SF section.
type lcovRecord struct {
	record
	// functionLines and called are by function name.
	functionLines map[string][]int
	called        map[string][]bool
}

func parseLcov(data []byte) (*parsed, error) {
	p := &parsed{}
	var open *lcovRecord
	number := 0
	for raw := range bytes.Lines(data) {
		number++
		line := strings.TrimSpace(string(raw))
		tag, value, tagged := strings.Cut(line, ":")
		switch {
		case line == "" || line[0] == '#' || tag == "TN":
		case tag == "SF" && open == nil:
			open = &lcovRecord{record{strings.TrimSpace(value), newFile()}, map[string][]int{}, map[string][]bool{}}
		case open != nil && line == "end_of_record":
			p.records, open = append(p.records, open.finish()), nil
		case open == nil || !tagged || tag == "SF" || !open.add(tag, value):
			return nil, fmt.Errorf("line %d is cut short or is not lcov: %.60q", number, line)
		}
	}
	if open != nil {
		return nil, fmt.Errorf("the report is cut short: %s has no end_of_record", open.name)
	}
	if len(p.records) == 0 {
		return nil, ErrEmpty
	}
	return p, nil
}

// add reads one line, and reports whether it is well formed. Totals,
// branches and unknown tags are passed over.
func (r *lcovRecord) add(tag, value string) bool {
	first, rest, paired := strings.Cut(value, ",")
	line, err := strconv.Atoi(strings.TrimSpace(first))
	switch tag {
	case "DA":
		count, _, _ := strings.Cut(rest, ",")
		ran, ok := positive(count)
		r.addLine(line, ran)
		return ok && err == nil
	case "FN":
		// Newer writers put the last line before the name.
		if end, name, ok := strings.Cut(rest, ","); ok && strings.Trim(end, "0123456789") == "" {
			rest = name
		}
		r.functionLines[rest] = append(r.functionLines[rest], line)
		return paired && err == nil
	case "FNDA":
		ran, ok := positive(first)
		r.called[rest] = append(r.called[rest], ran)
		return ok && paired
	}
	return true
}

// positive reads a count, which some tools write as a float or let overflow.
func positive(count string) (isPositive, ok bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
	return err == nil && n != 0, err == nil
}

func (r *lcovRecord) finish() record {
	var functions []function
	for name, lines := range r.functionLines {
		if called := r.called[name]; len(called) == len(lines) {
			for i, line := range lines {
				functions = append(functions, function{line, called[i]})
			}
		}
	}
	r.addFunctions(functions)
	return r.record
}
