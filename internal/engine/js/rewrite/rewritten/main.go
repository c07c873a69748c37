// Rewritten writes a JavaScript file with its probes and mutants in, as a script
// that runs outside a worker, for the benchmark: rewritten SOURCE_FILE OUTPUT_FILE.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"

	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
)

// The directive has effect only as the first statement.
var useStrict = regexp.MustCompile(`^\s*['"]use strict['"]`)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: rewritten SOURCE_FILE OUTPUT_FILE")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(path, output string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := source.Parse(context.Background(), path, string(text))
	if err != nil {
		return err
	}
	probes, err := runtime.Standalone()
	if err != nil {
		return err
	}
	var table rewrite.Table
	body := table.Own(file)
	script := fmt.Sprintf("%s;\n%s\nconst $assay = new $probes.Probes(%d, %d);\n%s", useStrict.Find(text), probes, len(table.Probes), len(table.Mutants), body)
	fmt.Printf("rewritten source: %d probes\n", len(table.Probes))
	return os.WriteFile(output, []byte(script), 0o644)
}
