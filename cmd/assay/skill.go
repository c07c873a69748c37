package main

import (
	"errors"

	"github.com/spf13/cobra"

	"assay/codeactions"
)

func newSkillCommand() *cobra.Command {
	var dir string
	var force bool
	install := &cobra.Command{
		Use:     "install",
		Short:   "Write the test-generator and tdd skills into a folder",
		Example: "  assay skill install\n  assay skill install --dir .claude/skills",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session := newSession(cmd, ".")
			session.Apply = codeactions.Save
			outcome, err := session.InstallSkills(cmd.Context(), dir, force)
			if err != nil {
				return err
			}
			return printResult(cmd, nil, outcome.Report, false)
		},
	}
	install.Flags().StringVar(&dir, "dir", ".agents/skills", "the folder that the agent reads skills from")
	install.Flags().BoolVar(&force, "force", false, "replace files that differ from this version's")
	cmd := &cobra.Command{
		Use:   "skill",
		Short: "Install the skills that teach a coding agent to use assay",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("did you mean 'assay skill install'?") },
	}
	cmd.AddCommand(install)
	return cmd
}
