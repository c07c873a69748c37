package adapter

import "regexp"

// Mapper is a library that wraps a database's handle, and scans rows into structs by the names of their columns.
type Mapper struct {
	Path string
	// Handle names its type for a database. Wrap is the template that makes one of the handle $0 and the driver's name $1.
	Handle, Wrap string
	// Openers are the functions whose first string is that name.
	Openers []string
	// Sends matches the symbols of the functions and methods that send a statement.
	Sends *regexp.Regexp
	// Fills names those that send a query, and scan the reply into the argument before its text.
	// ScansStruct is the method that scans one row of a reply into its argument.
	Fills       []string
	ScansStruct string
	// Tag is the key under which a field names its column. One without has its own name in lower case.
	Tag string
}
