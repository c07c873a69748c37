package secrets

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/git"
)

// mostEntries bounds the look into one ignored folder, which may hold a whole data set.
const mostEntries = 500

var (
	// toolFolder matches the folders that hold packages, builds, caches and editors' settings.
	toolFolder = regexp.MustCompile(`^(?:node_modules|bower_components|vendor|site-packages|__pycache__|__pypackages__|dist|build|out|target|` +
		`coverage|htmlcov|generated|.*\.egg-info|.*[._-]cache|\.(?:git|hg|idea|vscode|tox|nox|eggs|hypothesis|next|nuxt|svelte-kit|output|turbo|vite|yarn|nyc_output))$`)
	// toolFile matches the files that a toolchain or a loader needs as they are, and those that no program reads.
	toolFile = regexp.MustCompile(`^(?:go\.(?:work|mod|sum|work\.sum)|package(?:-lock)?\.json|[jt]sconfig.*\.json|pyproject\.toml|assay\.toml|\.gitignore|` +
		`.*[.-]lock(?:b|\.yaml)?|\.pnp\..*|\.(?:python|node)-version|\.coverage.*|lcov\.info|\.DS_Store|\..*cache|` +
		`.*\.(?:tsbuildinfo|map|d\.[cm]?ts|py[cdoi]|so|dylib|dll|exe|node|wasm|[oa]|mo|vsix|sw[po]))$`)
	dotenvFile = regexp.MustCompile(`^\.env(?:\..+)?$`)
	sampleFile = regexp.MustCompile(`\.(?:example|sample|template|dist|defaults)$`)
)

// installMarkers are found in Python and conda environments, tagged caches and other repositories.
var installMarkers = []string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".git"}

// privateFiles lists the files that belong to this machine and not to the project.
// The repository is nil where git has no say, and only dotenv files count then.
func privateFiles(ctx context.Context, dir string) (repo *git.Repo, files []string, err error) {
	repo, err = git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) || err != nil && git.RootOf(dir) == "" {
		return nil, dotenvFiles(walk(entriesOf(dir)...)), nil
	}
	if err != nil {
		return nil, nil, err
	}
	ignored, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return nil, nil, err
	}
	ignored = under(repo.Root, ignored)
	// A project may lie in an ignored folder of some other repository.
	if slices.ContainsFunc(ignored, func(path string) bool { return holds(path, dir) }) {
		return nil, dotenvFiles(walk(entriesOf(dir)...)), nil
	}
	untracked, err := repo.Untracked(ctx)
	files = dotenvFiles(under(repo.Root, untracked))
	for _, path := range ignored {
		files = append(files, walk(path)...)
	}
	slices.Sort(files)
	return repo, slices.Compact(files), err
}

func under(dir string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func dotenvFiles(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		return !dotenvFile.MatchString(filepath.Base(path)) || sampleFile.MatchString(path)
	})
}

// walk lists the files at or under some paths that are no tool's, the shallowest first.
func walk(pending ...string) (files []string) {
	for i := 0; i < len(pending) && i < mostEntries; i++ {
		path, name := pending[i], filepath.Base(pending[i])
		// A link to a file counts, as a .env often is one. A link to a folder may lead anywhere.
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case info.Mode().IsRegular() && (dotenvFile.MatchString(name) || !toolFile.MatchString(name)):
			files = append(files, path)
		case info.IsDir() && !isToolFolder(path):
			pending = append(pending, entriesOf(path)...)
		}
	}
	return files
}

func entriesOf(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // No worker can read what assay cannot.
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func isToolFolder(dir string) bool {
	if info, err := os.Lstat(dir); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return true
	}
	return toolFolder.MatchString(filepath.Base(dir)) ||
		slices.ContainsFunc(installMarkers, func(marker string) bool { return exists(filepath.Join(dir, marker)) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func holds(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}
