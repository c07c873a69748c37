package types

// Staging says how the calls of a test at a door are written. Its texts are the templates of doors/contract.py.
type Staging struct {
	// Needs are the fixtures that the test must have, and its marks with "mark:" before them.
	Needs []string
	// Settle is the statement after which the store holds only what was committed.
	Settle string
	// Twin is the ID of the plain call that a door stands for, if it is one.
	Twin string

	// One of these is set for a request or a command, for a call that stores a row, and for a way to sign in.
	Knock  *Knock
	Row    *Row
	SignIn *struct{ Statement, Headers, Client string }
}

// Knock is a request or a command.
type Knock struct {
	// Call is a function, and the arguments that come before the address or the words.
	Call   []string
	Client string
	// Parts reads each part of the answer.
	Parts map[string]string
	// Keywords has the keyword of each parameter that is passed by one, and then any that go with it.
	Keywords map[string][]string
	// Flags has those of a command's parameters for true and for false. An argument has neither.
	Flags map[string][2]string
}

// Row is how a table's rows are stored and read.
type Row struct {
	Insert, Find                                                [][]string
	Every, Only, Found, Save, Commit, Read, Refresh, Annotation string
	// Assign and Check are for its passwords, and Issue for its tokens, by column.
	Assign, Check, Issue map[string]string
}

// Definition is a fixture or a helper. One that the project has comes with no Text.
type Definition struct {
	Text, Annotation string
	IsFixture        bool
	// Needs are the fixtures that a fixture asks for.
	Needs []string
}
