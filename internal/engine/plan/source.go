package plan

import "embed"

// Source is this package's text. The Go worker is built with it, by the project's own
// toolchain, so the package imports only the standard library, and a build constraint
// holds each file to Go 1.23.
//
//go:embed *.go
var Source embed.FS
