package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	serverHeadroom = 48 << 20
	// A search makes garbage fast, and the collector would take a core from its worker.
	searchHeadroom = 400 << 20

	leastPercent = 40
	mostPercent  = 800
)

// paceCollector keeps a small heap from being collected often, and a large
// workspace's from doubling: it allows about so many bytes of garbage. It sets the pace again after each collection.
func paceCollector(headroom uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector(headroom) }, struct{}{})
}
