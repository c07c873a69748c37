package framework

import (
	"regexp"
	"strings"
)

// A test file may borrow another framework's mocks, so these serve all.
var (
	spies          = regexp.MustCompile(`\b(spyOn|stub|sinon\.replace|replaceProperty|mock\.method)\(`)
	changesLoading = regexp.MustCompile(`@\w+-environment\b|\.(mock|doMock|setMock|unstable_mockModule|enableAutomock|module|stubGlobal|hoisted)\(`)
	// onlySpies matches a mock that changes nothing until a test asks.
	onlySpies = regexp.MustCompile(`\.mock\([^,]+,\s*\{\s*spy:\s*true,?\s*\},?\s*\)`)
)

// Spies reports whether some code replaces a function until somebody restores it.
func Spies(code string) bool { return spies.MatchString(code) }

// ChangesLoading reports whether some code has a runner change what modules find as they load.
func ChangesLoading(code string) bool {
	return changesLoading.MatchString(onlySpies.ReplaceAllString(code, ""))
}

var formatting = strings.NewReplacer(" ", "", "\t", "", "\n", "", ",", "", "'", `"`)

// IsSameCall reports whether two calls differ at most as a formatter would make them.
func IsSameCall(a, b string) bool { return formatting.Replace(a) == formatting.Replace(b) }
