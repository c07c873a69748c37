package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"assay/lsp"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An editor that dies must not end assay before it has cleaned up.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			paceCollector(serverHeadroom)
			err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), version)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return exitCode(exitNo)
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because editors pass it; there is no other transport")
	cmd.Flags().Int("clientProcessId", 0, "accepted because editors pass it")
	_ = cmd.Flags().MarkHidden("clientProcessId")
	return cmd
}
