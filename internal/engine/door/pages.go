package door

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// A reply that is one page of a list has figures, which must agree with its rows.

// pageFigures holds those of a list's only page.
var pageFigures = map[string]int64{
	"page": 1, "currentpage": 1, "pages": 1, "totalpages": 1, "pagecount": 1, "limit": 10, "perpage": 10, "pagesize": 10,
	"total": limits.ListedRows, "totalresults": limits.ListedRows, "totalcount": limits.ListedRows,
}

// pageFigure returns the value for a field of some name, or 0 if it is no such figure.
func pageFigure(name string) int64 { return pageFigures[strings.Join(inputs.Words(name), "")] }

// withoutTotals returns a record that counts no rows.
func withoutTotals(record plan.Value) plan.Value {
	for i, f := range record.Fields {
		if _, isNumber := f.Value.Numeric(); isNumber && hasWord(f.Name, "total", "count") {
			f.Value.Text = "0"
			record.Fields = replacedField(record.Fields, i, f.Value)
		}
	}
	return record
}

func isPaged(record plan.Value) bool {
	return slices.ContainsFunc(record.Fields, func(f plan.Field) bool {
		_, isNumber := f.Value.Numeric()
		return isNumber && hasWord(f.Name, "page")
	})
}
