package lsp

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"assay/internal/diagnostics"
	"assay/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/language-server.md")

func TestTheManualListsEveryCommandAndSetting(t *testing.T) {
	const path = "../docs/language-server.md"
	commandRows, settingRows := "", ""
	for _, name := range commandNames() {
		if c := commands[name]; strings.HasPrefix(name, "assay.") {
			commandRows += fmt.Sprintf("| `%s` | %s | %s |\n", name, c.arguments, c.doc)
		}
	}
	for _, s := range allSettings {
		settingRows += fmt.Sprintf("| `%s` | `%s` | %s |\n", s.name, s.initial, s.doc)
	}
	manual := testkit.Read(t, ".", path)
	want := manual
	for header, rows := range map[string]string{"| command | argument | job |": commandRows, "| setting | default | meaning |": settingRows} {
		table := regexp.MustCompile(regexp.QuoteMeta(header) + `\n(?:\|.*\n)*`)
		if !table.MatchString(want) {
			t.Fatalf("%s has no table headed %s", path, header)
		}
		want = table.ReplaceAllLiteralString(want, header+"\n| --- | --- | --- |\n"+rows)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if manual != want {
		t.Errorf("%s is out of date; run: go test ./lsp -run TestTheManual -update", path)
	}
}

func TestEveryCodeHasASectionAndASeverity(t *testing.T) {
	page := testkit.Read(t, "..", "docs/diagnostics.md")
	for code := range diagnostics.Codes {
		if !strings.Contains(page, "\n## `"+string(code)+"`\n") || defaultSettings().severity[string(code)] == "" {
			t.Errorf("%s lacks a section in docs/diagnostics.md, or a severity setting", code)
		}
	}
}
