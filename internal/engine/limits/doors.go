package limits

// The limits on a search at an entry point. Each plan there costs a request and a database, so
// the search makes few, and each for a reason.
const (
	DoorShare        = 1.0 // of a target's time, for each door: it does the work of all the phases of exploring
	DoorChooseShare  = 0.6 // for the mutants that decide which of its cases are kept
	DoorClimbs       = 10  // improvements on the way to a success
	DoorClimbPlans   = 120 // tried in all, on that way
	DoorMoves        = 48  // tried from one plan
	DoorFittings     = 8   // reruns of one plan, each with replies that fit what it was seen to ask
	GuidingFunctions = 120 // of other packages, nearest to a handler first, that get probes: its validators and its store
	Controls         = 10  // of a view, that are each tried
	FirstSights      = 7   // things that a view's first test looks for
	ChangedSights    = 4   // that a later one does
	GoneSights       = 2   // that it says are gone
	ListedRows       = 2   // in a scripted reply: one could not show an order, or a row that is lost
	DoorFollowed     = 5   // plans, one move from the happy path, from which a second is tried
	DoorSteered      = 10  // of one plan's moves, those that come from its comparisons
	DoorCases        = 9   // more than a reader wants for one request
	SchemaRefusals   = 2   // a library refuses every bad field alike: one that is missing and one that is wrong show that it is asked
	FormRefusals     = 1   // likewise, where the handler shows its form again
	FailureCases     = 3   // in which a statement fails, and the code has a line of its own for that
	OptionCases      = 3   // that only show the effect of an optional input
	TableRows        = 3   // two that a list shows, and one that it leaves out
	FilledColumns    = 2   // optional texts in a row, so that a copied value can be told from a lost one
	FilledInputs     = 6   // optional fields in a request's body
	AssertedColumns  = 6   // of a row that the call adds
	AddedRows        = 2   // of one table, that a test looks at one by one
	PageTexts        = 4   // that a test looks for in a page
	PageText         = 80  // characters in one of them
	UnknownKey       = 999 // no row has it, and no page number or count is it by chance
)
