package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/confine"
	"assay/internal/mirror"
)

// shield protects the user's packages from a run that is not confined.
func (r *run) shield(ctx context.Context) confine.Shield {
	// An environment may lie outside the project, as Poetry's does.
	paths := slices.Clone(r.Project.SitePackages())
	for _, environment := range []string{r.Project.Environment(), os.Getenv("UV_PROJECT_ENVIRONMENT")} {
		if filepath.IsAbs(environment) {
			paths = append(paths, environment)
		}
	}
	if r.Mirror != nil {
		paths = append(paths, r.Mirror.Linked()...)
	} else {
		paths = append(paths, mirror.Installed(ctx, r.Project.Workspace)...)
	}
	return confine.Shield{Paths: paths, Scratch: r.work}
}

// installerSettings are for a test command that goes through a package manager,
// such as `uv run pytest` or `poetry run pytest`.
func (r *run) installerSettings() (env []string) {
	environment := r.Project.Environment()
	if environment == "" || r.configuredCommand() == "" {
		return nil
	}
	// Poetry and Pipenv know an environment by the project's path. For a copy
	// they would make a new, empty one in the user's cache, unless one is active.
	if r.Mirror != nil {
		env = append(env, "VIRTUAL_ENV="+environment)
	}
	// uv installs the project anew before it runs anything, and must not fail at that.
	if !confine.CanLayer() {
		env = append(env, "UV_NO_SYNC=1")
	}
	return env
}
