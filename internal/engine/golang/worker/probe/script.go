package probe

import (
	"fmt"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// Script is the record of a plan's database.
type Script struct {
	// Replies are the plan's mocks. Zeros has, for each kind of row, what stands for a column that a reply leaves out.
	Replies []plan.Field
	Zeros   map[string][]any
	Ran     []*Ran
}

// Ran is a statement that the code sent.
type Ran struct {
	ids.Statement
	Text string
	Args []any
	// IsNew says that the plan has no reply for it.
	IsNew bool
}

// CurrentScript returns that of the plan under way, or nil.
func CurrentScript() *Script {
	if r := current; r != nil {
		r.marks++
		return &r.Script
	}
	return nil
}

// Scans passes on the source of a row that is about to be scanned, and so learns what a new query is to reply with.
func Scans[T any](row string, source T) T {
	script := CurrentScript()
	if script == nil || len(script.Ran) == 0 {
		return source
	}
	if last := script.Ran[len(script.Ran)-1]; last.IsNew && last.Row == "" && last.Reply != ids.Count {
		last.Row = row
		if fmt.Sprintf("%T", source) == "*sql.Rows" {
			last.Reply = ids.ManyRows
		}
	}
	return source
}

// Spreads passes on the destinations of that Scan, whose number says which row it is.
func Spreads(rows map[int]string, destinations []any) []any {
	if script := CurrentScript(); script != nil && len(script.Ran) > 0 && script.Ran[len(script.Ran)-1].IsNew {
		script.Ran[len(script.Ran)-1].Row = rows[len(destinations)]
	}
	return destinations
}
