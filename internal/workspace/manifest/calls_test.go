package manifest_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/workspace/manifest"
)

// Each line gives its flags' words, its paths' words, and the patterns that those stand for.
var calls = map[string][3]string{
	`shx rm -rf jest && clean coverage/jest && pip install pytest && jest -i`: {"-i", "", ""},
	`mocha --bail $(find src lib -name '*.spec.js' ! -name 'x*')`:             {"--bail", `$(find src lib -name '*.spec.js' ! -name 'x*')`, "src/**/*.spec.js lib/**/*.spec.js"},
	"mocha `ls test/*.js | grep -v \")\"` > out.txt 2>&1":                     {"", "`ls test/*.js | grep -v \")\"`", ""},
	`jest --maxWorkers $(expr $(nproc) - 1) $FLAGS "$@" # -x`:                 {"--maxWorkers $(expr $(nproc) - 1) $FLAGS", "", ""},
	`(jest ${CI:+--ci} ${DIR:-test}/unit)`:                                    {"${CI:+--ci}", "${DIR:-test}/unit", "test/unit"},
	`if true; then node -r x $(yarn bin jest) -t "a \"b\""; fi`:               {`-t "a \"b\""`, "", ""},
}

func TestACallKeepsItsWordsForTheShell(t *testing.T) {
	for line, want := range calls {
		found := manifest.Commands(t.TempDir(), line, nil)
		if len(found) != 1 {
			t.Fatalf("%s makes %d calls", line, len(found))
		}
		var flags []manifest.Word
		for _, flag := range found[0].Flags {
			flags = append(flags, flag.Words...)
		}
		got := [3]string{manifest.Line(flags), manifest.Line(found[0].PathWords), strings.Join(found[0].Paths, " ")}
		if got != want || len(found[0].Shells[0].Prefix) > 0 {
			t.Errorf("%s\ngot %q after %v, want %q", line, got, found[0].Shells[0].Prefix, want)
		}
	}
}

func TestAnyLineIsReadInItsOwnWords(t *testing.T) {
	pieces := strings.Split("jest|mocha |$(|$(find |-name |)|${|V:-|}|`|'|\"|\\|#|\n| |>|2>&1|&&|A=|~|export ", "|")
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		line := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(r, "line"), "")
		for _, c := range manifest.Commands(dir, line, nil) {
			for _, w := range slices.Concat(c.Shells[0].Prefix, c.PathWords) {
				if w.Source == "" || !strings.Contains(line, w.Source) {
					r.Fatalf("%q has no word %q", line, w.Source)
				}
			}
		}
		if got := manifest.ExtendSetting(line, "B", "x"); got != line {
			r.Fatalf("%q became %q", line, got)
		}
	})
}
