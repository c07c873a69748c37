// Rewritten builds a package's own tests against its rewritten source, for the
// benchmark to run: rewritten SOURCE_FILE SCRATCH_FOLDER TEST_BINARY.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"assay/internal/engine/golang/worker"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: rewritten SOURCE_FILE SCRATCH_FOLDER TEST_BINARY")
	}
	suite, err := worker.BuildSuite(context.Background(), os.Args[1], os.Args[2])
	if err == nil {
		err = os.Rename(suite.Binary, os.Args[3])
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rewritten source: %d probes\n", suite.Probes)
}
