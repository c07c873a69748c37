package main

import (
	"cmp"

	"github.com/spf13/cobra"
)

func newDoctorCommand() *cobra.Command {
	var asJSON, load bool
	var framework string
	cmd := &cobra.Command{
		Use:   "doctor [PATH]",
		Short: "Show what was detected, why, and how to mend what is missing",
		Long: "Show the root, runtime, test framework and coverage tool of each project at PATH, and the\n" +
			"confinement on this machine. Without --load it runs none of your code.\n" +
			"It exits 1 if something needed is missing.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			session := newSession(cmd, ".")
			session.Settings.Framework = framework
			report, outcome, err := session.Doctor(cmd.Context(), append(args, ".")[0], load)
			if err != nil {
				return err
			}
			return cmp.Or(printResult(cmd, report, outcome.Report, asJSON), exitFor(outcome))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	cmd.Flags().BoolVar(&load, "load", false, "also load the file, or one file of each project, as gen would")
	cmd.Flags().StringVar(&framework, "framework", "", "examine the project as if it used this framework")
	return cmd
}
