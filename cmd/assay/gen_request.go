package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"assay/codeactions"
)

// maxRequestBytes is far above any list of files and names.
const maxRequestBytes = 4 << 20

// readRequest reads the file that --request names.
func (o *genOptions) readRequest(cmd *cobra.Command, args []string) error {
	if len(args) > 0 || o.request.Changed || o.request.Update || o.request.Call != "" {
		return errors.New("--request lists its own files, so it goes with no PATH, --changed, --update or --call")
	}
	name, source := "the request on stdin", cmd.InOrStdin()
	if o.requestFile != "-" {
		file, err := os.Open(o.requestFile)
		if err != nil {
			return fmt.Errorf("--request: %w", err)
		}
		defer file.Close()
		name, source = o.requestFile, file
	}
	data, err := io.ReadAll(io.LimitReader(source, maxRequestBytes+1))
	if err != nil {
		return fmt.Errorf("--request: %w", err)
	}
	if len(data) > maxRequestBytes {
		return fmt.Errorf("%s is over the limit of %d MiB for a request", name, maxRequestBytes>>20)
	}
	o.input = &codeactions.Input{Name: name, Data: data}
	return nil
}
