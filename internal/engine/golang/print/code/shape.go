package code

// Shape says what kind of expression a Text is. Whoever writes one says so, and
// nobody need read it back.
type Shape uint

// The shapes that the text around an expression depends on.
const (
	// Composite is a composite literal.
	Composite Shape = 1 << iota
	// Function is a function literal, and FunctionEntry a key that has one for its value.
	Function
	FunctionEntry
	// Sum is a concatenation of strings, or a union of flags.
	Sum
	Variable
	Nil
	True
	False
	// Addressed goes with the shape of x, in &x.
	Addressed
)

// As returns a text with a shape.
func (t Text) As(shape Shape) Text {
	t.shape = shape
	return t
}

// Shape returns the shape of the whole text, or 0.
func (t Text) Shape() Shape { return t.shape }

// Holds reports whether a text or any piece of it has a shape.
func (t Text) Holds(shape Shape) bool { return (t.shape|t.inner)&shape != 0 }

// Entry writes a keyed element of a composite literal.
func Entry(key any, value Text) Text {
	entry := Cat(key, ": ", value)
	if value.shape == Function {
		return entry.As(FunctionEntry)
	}
	return entry
}

// Address writes &operand.
func Address(operand Text) Text {
	return Cat(Text{parts: []part{{kind: ampersand, text: "&"}}}, operand).As(operand.shape | Addressed)
}

// Indirect writes what a pointer points to.
func Indirect(pointer Text) Text {
	if pointer.shape&Addressed == 0 {
		return Cat("*", pointer)
	}
	pointer.parts = pointer.parts[1:]
	return pointer.As(pointer.shape &^ Addressed)
}
