package verify

import (
	"strings"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/testfile"
	"assay/internal/runner"
)

func TestOnlyATypeErrorInANewLineIsAssaysOwn(t *testing.T) {
	const old = "const n: number = '1';\n"
	file := testfile.File{TestFile: lang.TestFile{Path: "/p/src/hooks.test.ts", Text: old}}
	for message, want := range map[string]bool{
		"src/hooks.test.ts:2:8 - error TS2722: Cannot invoke an object which is possibly 'undefined'.": true,
		"src/hooks.test.ts(2,8): error TS2722: Cannot invoke an object which is possibly 'undefined'.": true,
		"src/hooks.test.ts:1:7 - error TS2322: Type 'string' is not assignable to type 'number'.":      false,
		"src/hooks.test.ts:2:1 - error TS2304: Cannot find name 'expect'.":                             false,
		"src/hooks.ts:2:8 - error TS2722: Cannot invoke an object which is possibly 'undefined'.":      false,
		"Cannot find module './hooks'": false,
	} {
		report := &runner.Report{LoadErrors: []runner.LoadError{{Message: "Test suite failed to run\n\n" + message}}}
		reason := ownTypeError(report, file, []byte(old+"expect(hooks.describe(2));\n"))
		if strings.HasPrefix(reason, OwnFault) != want {
			t.Errorf("%s\ngives %q", message, reason)
		}
	}
}
