package probe

import (
	"fmt"
	"strings"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// Script is the record of a plan's database.
type Script struct {
	// Replies are the plan's mocks. Columns has those of each kind of row.
	Replies []plan.Field
	Columns map[string][]Column
	Ran     []*Ran
	// Next is where the reply to the next query will go, if that is known before it is sent.
	Next Destination
}

// Column has a name if it is scanned by that. Zero stands for it where a reply leaves it out.
type Column struct {
	Name string
	Zero any
}

// Destination is a kind of row, or a list of them.
type Destination struct {
	Row    string
	IsList bool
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
		if strings.HasSuffix(fmt.Sprintf("%T", source), ".Rows") {
			last.Reply = ids.ManyRows
		}
	}
	return source
}

// Fills passes on the destination of a call that both sends a query and scans its reply.
func Fills[T any](row string, isList bool, destination T) T {
	if script := CurrentScript(); script != nil {
		script.Next = Destination{row, isList}
	}
	return destination
}

// Spreads passes on the destinations of that Scan, whose number says which row it is.
func Spreads(rows map[int]string, destinations []any) []any {
	if script := CurrentScript(); script != nil && len(script.Ran) > 0 && script.Ran[len(script.Ran)-1].IsNew {
		script.Ran[len(script.Ran)-1].Row = rows[len(destinations)]
	}
	return destinations
}
