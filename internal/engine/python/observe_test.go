package python_test

import (
	"hash/crc32"
	"strconv"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestTheProjectsTestsAreRunForTheirCoverageKillsAndInputs(t *testing.T) {
	t.Parallel()
	files := archive(t, "observed")
	sum := crc32.ChecksumIEEE([]byte("VOUCHER-77 10 2"))
	files["shop.py"] = strings.Replace(files["shop.py"], "SUM", strconv.FormatUint(uint64(sum), 10), 1)
	dir := testkit.Project(t, "pytest", files)
	testkit.Commit(t, dir)

	request := generator.Request{Dir: dir}
	for _, symbol := range []string{"fee", "Cart.add", "Wallet.redeem", "total"} {
		request.Targets = append(request.Targets, generator.Target{Path: "shop.py", Symbol: symbol})
	}
	result, err := generator.Generate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	got := saved(t, dir, result)
	got.has("fee(10)", "wallet.earn(10)", `wallet.redeem("VOUCHER-77", Tier.GOLD) == "redeemed"`)
	if fee := got.target("fee"); fee.Tests != 1 || fee.LineCoverage != 1 || fee.MutantsKilled != fee.Mutants {
		t.Errorf("fee lacks only its boundary, and got %+v:\n%s", fee, got.text)
	}
	for _, symbol := range []string{"Cart.add", "total"} {
		if r := got.target(symbol); r.Tests != 0 || r.Skipped != nil || r.LineCoverage != 1 || r.MutantsKilled != r.Mutants {
			t.Errorf("%s is well tested, and got %+v:\n%s", symbol, r, got.text)
		}
	}
}
