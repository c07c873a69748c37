package effects_test

import (
	"testing"

	"assay/internal/engine/js/types/effects"
)

func TestAStandInForTheFileSystemIsReadAsThatIs(t *testing.T) {
	for _, module := range []string{"node:fs", "fs-extra", "graceful-fs"} {
		if source := effects.In(module, "readFileSync").Source(); source != effects.Replaceable {
			t.Errorf("a read through %s has the source %d", module, source)
		}
	}
}
