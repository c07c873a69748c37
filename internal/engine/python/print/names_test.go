package printer

import (
	"strings"
	"testing"

	"assay/internal/engine/plan"
)

func TestARowsIDLosesWholeClauses(t *testing.T) {
	long := `"` + strings.Repeat("x", longestID) + `"`
	for _, row := range []struct{ condition, want string }{
		{"when size is 0", "size is 0"},
		{"when size is 0 and name is " + long, "size is 0"},
		{"when name is " + long, "returns 3 with other name"},
		{"when taken", "returns 3 when taken"},
	} {
		c := &plan.Case{Outcome: "returns 3", Condition: row.condition}
		if got := rowID(c, "with other name", map[string]bool{"taken": true}); got != row.want {
			t.Errorf("%s: got %q, want %q", row.condition, got, row.want)
		}
	}
}

func TestTestsOfOneNameAreToldApartByAnArgument(t *testing.T) {
	one := plan.Value{Kind: plan.List, Items: []plan.Value{plan.Number(1)}}
	two := plan.Value{Kind: plan.List, Items: []plan.Value{plan.Number(1), plan.Number(2)}}
	if got := withContrast("test_save_writes", "test_save", contrastOf("tags", two, one)); got != "test_save_writes_with_more_tags" {
		t.Errorf("got %q", got)
	}
}
