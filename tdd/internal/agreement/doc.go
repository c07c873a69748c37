// Package agreement holds the tests that the marks, the generator and the gate
// understand a project alike. It lies here so that it may look inside the gate.
package agreement
