//go:build assayworker

package probe

import _ "unsafe" // for go:linkname

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(log systemLog)

// A variable is set before any init function runs, whatever the order of files.
var _ = func() bool { setSystemLog = setLogger; return true }()
