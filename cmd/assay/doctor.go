package main

import (
	"github.com/spf13/cobra"

	"assay/internal/confine"
	"assay/internal/doctor"
	"assay/internal/workspace/project"
)

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	var framework string
	cmd := &cobra.Command{
		Use:   "doctor [PATH]",
		Short: "Show what was detected, why, and how to mend what is missing",
		Long: "Show the root, runtime, test framework and coverage tool of each project at PATH, and the\n" +
			"confinement on this machine. It runs none of your code. It exits 1 if something needed is missing.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, ".")[0]
			report, err := doctor.Examine(path, ".", project.Options{Framework: project.Framework(framework)}, confine.Probe())
			if err != nil {
				return err
			}
			err = printResult(cmd, report, report.Text(), asJSON)
			if err == nil && !report.OK {
				return exitCode(exitNo)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	cmd.Flags().StringVar(&framework, "framework", "", "examine the project as if it used this framework")
	return cmd
}
