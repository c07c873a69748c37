package editors

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"assay/internal/testkit"
)

// The server's manual is checked against the server, so it stands in for it here.
func serverManual(t *testing.T, table string) [][]string {
	t.Helper()
	_, text, _ := strings.Cut(testkit.Read(t, testkit.Repo(t), "docs/language-server.md"), "\n| "+table+" |")
	text, _, _ = strings.Cut(text, "\n\n")
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)` \\| ([^|]*) \\|").FindAllStringSubmatch(text, -1)
	if len(rows) == 0 {
		t.Fatalf("docs/language-server.md has no table of each %s", table)
	}
	return rows
}

func TestVSCodeDeclaresTheServersSettings(t *testing.T) {
	var manifest struct {
		Contributes struct {
			Configuration struct {
				Properties map[string]struct{ Default any }
			}
		}
	}
	must(t, json.Unmarshal([]byte(testkit.Read(t, "vscode", "package.json")), &manifest))
	got := map[string]any{}
	for name, property := range manifest.Contributes.Configuration.Properties {
		got[name] = property.Default
	}
	want := map[string]any{"assay.path": "", "assay.trace.server": "messages"}
	for _, row := range serverManual(t, "setting") {
		var initial any
		must(t, json.Unmarshal([]byte(strings.Trim(row[2], "`")), &initial))
		want["assay."+row[1]] = initial
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("editors/vscode/package.json declares the settings and defaults\n%v\nwant\n%v", got, want)
	}
}
