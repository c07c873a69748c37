package suite_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

func scopeWith(reserved ...string) *suite.Scope {
	return suite.NewScope(suite.Spelling{
		Reserved: func(name string) bool { return slices.Contains(reserved, name) },
		Instead:  func(name string) string { return name + "Value" },
	})
}

func TestOnlyARepeatedNameGetsANumber(t *testing.T) {
	scope := scopeWith("list")
	got := []string{scope.Take("cart"), scope.Take("cart"), scope.Take("list"), scope.Take("list"), scope.Shadow("list")}
	scope.Release("cart")
	got = append(got, scope.Take("cart"))
	if want := []string{"cart", "cart2", "listValue", "list2", "list", "cart"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesNeverCollideOrShadow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pool := []string{"a", "a2", "a3", "aValue", "aValue2", "a22", "b", "bValue"}
	for range 500 {
		var used []string
		for range random.IntN(5) {
			used = append(used, pool[random.IntN(len(pool))])
		}
		scope := scopeWith(slices.Clone(used)...)
		for range 12 {
			name := scope.Take(pool[random.IntN(len(pool))])
			if slices.Contains(used, name) {
				t.Fatalf("got %q after %q", name, used)
			}
			used = append(used, name)
		}
	}
}

func TestAResultIsNamedForWhatItIs(t *testing.T) {
	for want, c := range map[string]*plan.Callable{
		"Cart":   {Name: "load", Result: &plan.Type{Kind: plan.Instance, Name: "shop.cart:Cart"}},
		"Cache":  {Name: "Cache", Form: plan.Constructor},
		"Order":  {Name: "createOrder"},
		"ledger": {Name: "open_ledger"},
		"result": {Name: "generate", Result: &plan.Type{Kind: plan.Set, Name: "frozenset"}},
	} {
		if got := suite.ResultName(c); got != want {
			t.Errorf("the result of %s is called %q, want %q", c.Name, got, want)
		}
	}
}
