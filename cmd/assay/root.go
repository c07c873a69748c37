package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"assay/codeactions"
)

// version is stamped in by the release build.
var version = "devel"

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "assay",
		Short:         "Write real tests by running the code, and hold changes to test-first work",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("assay {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		newDoctorCommand(),
		newGateCommand(),
		newGenCommand(),
		newMutateCommand(),
		newLoopCommand(),
		newCheckCommand(),
		newBehaveCommand(),
		newSkillCommand(),
		newServeCommand(),
		newVersionCommand(),
	)
	return root
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "assay", version)
			return err
		},
	}
}

// newSession returns one for work in dir, whose notes go to standard error.
func newSession(cmd *cobra.Command, dir string) codeactions.Session {
	return codeactions.Session{Dir: dir, Note: func(note string) { fmt.Fprintln(cmd.ErrOrStderr(), "assay:", note) }}
}

// printResult writes a command's result as JSON, or else its text.
func printResult(cmd *cobra.Command, result any, text string, asJSON bool) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

// printJSON writes the one document that --json promises.
func printJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// printable keeps text from the user's code from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}
