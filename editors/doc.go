// Package editors holds the editor clients. Its Go code is only their tests,
// which install the release in real editors and use it as a new user would.
package editors
