//go:build !linux

package proc

import "time"

// Every program seems asleep here, so a Stopwatch follows the wall clock.

func processorTime(int) (used time.Duration, alive bool) { return 0, false }

func look(int) (family []int, working bool) { return nil, false }
