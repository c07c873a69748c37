package measure

import "time"

// childrenCPU is zero because Windows keeps no total for a process's children.
func childrenCPU() time.Duration { return 0 }
