package types

// The worker names a thing module:name. These start the names of what no module has.
const (
	// FixtureID is for a fixture of the project or of a library.
	FixtureID = "$fixture:"
	// HelperID is for a maker that the test file defines.
	HelperID = "$helper:"
	// FlagsID is the maker of a combination of flags, whose arguments are its members.
	FlagsID = "$flags:"
	// FakeID is for a result that is one of the plan's own stubs.
	FakeID = "$fake:"
)

// TupleID is the name of a record that is written as a tuple of its fields.
const TupleID = "tuple"
