package resolve_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/workspace/resolve"
)

func TestARelativeImportGetsItsAbsoluteName(t *testing.T) {
	nameOf := func(path string) (string, string) {
		return ".", strings.ReplaceAll(strings.TrimSuffix(filepath.ToSlash(path), ".py"), "/", ".")
	}
	for _, c := range []struct{ from, module, want string }{
		{"shop/tax/rates.py", "os.path", "os.path"},
		{"shop/tax/rates.py", ".", "shop.tax"},
		{"shop/tax/rates.py", "..cart.items", "shop.cart.items"},
		{"shop/tax/__init__.py", ".rates", "shop.tax.rates"},
		{"script.py", "...cart", "cart"},
	} {
		if got := resolve.PythonName(c.from, c.module, nameOf); got != c.want {
			t.Errorf("%s in %s = %q, want %q", c.module, c.from, got, c.want)
		}
	}
}
