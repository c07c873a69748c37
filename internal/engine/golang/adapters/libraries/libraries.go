// Package libraries holds what is known of well-known modules. Most need no word
// here: their effects are read from their source, and their constructors give their values.
package libraries

// SystemCalls are the packages whose every function is one. Their source shows no effect.
var SystemCalls = []string{"golang.org/x/sys/unix", "golang.org/x/sys/windows"}
