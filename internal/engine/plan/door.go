//go:build go1.23

package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DoorKind is a way in which an application's users reach its code.
type DoorKind string

// The kinds of door.
const (
	// Route: the call is an HTTP request. Its parameters are named for the parts of one.
	Route DoorKind = "route"
	// Command: the call is a command line, with one parameter for each argument and option.
	Command DoorKind = "command"
	// Query: the call is a plain one, to a function that works on stored rows.
	Query DoorKind = "query"
	// View: the call renders a component with InProps, and Hook one that calls the target. A user then does InActions.
	View DoorKind = "view"
	Hook DoorKind = "hook"
)

// The parameters of a Route. It has only those that it can use, and each but the body is a Record.
const (
	InPath    = "path"
	InQuery   = "query"
	InHeaders = "headers"
	InJSON    = "json"
	InForm    = "form"
)

// IsPart reports whether a Route's parameter is a part of the request.
func IsPart(name string) bool {
	return name == InPath || name == InQuery || name == InHeaders || name == InJSON || name == InForm
}

// Door marks a Callable as an entry point, and describes the environment that its tests set up.
// A plan for one stores some rows, may sign a user in, and then makes the call.
type Door struct {
	Kind DoorKind
	// Method is a Route's, and Address its path with {name} for each part that varies, or a Command's words.
	Method, Address string
	// Tables are the IDs of the callables that store a row, each after those that it refers to.
	Tables []string
	// SignIns are the IDs of the ways to sign in, likeliest first. Each takes a row, or nothing.
	SignIns []string
	// Ambient names the optional parameters that middleware would put into a request, such as who asks.
	// Any parameter of a Route that is neither one of these nor a part of the request only sets the handler up.
	Ambient []string
	// Given names the parameters of a Command that only set it up.
	Given []string
	// IsLoose says that nothing checks a request before the handler does, so that its body or a number in it may be Malformed.
	IsLoose bool
	// HasObjectIDs says that the application's keys are those of a store of documents: 24 hexadecimal digits.
	HasObjectIDs bool
}

// Password is the one that a plan's users have.
const Password = "correct-horse-9"

// Malformed is a text that is no number, address or document.
const Malformed = "not-valid"

// Verb says what a Statement does.
type Verb string

// The verbs. Controls is that of a statement which begins or ends a transaction.
const (
	Reads    Verb = "reading"
	Adds     Verb = "storing"
	Updates  Verb = "updating"
	Deletes  Verb = "deleting"
	Controls Verb = "controlling"
)

// Statement marks a Dependency as one thing that the code asks of a database which the test scripts.
// Its mock is the reply: a List of rows, the Int count of the rows that it changed, or an Error.
type Statement struct {
	Verb Verb
	// Noun is what a reader calls one row of its table.
	Noun string
}

// Table marks a Callable as one that stores a row. The row is of the callable's Result type.
type Table struct {
	// Name is what a Filter and a Column know it by, and Noun what a reader calls one row.
	Name, Noun string
	// Columns has one entry for each of the callable's parameters.
	Columns []Column
}

// Column says what part a parameter plays in its table.
type Column struct {
	// Stored is the name by which a Filter knows it.
	Stored string
	// Key marks the column that identifies a row.
	Key bool
	// Filled says that the store gives it a value if the test does not.
	Filled bool
	// Refers names the table of the row that it points to, and Via is the Name of the Var that does so.
	Refers, Via string
	// Password marks a text that is stored only as a hash.
	Password bool
	// Issued marks no column, but a token that the project can make for a row. A Var can name it.
	Issued bool
}

// Filter is a query's use of a table, which for a Statement is named by its dependency's ID. If it compares a column with a value, those are set.
type Filter struct {
	Table  string `json:"table"`
	Column string `json:"column,omitempty"`
	Value  Value  `json:"value"`
}

// The parts of an Answer whose meaning the engine knows. An adapter may add others.
const (
	StatusPart   = "status"
	ExitPart     = "exit"
	BodyPart     = "body"
	LocationPart = "location"
	// MessagesPart is a List of the texts that the next page will show.
	MessagesPart = "messages"
	// HeaderPart begins the name of a part that is one header.
	HeaderPart = "header "
)

// GivenRow names, in Outcome.Stored, the row that a step stored. It is Null there once it is gone.
func GivenRow(table string, step int) string { return table + "#" + strconv.Itoa(step) }

// SplitStored takes such a name apart. A row that the call added is "table+n", and has the step -1.
// A table's bare name stands for the List of its rows, and is no row.
func SplitStored(name string) (table string, step int, isRow bool) {
	at := strings.LastIndexAny(name, "#+")
	if at < 0 {
		return name, -1, false
	}
	if name[at] == '+' {
		return name[:at], -1, true
	}
	step, _ = strconv.Atoi(name[at+1:])
	return name[:at], step, true
}

// RowMark matches what stands, in the text of a result, for a column of a given row whose value the
// store made up. Its groups are the row's step and the column's name.
var RowMark = regexp.MustCompile("\uE000([0-9]+)\\.(\\w+)\uE000")

// Present is the Name of an Opaque that matches anything but Null.
const Present = "present"

// Expired is the Name of an Opaque for a time that was still to come, and has now passed.
const Expired = "expired"

// Refusal returns the status with which an Answer turns its caller down, or "" for any other value.
func Refusal(result Value) string {
	const leastRefusal = 400
	if result.Kind != Answer {
		return ""
	}
	if exit, isCommand := Lookup(result.Fields, ExitPart); isCommand && exit.Text != "0" {
		return exit.Text
	}
	status, _ := Lookup(result.Fields, StatusPart)
	if code, _ := status.Numeric(); code >= leastRefusal {
		return status.Text
	}
	return ""
}

// NamesField reports whether a member of a table's column says which field of the rows it shows.
func NamesField(member string) bool {
	return slices.Contains([]string{"field", "accessor", "accessorKey", "dataKey", "dataIndex"}, member)
}

// ClassState begins the name of a sight's state that says that it has a class.
const ClassState = "."
