package codeactions_test

import (
	"strings"
	"testing"

	"assay/codeactions"
	"assay/internal/testkit"
)

func TestDoctorLoadsCodeOnlyWhenAskedAndShowsTheWholeError(t *testing.T) {
	t.Parallel()
	session := codeactions.Session{Dir: testkit.Project(t, "bun", map[string]string{
		"good.js": "export const one = () => 1;\n",
		"bad.js":  "throw new Error('Bad settings.\\nSHOP is missing');\n",
	})}
	for _, c := range []struct {
		path, want string
		load, ok   bool
	}{
		{"bad.js", "", false, true},
		{"bad.js", "SHOP is missing", true, false},
		{"good.js", "it loads, and has 1 function", true, true},
	} {
		report, outcome, err := session.Doctor(t.Context(), c.path, c.load)
		if err != nil {
			t.Fatal(err)
		}
		if report.OK != c.ok || strings.Contains(outcome.Report, "loading") != c.load || !strings.Contains(outcome.Report, c.want) {
			t.Errorf("%+v gave:\n%s", c, outcome.Report)
		}
	}
}
