package compiler

import "assay/internal/engine/plan"

// Subject is the kind of node that a Question is about.
type Subject string

// The subjects.
const (
	Parameter Subject = "parameter"
	Field     Subject = "field"
	// Result is what a function returns, and Call what one call of it does.
	Result Subject = "result"
	Call   Subject = "call"
	// Reply is a Result that a test makes, and so needs as much of as of an input.
	Reply Subject = "reply"
	// Guard is the type that a call narrows its argument to, if it does.
	Guard Subject = "guard"
)

// Question asks for the type of the innermost node of some kind around a place.
type Question struct {
	File string `json:"file"`
	// At counts UTF-16 units, from after any byte-order mark.
	At    int     `json:"at"`
	About Subject `json:"about"`
}

// Kind tags a Shape.
type Kind string

// The kinds. Any other stands for a type that could not be read.
const (
	Builtin       Kind = "builtin"   // Name is a keyword or one of the Builtins, and Parts are its arguments
	Literal       Kind = "literal"   // Value
	Constant      Kind = "constant"  // the symbol that a constant holds
	Template      Kind = "template"  // Texts, with Parts between them
	Union         Kind = "union"     // Parts
	Tuple         Kind = "tuple"     // Parts
	List          Kind = "list"      // Parts, which are alike, and any number more
	Enum          Kind = "enum"      // Members have values
	EnumMember    Kind = "member"    // the one called Name, of the enum Of
	Function      Kind = "function"  // takes Parts and returns Of
	Object        Kind = "object"    // Members
	Generic       Kind = "generic"   // an Object whose name needs type arguments
	TypeParameter Kind = "parameter" // Name, and its constraint Of
	Narrowed      Kind = "narrowed"  // some of the values of Of, as with a brand
)

// ID is the place of a Shape in Answers. The zero ID is a type that could not be read.
type ID int

// Shape is a type as the compiler sees it. See src/wire.ts.
type Shape struct {
	Kind Kind
	Name string
	// File is the project's file that declares Name. Import reaches one that is declared elsewhere.
	File   string
	Import *Import

	Of      ID
	Parts   []ID
	Members []Member
	Value   plan.Value
	Texts   []string
	// Loose says that the type demands more than a test can write, such as private members or overloads.
	Loose bool
	// Narrower are the subtypes of an Object that the code's guards test for.
	Narrower []ID
	// Constructs is set for a class that Import reaches.
	Constructs *Constructor
}

// Import is as in catalog.Binding.
type Import struct {
	Package, Export, Local string
	Path                   []string
}

// Member is a property, a parameter, or a member of an enum.
type Member struct {
	Name string
	// Type is nil for a member of a large type that the code does not use.
	Type     *ID
	Optional bool
	// Tag marks the member that tells one kind of the object from another.
	Tag   bool
	Value plan.Value
}

// Constructor describes a class from outside the project.
type Constructor struct {
	Params []Member
	// Waits says that one of its methods returns a promise.
	Waits   bool
	IsError bool
}

// Answers holds what the compiler said.
type Answers struct {
	To     map[Question]ID
	Shapes []Shape
}

// Shape returns the shape with an ID.
func (a *Answers) Shape(id ID) Shape {
	if id < 0 || int(id) >= len(a.Shapes) {
		return Shape{}
	}
	return a.Shapes[id]
}

// request is the child's input.
type request struct {
	File      string            `json:"file"`
	Questions []Question        `json:"questions"`
	Used      []string          `json:"used"`
	Builtins  []string          `json:"builtins"`
	Configs   []string          `json:"configs"`
	Root      string            `json:"root"`
	UserHome  string            `json:"userHome"`
	Overlay   map[string]string `json:"overlay"`
	Decoys    []string          `json:"decoys"`
	Withheld  []string          `json:"withheld"`
	Caches    []string          `json:"caches"`
	Limits    map[string]int    `json:"limits"`
}
