package coverage

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	profileMode  = regexp.MustCompile(`^mode:\s*(?:set|count|atomic)$`)
	profileBlock = regexp.MustCompile(`^(\d{1,7})\.(\d{1,7}),(\d{1,7})\.(\d{1,7})\s+(\d+)\s+(\d+)$`)
)

func parseGoProfile(data []byte) (*parsed, error) {
	p := &parsed{importPaths: true}
	files := map[string]*File{}
	// seen finds a block again, since each test binary lists every one.
	seen := map[string]int{}
	// A few bytes can claim millions of lines, so their total is bounded.
	number, linesLeft := 0, 100_000+4*len(data)
	for raw := range bytes.Lines(data) {
		number++
		line := strings.TrimSpace(string(raw))
		if line == "" || profileMode.MatchString(line) {
			continue
		}
		colon := strings.LastIndexByte(line, ':')
		m := profileBlock.FindStringSubmatch(line[colon+1:])
		if m == nil || colon <= 0 {
			return nil, fmt.Errorf("line %d is cut short or is not part of a Go profile: %.60q", number, line)
		}
		var n [6]int
		for i := range n {
			n[i], _ = strconv.Atoi(m[i+1])
		}
		block := span{point{n[0], n[1] - 1}, point{n[2], n[3] - 1}, n[5] > 0}
		if linesLeft -= n[2] - n[0]; linesLeft < 0 || n[2] < n[0] {
			return nil, fmt.Errorf("line %d gives an impossible range: %.60q", number, line)
		}
		name := line[:colon]
		f := files[name]
		if f == nil {
			f = newFile()
			f.byteColumns, files[name] = true, f
			p.records = append(p.records, record{name, f})
		}
		key := strings.TrimSuffix(line, m[6])
		if i, ok := seen[key]; ok {
			f.spans[i].ran = f.spans[i].ran || block.ran
		} else {
			seen[key], f.spans = len(f.spans), append(f.spans, block)
		}
		for at := n[0]; at <= n[2] && n[4] > 0; at++ {
			f.addLine(at, block.ran)
		}
	}
	return p, nil
}
