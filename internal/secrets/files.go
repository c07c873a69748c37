package secrets

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"assay/internal/disk"
	"assay/internal/git"
	"assay/internal/workspace/project"
)

// mostEntries bounds the files of one ignored folder that get decoys, as it may hold a whole data set.
const mostEntries = 500

var (
	// packageFolder matches the folders of installed packages, which the code gets as they are.
	packageFolder = regexp.MustCompile(`^(?:node_modules|bower_components|vendor|site-packages|__pycache__|__pypackages__|.*\.egg-info|\.(?:tox|nox|eggs|yarn))$`)
	// cacheFolder matches the folders of caches, reports and editors' settings, from which no code is imported.
	cacheFolder = regexp.MustCompile(`^(?:coverage|htmlcov|\.(?:.*[._-])?cache|\.(?:git|hg|idea|vscode|hypothesis|next|output|turbo|vite|nyc_output))$`)
	// outputFolder matches the folders of built and generated code.
	outputFolder = regexp.MustCompile(`^(?:dist|build|out|target|generated|\.nuxt|\.svelte-kit)$`)
	// cacheFile matches the files of caches and reports. Some hold a login.
	cacheFile = regexp.MustCompile(`^(?:\.coverage.*|lcov\.info|\.DS_Store|\..*cache|.*\.(?:vsix|sw[po]))$`)
	// toolFile matches the files that a toolchain or a loader needs as they are.
	toolFile = regexp.MustCompile(`^(?:go\.(?:work|mod|sum|work\.sum)|package(?:-lock)?\.json|[jt]sconfig.*\.json|pyproject\.toml|assay\.toml|\.gitignore|` +
		`(?:yarn|bun|deno|uv|poetry|pdm|Pipfile|Cargo)\.lockb?|pnpm-lock\.yaml|\.pnp\..*|\.(?:python|node)-version|` +
		`.*\.(?:tsbuildinfo|map|d\.[cm]?ts|py[cdoi]|so|dylib|dll|exe|node|wasm|[oa]|mo))$`)
	dotenvFile = regexp.MustCompile(`^\.env(?:\..+)?$`)
	sampleFile = regexp.MustCompile(`\.(?:example|sample|template|dist|defaults)$`)
)

// survey sorts the files that belong to this machine and not to the project.
type survey struct {
	// private files get a decoy.
	private []string
	// withheld folders hold too much, or the wrong kind of thing, for a decoy of each file. A cache's file is withheld too.
	withheld []string
	// caches are those of them whose code is withheld too.
	caches []string
	// missing has the caches, and each file that is withheld elsewhere.
	missing []string
	// made has the code in the others, which the project may import.
	made []string
	// stated files are the project's own: git tracks them, or would.
	stated []string
}

// surveyAround surveys the repository around a folder. The repository is nil
// where git has no say, and only dotenv files count then.
func surveyAround(ctx context.Context, dir string) (*git.Repo, survey, error) {
	repo, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) || err != nil && git.RootOf(dir) == "" {
		return nil, dotenvFilesUnder(dir), nil
	}
	if err != nil {
		return nil, survey{}, err
	}
	ignored, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return nil, survey{}, err
	}
	// A project may lie in an ignored folder of some other repository.
	if slices.ContainsFunc(under(repo.Root, ignored), func(path string) bool { return project.Within(path, dir) }) {
		return nil, dotenvFilesUnder(dir), nil
	}
	var found survey
	err = found.addRepository(ctx, repo, ignored)
	// Git lists both a folder and its files, if each of those is ignored by name.
	for _, paths := range []*[]string{&found.private, &found.withheld, &found.caches, &found.made} {
		slices.Sort(*paths)
		*paths = slices.Compact(*paths)
	}
	return repo, found, err
}

// addRepository sorts the files of a repository, and of those inside it, such as its submodules.
func (s *survey) addRepository(ctx context.Context, repo *git.Repo, ignored []string) error {
	// Git's own folder may hold a token in the address of a remote.
	s.withholdWhole(filepath.Join(repo.Root, ".git"))
	for _, path := range under(repo.Root, ignored) {
		s.add(path)
	}
	files, err := repo.Files(ctx)
	if err != nil {
		return err
	}
	s.stated = append(s.stated, under(repo.Root, files.Tracked)...)
	for _, path := range under(repo.Root, files.Untracked) {
		if isDotenv(path) {
			s.private = append(s.private, path)
		} else {
			s.stated = append(s.stated, path)
		}
	}
	for _, dir := range under(repo.Root, files.Repositories) {
		inner, err := git.Open(ctx, dir)
		// A submodule that is not checked out is an empty folder of the outer one.
		if err != nil || inner.Root == repo.Root {
			s.add(dir)
			continue
		}
		ignored, err := inner.IgnoredEntries(ctx)
		if err == nil {
			err = s.addRepository(ctx, inner, ignored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add sorts the files at or under one ignored path, the shallowest first.
func (s *survey) add(top string) {
	room, roomForJSON := mostEntries, mostEntries
	addIfCode := func(path string) {
		if isJSON(path) {
			roomForJSON--
		}
		if isJSON(path) && roomForJSON >= 0 || project.LanguageOf(path) != "" {
			s.made = append(s.made, path)
		} else {
			s.missing = append(s.missing, path)
		}
	}
	walk(top, func(dir string) bool {
		if !s.enterUnlessCache(dir) {
			return false
		}
		if !outputFolder.MatchString(filepath.Base(dir)) {
			return true
		}
		s.withheld = append(s.withheld, dir)
		walk(dir, s.enterUnlessCache, addIfCode)
		return false
	}, func(path string) {
		if name := filepath.Base(path); cacheFile.MatchString(name) && !dotenvFile.MatchString(name) {
			s.withholdWhole(path)
			return
		}
		if room == 0 {
			s.withheld = append(s.withheld, top)
		}
		room--
		if room < 0 {
			addIfCode(path)
			return
		}
		s.private = append(s.private, path)
	})
}

// enterUnlessCache withholds the whole of a cache, and reports whether a folder is none.
func (s *survey) enterUnlessCache(dir string) bool {
	if !isCache(dir) {
		return true
	}
	s.withholdWhole(dir)
	return false
}

func (s *survey) withholdWhole(path string) {
	s.withheld, s.caches, s.missing = append(s.withheld, path), append(s.caches, path), append(s.missing, path)
}

func dotenvFilesUnder(top string) (found survey) {
	room := mostEntries
	walk(top, func(dir string) bool {
		room--
		return room >= 0 && (dir == top || !isCache(dir) && !outputFolder.MatchString(filepath.Base(dir)))
	}, func(path string) {
		if isDotenv(path) {
			found.private = append(found.private, path)
		}
	})
	return found
}

func under(dir string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func isDotenv(path string) bool {
	return dotenvFile.MatchString(filepath.Base(path)) && !sampleFile.MatchString(path)
}

// walk visits the files at or under a path, the shallowest first, apart from tools'
// own files and installed packages. It looks into a folder only if enter agrees.
func walk(top string, enter func(dir string) bool, visit func(path string)) {
	info, err := os.Lstat(top)
	if err != nil {
		return
	}
	type entry struct {
		path string
		kind fs.FileMode
	}
	for pending := []entry{{top, info.Mode().Type()}}; len(pending) > 0; pending = pending[1:] {
		path, kind := pending[0].path, pending[0].kind
		name := filepath.Base(path)
		switch {
		case kind.IsDir() && !isInstalled(path) && enter(path):
			inside, _ := os.ReadDir(path) // No worker can read what assay cannot.
			for _, each := range inside {
				pending = append(pending, entry{filepath.Join(path, each.Name()), each.Type()})
			}
		case toolFile.MatchString(name) && !dotenvFile.MatchString(name):
		// A link to a file counts, as a .env often is one. A link to a folder may lead anywhere.
		case kind.IsRegular() || kind == fs.ModeSymlink && disk.IsFile(path):
			visit(path)
		}
	}
}

// isInstalled reports whether a folder holds packages, or is a Python or conda environment.
func isInstalled(dir string) bool {
	return packageFolder.MatchString(filepath.Base(dir)) || disk.Exists(filepath.Join(dir, "pyvenv.cfg")) || disk.Exists(filepath.Join(dir, "conda-meta"))
}

func isCache(dir string) bool {
	return cacheFolder.MatchString(filepath.Base(dir)) || disk.Exists(filepath.Join(dir, "CACHEDIR.TAG"))
}
