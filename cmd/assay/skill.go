package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/editors/skills"
	"assay/internal/save"
)

func newSkillCommand() *cobra.Command {
	var dir string
	var force bool
	install := &cobra.Command{
		Use:     "install",
		Short:   "Write the test-generator and tdd skills into a folder",
		Example: "  assay skill install\n  assay skill install --dir .claude/skills",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return installSkills(cmd, dir, force) },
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

// installSkills writes nothing if that would replace a file that someone may have edited.
func installSkills(cmd *cobra.Command, dir string, force bool) error {
	if dir == "" {
		return errors.New("--dir needs a folder")
	}
	all := skills.All()
	paths, previous := make([]string, len(all)), make([][]byte, len(all))
	for i, skill := range all {
		var err error
		paths[i] = filepath.ToSlash(filepath.Join(dir, skill.Name, "SKILL.md"))
		switch previous[i], err = os.ReadFile(paths[i]); {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("cannot install into %s: %w", dir, err)
		case err == nil && string(previous[i]) != skill.Text && !force:
			return fmt.Errorf("%s differs from this version's, so nothing was written; pass --force to replace it", paths[i])
		}
	}
	for i, skill := range all {
		if err := save.File(paths[i], []byte(skill.Text), previous[i]); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Installed", paths[i])
	}
	return nil
}
