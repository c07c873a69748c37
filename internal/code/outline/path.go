package outline

import (
	"iter"
	"slices"
	"strings"
)

// Path says how code comes by a value: a root, then steps. The root is a
// top-level name or an import, and each step is a member's name, Call or Any.
// So `new Cart().add` is the steps Cart, Call, add, and a local variable is
// replaced by the Path of its value.
type Path string

const (
	// Unknown is a value that could be anything.
	Unknown Path = ""
	// Plain is a value of a built-in type, whose members are not the project's.
	Plain Path = "!"

	// Call is the step from a function to its result, or a type to an instance.
	Call = "()"
	// Any is the step to a member whose name is computed.
	Any = "*"
	// ImportMark starts a root that is a module's specifier. Alone, it is the
	// file's own module.
	ImportMark = "@"
	// FixtureMark starts a root that is the name of a pytest fixture.
	FixtureMark = "%"

	stepSeparator = "\t"
	pathSeparator = "\n"
)

func imported(specifier string) Path { return Path(ImportMark + specifier) }

func (p Path) then(step string) Path { return p + stepSeparator + Path(step) }

func (p Path) isImport() bool {
	return strings.HasPrefix(string(p), ImportMark) && !strings.Contains(string(p), Call)
}

// symbolPath returns the Path of a symbol that the file declares.
func symbolPath(symbol string) Path { return Path(strings.ReplaceAll(symbol, ".", stepSeparator)) }

// Cut splits off the root, or the first step of what an earlier Cut left.
func (p Path) Cut() (first string, rest Path) {
	first, after, _ := strings.Cut(string(p), stepSeparator)
	return first, Path(after)
}

// Join returns the Path followed by the steps of rest.
func (p Path) Join(rest Path) Path {
	if rest == "" {
		return p
	}
	return p.then(string(rest))
}

// Paths is a set of Path in one string, as an index holds millions.
type Paths string

func pack(paths []Path) Paths {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	size := 0
	for _, p := range paths {
		size += len(p) + 1
	}
	var packed strings.Builder
	packed.Grow(size)
	for _, p := range paths {
		packed.WriteString(string(p))
		packed.WriteString(pathSeparator)
	}
	return Paths(packed.String())
}

// All yields each Path.
func (p Paths) All() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for line := range strings.Lines(string(p)) {
			if !yield(Path(strings.TrimSuffix(line, pathSeparator))) {
				return
			}
		}
	}
}
