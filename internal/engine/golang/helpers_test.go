package golang_test

import (
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func mustLack(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestValuesComeFromTheProjectsHelpersAndGoByTheirNames(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "helpers"))
	result := generate(t, dir, "shop/shop.go")
	mustLack(t, findings(result), "Depth")
	// No store can be made, so only the first branch of Depth is in reach.
	result.Targets = slices.DeleteFunc(result.Targets, func(target generator.TargetResult) bool { return target.Symbol == "Depth" })
	mustCover(t, result, map[string]string{"Ticket": "stock.tickets"})
	for name, parts := range map[string][]string{
		"Ledger_Note":   {"l := ledger(t)"},
		"Catalog_First": {`catalog, cleanup := loadCatalog(t, `, "t.Cleanup(cleanup)", `"EMMA"`},
		"Greeting":      {"fixedClock{hour: 12}"},
		"Restock":       {"memory.NewShelf()", "fakeInventory{"},
		"Label":         {"stock.Settings = stock.NewSettings()"},
		"Till_Euros":    {"NewTill("},
		"Check":         {"errors.Is(err, stock.ErrNoName)"},
		"Grant":         {"want: Read | Write"},
		"CanPublish":    {"for Write | Share"},
		"Find":          {"got != Guest"},
		"IsKnown":       {"IsKnown(Guest)"},
		"Position":      {"want: NotFound"},
	} {
		mustContain(t, testOf(t, result, name), parts...)
	}
	mustLack(t, result.Tests[0].Content, "fakeClock", "brokenTill", "remoteTill", "cyclic", "disk", "eager")
	mustPass(t, dir, "./shop")
	mustAddNothing(t, dir, "shop/shop.go")
}

func TestAnExternalTestUsesHelpersThatImportThePackage(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.21", archive(t, "helpers"))
	result := generate(t, dir, "cart/cart.go")
	// Fail shows only after a hundred calls, and the tests of State make those.
	mustCover(t, result, map[string]string{"Breaker.Fail": "body emptied"})
	mustContain(t, result.Tests[0].Content, ":= fullCart(t)", "carttest.Rates(t)", "for i := 0; i < 100; i++ {", "breaker.Fail(int64(i))")
	mustCatch(t, dir, "cart/cart.go", ">= mostFailures", "> mostFailures")
}

func TestAHelperThatDoesNotCompileLeavesTheSourceLoadable(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"a.go": "package sample\n\ntype Box struct{ N int }\n\nfunc Size(b Box) int { return b.N }\n"})
	testkit.Write(t, dir, map[string]string{"b_test.go": "package sample\n\nfunc box() Box { return missing }\n"})
	if skipped := generate(t, dir, "a.go").Targets[0].Skipped; skipped == nil || !strings.Contains(*skipped, "undefined: missing") {
		t.Errorf("the reason is %v, want the test file's own error", skipped)
	}
}

func TestAHelpersOtherResultsAreUsedAndItsRecorderIsRead(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "contexts"))
	result := generate(t, dir, "pages/pages.go")
	mustCover(t, result, nil)
	mustContain(t, testOf(t, result, "Gone"), "rec, exchange := rig.Visit()", "rec.Code", "rec.Body.String()")
	mustContain(t, testOf(t, result, "Twice"), "_, allowance, err := rig.Site(context.Background(), t)")
	mustCatch(t, dir, "pages/pages.go", "http.StatusGone", "http.StatusOK")
	mustAddNothing(t, dir, "pages/pages.go")
}

func TestAContextWithNoHelperIsBuiltAroundARecorder(t *testing.T) {
	t.Parallel()
	files := archive(t, "contexts")
	delete(files, "rig/exchange.go")
	result := generate(t, module(t, "1.24", files), "pages/pages.go")
	mustContain(t, testOf(t, result, "Gone"), "web.NewExchange(rec, ", "rec.Body.String()")
}

func TestGettersAndProcessorsAreUsedAndNotCounted(t *testing.T) {
	t.Parallel()
	result := generate(t, module(t, "1.24", archive(t, "contexts")), "parts/parts.go")
	// No test can make the journal, which Title does not ask for.
	mustContain(t, testOf(t, result, "Title"), "fakeApp{")
	mustContain(t, testOf(t, result, "Prepare"), `"pool `)
	mustLack(t, result.Tests[0].Content, "settingsCalls", "Workers(")
	if found := findings(result); found != "" {
		t.Errorf("a fake's missing part is blamed on the code:\n%s", found)
	}
}
