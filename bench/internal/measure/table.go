package measure

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Table is a header row and the rows beneath it.
type Table [][]string

// Print writes the table in aligned columns, or as Markdown. A table with no
// rows prints nothing.
func (t Table) Print(w io.Writer, markdown bool) {
	if len(t) < 2 {
		return
	}
	defer fmt.Fprintln(w)
	if !markdown {
		columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range t {
			fmt.Fprintln(columns, strings.Join(row, "\t"))
		}
		columns.Flush()
		return
	}
	for i, row := range t {
		for _, cell := range row {
			fmt.Fprintf(w, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		fmt.Fprintln(w, "|")
		if i == 0 {
			fmt.Fprintln(w, strings.Repeat("| --- ", len(row))+"|")
		}
	}
}

// Verdict words the outcome of a comparison with a target.
func Verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
