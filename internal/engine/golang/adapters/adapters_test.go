package adapters_test

import (
	"testing"

	"assay/internal/engine/golang/adapters"
	"assay/internal/engine/golang/adapters/adapter"
)

func TestTestsThatOnlyRequireGetNoOtherAssertions(t *testing.T) {
	const assert, require = "github.com/stretchr/testify/assert", "github.com/stretchr/testify/require"
	for want, imports := range map[string]map[string]bool{require: {require: true}, assert: {require: true, assert: true}} {
		used := adapters.Used(imports, func(string) bool { return true })
		if got := used.Assertions[adapter.Equal].Path; got != want {
			t.Errorf("beside %v, Equal comes from %s", imports, got)
		}
	}
}
