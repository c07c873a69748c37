// Package adapters lists the libraries that are trusted to run unconfined.
package adapters

// Python are the packages that only compute, also as they load.
var Python = []string{"typing_extensions"}
