package js_test

import (
	"strconv"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestTheProjectsTestsAreRunForTheirCoverageKillsAndInputs(t *testing.T) {
	sum := 7
	for _, char := range "VOUCHER-77" {
		sum = (sum*31 + int(char)) % 1000003
	}
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			files := archive(t, "observed")
			imports := ""
			if module := map[string]string{"vitest": "vitest", "bun": "bun:test", "node": "node:test"}[framework]; module != "" {
				imports = `import { beforeEach, describe, it } from "` + module + `";`
			}
			hook := "beforeEach("
			if framework == "node" {
				hook = "it.beforeEach("
			}
			for name, text := range files {
				files[name] = strings.NewReplacer("IMPORTS", imports, "beforeEach(", hook, "SUM", strconv.Itoa(sum)).Replace(text)
			}
			s := newSample(t, framework, files)
			if framework == "jest" {
				s.useNativeESM()
			}
			testkit.Commit(t, s.dir)

			got := s.generate("src/shop.js:fee", "src/shop.js:Cart.add", "src/shop.js:redeem")
			got.wantText("fee(10)", `"VOUCHER-77"`)
			if fee := got.target("fee"); fee.Tests != 1 || fee.LineCoverage != 1 || fee.MutantsKilled != fee.Mutants {
				t.Errorf("fee lacks only its boundary, and got %+v:\n%s", fee, got.text)
			}
			if add := got.target("Cart.add"); add.Tests != 0 || add.Skipped != nil || add.LineCoverage != 1 || add.MutantsKilled != add.Mutants {
				t.Errorf("add is well tested, and got %+v:\n%s", add, got.text)
			}
		})
	}
}
