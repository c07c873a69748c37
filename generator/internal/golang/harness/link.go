//go:build assayworker

package harness

import _ "unsafe" // for go:linkname

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(log systemLog)

func init() { setSystemLog = setLogger }
