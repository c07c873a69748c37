package types

import (
	"slices"
	"strings"
	"unicode"
)

var keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else
	except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// IsIdentifier reports whether a variable may have a name.
func IsIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != "" && !slices.Contains(keywords, name)
}

// SplitName splits "module:Qualified.name". The module is empty for the unit's own names and for builtins.
func SplitName(name string) (module, dotted string) {
	if module, dotted, ok := strings.Cut(name, ":"); ok {
		return module, dotted
	}
	return "", name
}

// IsConstant reports whether a name is surely a constant's. Only a class's member is, such as an enum's.
func IsConstant(name string) bool {
	_, dotted := SplitName(name)
	root, _, isMember := strings.Cut(dotted, ".")
	return isMember && (root != strings.ToLower(root) || root == "timezone")
}

// LastPart returns what follows the last dot or colon.
func LastPart(dotted string) string { return dotted[strings.LastIndexAny(dotted, ".:")+1:] }
