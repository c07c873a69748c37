package adapter

// Scripter is a library with which a test scripts a database. It is used where the project's own tests import its Path.
// In its templates, "@." stands before a name from the library, and $0 for the script.
type Scripter struct {
	Path string
	// Declaration is that of a function named Open, which takes a *testing.T and returns a database and its script.
	Open, Declaration string
	// Query and Exec expect a statement whose text matches the pattern $1. Controls does so for each that has no text.
	Query, Exec string
	Controls    map[string]string
	// These go on from there: Args with $*, Fails with the error $1, Result with the new key $1 and the count $2, and Rows with what
	// NewRows makes of the names $1, and each AddRow of $*.
	Args, Fails, Result, Rows, NewRows, AddRow string
	// AnyArg matches any argument.
	AnyArg string
}
