package ids

import (
	"strconv"
	"strings"
)

// StatementPrefix begins the ID of a Statement.
const StatementPrefix = "sql:"

// Statement is one that a plan's code sends to its database.
type Statement struct {
	// Match is the part of its text by which a test knows it, such as "UPDATE books".
	Match string
	// Caller is the function that sends it, and Nth counts that function's earlier ones with the same Match.
	Caller string
	Nth    int
	// IsPrepared says that it was prepared first.
	IsPrepared bool
	// Reply says what it gets back, and Row names the entry.Row into which that is scanned, if any.
	Reply Reply
	Row   string
}

// Reply is a form of answer.
type Reply string

// The replies.
const (
	Count       Reply = "count"
	OneRow      Reply = "one"
	OptionalRow Reply = "optional"
	ManyRows    Reply = "many"
)

// The Match of each statement that has no text.
const (
	Begin    = "BEGIN"
	Commit   = "COMMIT"
	Rollback = "ROLLBACK"
)

const separator = "\t"

// Head is how its ID begins. The rest is known only once its rows are scanned.
func (s Statement) Head() string {
	return StatementPrefix + strings.Join([]string{s.Match, s.Caller, strconv.Itoa(s.Nth), strconv.FormatBool(s.IsPrepared), ""}, separator)
}

// ID names it as a dependency.
func (s Statement) ID() string { return s.Head() + string(s.Reply) + separator + s.Row }

// StatementOf is the inverse of ID.
func StatementOf(id string) (Statement, bool) {
	rest, found := strings.CutPrefix(id, StatementPrefix)
	parts := strings.Split(rest, separator)
	if !found || len(parts) != 6 {
		return Statement{}, false
	}
	nth, _ := strconv.Atoi(parts[2])
	return Statement{parts[0], parts[1], nth, parts[3] == "true", Reply(parts[4]), parts[5]}, true
}

// Words returns the first word of its Match in capitals, and the last as it is.
func (s Statement) Words() (verb, table string) {
	verb, _, _ = strings.Cut(s.Match, " ")
	return strings.ToUpper(verb), s.Match[strings.LastIndexAny(s.Match, " .")+1:]
}
