// Package suite plans a test file for every language's printer: which cases form
// a table and which values are its columns, what set-up is shared, and what a
// local is called. It does no I/O and writes no code.
package suite
