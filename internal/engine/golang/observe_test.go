package golang_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"assay/generator"
)

func TestTheProjectsTestsAreRunForTheirCoverageKillsAndInputs(t *testing.T) {
	t.Parallel()
	sum := 7
	for _, char := range "VOUCHER-77" {
		sum = (sum*31 + int(char)) % 1000003
	}
	files := archive(t, "observed")
	files["shop/shop.go"] = strings.ReplaceAll(files["shop/shop.go"], "SUM", strconv.Itoa(sum))
	// A test names only what the files that are run, or tracked, hold.
	files["shop/old_test.go"] += "\n// The rows have a VOUCHER.\n"
	dir := module(t, "1.24", files)

	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "shop/shop.go"}, {Path: "shop/half.go"}}})
	if err != nil {
		t.Fatal(err)
	}
	text, got := "", map[string]generator.TargetResult{}
	for _, file := range result.Tests {
		text += file.Content[len(file.Previous):]
	}
	for _, target := range result.Targets {
		got[target.Symbol] = target
	}
	mustContain(t, text, "Fee(10)", `"VOUCHER-77"`)
	for symbol, want := range map[string]int{"Fee": 1, "Cart.Add": 0, "Digits": 0} {
		target := got[symbol]
		if target.Tests != want || target.Skipped != nil || target.LineCoverage != 1 || target.MutantsKilled != target.Mutants {
			t.Errorf("%s lacks %d tests, and got %+v:\n%s", symbol, want, target, text)
		}
	}
	if half := got["Half"]; half.Tests == 0 {
		t.Errorf("a flaky test was taken to check Half: %+v", half)
	}
	if _, err := os.Stat(filepath.Join(dir, "shop", "written")); err == nil {
		t.Error("a test wrote in the project itself")
	}
}

func TestAFunctionThatOnlyTheProjectsTestsCanCallIsTested(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"a.go": `package sample

import "unsafe"

func Next(p unsafe.Pointer) int { return *(*int)(p) + 1 }
`, "a_test.go": `package sample

import (
	"testing"
	"unsafe"
)

func TestNext(t *testing.T) {
	n := 4
	if Next(unsafe.Pointer(&n)) != 5 {
		t.Fail()
	}
}
`})
	if target := generate(t, dir, "a.go").Targets[0]; target.Skipped != nil || target.MutantsKilled == 0 {
		t.Errorf("got %+v, want it tested", target)
	}
}

func TestEachFunctionSaysThatThePackagesTestsCannotStart(t *testing.T) {
	t.Parallel()
	const startUp = "package sample\n\nimport \"log\"\n\nvar ready = READY\n\nfunc init() {\n\tif !ready {\n\t\tlog.Fatal(\"no broker is set\")\n\t}\n}\n"
	for ready, reason := range map[string]string{"false": "no broker is set", "true": ""} {
		dir := module(t, "1.24", map[string]string{
			"a.go":           "package sample\n\nfunc Twice(n int) int { return 2 * n }\n\nfunc Next(n int) int { return n + 1 }\n",
			"broker_test.go": strings.Replace(startUp, "READY", ready, 1),
		})
		skipped := map[string]string{}
		if reason != "" {
			skipped = map[string]string{"Twice": "no test can run here", "Next": reason}
		}
		mustCover(t, generate(t, dir, "a.go"), skipped)
	}
}
