package probe

import "cmp"

const (
	comparesPerSite = 4
	comparesInAll   = 256
	largestTable    = 512
)

// Compare is a comparison as it was evaluated.
type Compare struct {
	Site        int
	Op          string
	Left, Right any
}

// Pattern is an operand that is a regular expression.
type Pattern string

// Members is an operand that lists the keys of a map or the items of a slice.
type Members struct{ Items *[]any }

func tracing(site int) bool {
	r := current
	return r != nil && r.Trace && len(r.Compares) < comparesInAll && len(r.bySite[site]) < comparesPerSite
}

// record takes operands that == can compare.
func record(site int, op string, left, right any) {
	r := current
	if r == nil {
		return
	}
	_, isTable := right.(Members)
	for _, i := range r.bySite[site] {
		if c := r.Compares[i]; c.Left == left && (isTable || c.Right == right) {
			return
		}
	}
	if r.bySite == nil {
		r.bySite = map[int][]int{}
	}
	r.bySite[site] = append(r.bySite[site], len(r.Compares))
	r.Compares = append(r.Compares, Compare{site, op, left, right})
}

// Cmp is "a op b". The mutant negates it, and for an ordering the next mutant
// moves its boundary.
func Cmp[T cmp.Ordered](site int, op string, mutant int, a, b T) bool {
	if tracing(site) {
		record(site, op, a, b)
	}
	var holds bool
	switch op {
	case "==":
		return Flip(mutant, a == b)
	case "!=":
		return Flip(mutant, a != b)
	case "<":
		holds = a < b
	case "<=":
		holds = a <= b
	case ">":
		holds = a > b
	default:
		holds = a >= b
	}
	if mutant != 0 && on(mutant+1, a == b) && a == b {
		return !holds
	}
	return Flip(mutant, holds)
}

// Tag passes on the subject of a switch. Each case has a site of its own.
func Tag[T cmp.Ordered](site int, subject T, cases ...T) T {
	for i, c := range cases {
		if tracing(site + i) {
			record(site+i, "==", subject, c)
		}
	}
	return subject
}

// Both passes on the arguments of a function such as strings.HasPrefix. For
// the operator "in", the second is what is looked for.
func Both[A, B any](site int, op string, a A, b B) (A, B) {
	if tracing(site) {
		if op == "in" {
			record(site, op, asText(b), asText(a))
		} else {
			record(site, op, asText(a), asText(b))
		}
	}
	return a, b
}

func asText(operand any) any {
	switch operand := operand.(type) {
	case []byte:
		return string(operand)
	case byte:
		return string(rune(operand))
	case rune:
		return string(operand)
	}
	return operand
}

// Match passes on the text that a regular expression is about to be run on.
func Match[T any](site int, pattern interface{ String() string }, text T) T {
	if tracing(site) {
		record(site, "match", asText(text), Pattern(pattern.String()))
	}
	return text
}

// String returns the expression.
func (p Pattern) String() string { return string(p) }

// Key passes on a key that is about to be looked up.
func Key[M ~map[K]V, K cmp.Ordered, V any](site int, table M, key K) K {
	if tracing(site) && len(table) <= largestTable {
		keys := make([]any, 0, len(table))
		for k := range table {
			keys = append(keys, k)
		}
		record(site, "in", key, Members{&keys})
	}
	return key
}

// Among passes on the arguments of a function such as slices.Contains.
func Among[S ~[]E, E cmp.Ordered](site int, list S, item E) (S, E) {
	if tracing(site) && len(list) <= largestTable {
		items := make([]any, len(list))
		for i, e := range list {
			items[i] = e
		}
		record(site, "in", item, Members{&items})
	}
	return list, item
}
