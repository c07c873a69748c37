package probe

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Number is any integer or floating-point type.
type Number interface {
	Integer | ~float32 | ~float64
}

// on reports whether a mutant is switched on, and notes that it was reached
// where it changes a value. Mutant 0 stands for none.
func on(mutant int, changes bool) bool {
	r := current
	if r == nil || mutant == 0 {
		return mutant != 0 && Observing != nil && Observing.On(mutant, changes)
	}
	if r.Mutant == 0 && changes {
		infected.add(mutant)
	}
	return r.Mutant == mutant
}

// Keep is false under the mutant that drops a statement.
func Keep(mutant int) bool { return !on(mutant, true) }

// Flip negates b under the mutant.
func Flip(mutant int, b bool) bool { return b != on(mutant, true) }

// Negate changes the sign of n under the mutant.
func Negate[T Number](mutant int, n T) T {
	hasSignedZero := T(1)/2 != 0
	if on(mutant, n != 0 || hasSignedZero) {
		return -n
	}
	return n
}

// Bump adds one to a constant under the mutant.
func Bump[T Number](mutant int, n T) T {
	if on(mutant, true) {
		return n + 1
	}
	return n
}

// Blank empties a string under the mutant.
func Blank[T ~string](mutant int, s T) T {
	if on(mutant, s != "") {
		return ""
	}
	return s
}

// Add is a + b, or a - b under the mutant.
func Add[T Number](mutant int, a, b T) T { return a + Negate(mutant, b) }

// Sub is a - b, or a + b under the mutant.
func Sub[T Number](mutant int, a, b T) T { return a - Negate(mutant, b) }

// Mul is a * b, or a / b under the mutant.
func Mul[T Number](mutant int, a, b T) T {
	if on(mutant, b == 0 || a*b != a/b) {
		return a / b
	}
	return a * b
}

// Div is a / b, or a * b under the mutant.
func Div[T Number](mutant int, a, b T) T {
	if on(mutant, b == 0 || a*b != a/b) {
		return a * b
	}
	return a / b
}

// Rem is a % b, or a * b under the mutant.
func Rem[T Integer](mutant int, a, b T) T {
	if on(mutant, b == 0 || a*b != a%b) {
		return a * b
	}
	return a % b
}
