package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// Options override detection.
type Options struct {
	Framework Framework
	// Language picks among the projects of a folder. A file has its own.
	Language Language
	// Config is used in place of the nearest assay.toml.
	Config *config.Config
}

// Find returns the project of a file or folder, ready to run tests. If its
// runtime or framework is not installed, the error is a *MissingError.
func Find(path string, opts Options) (*Project, error) {
	p, err := Locate(path, opts)
	if err != nil {
		return nil, err
	}
	if err := p.Resolve(); err != nil {
		return nil, err
	}
	return p, nil
}

// Locate is Find without the runtime: it only reads files, starts no process and
// needs nothing installed. The path need not exist. A mistake in assay.toml is
// returned as a *config.Error.
func Locate(path string, opts Options) (*Project, error) {
	if opts.Framework != "" && opts.Framework.Language() == "" {
		return nil, fmt.Errorf("unknown framework %q: choose one of %s", opts.Framework, strings.Join(config.Frameworks, ", "))
	}
	path = RealPath(path)
	dir, language := filepath.Dir(path), LanguageOf(path)
	if disk.IsFolder(path) {
		dir, language = path, folderLanguage(path, opts)
		if language == "" {
			return nil, fmt.Errorf("%s is in no project: found no package.json, pyproject.toml or go.mod in it or above it; name a source file instead", path)
		}
	}
	if language == "" {
		return nil, fmt.Errorf("%s is not a TypeScript, JavaScript, Python or Go file", path)
	}
	if opts.Framework != "" && opts.Framework.Language() != language {
		return nil, fmt.Errorf("%s cannot test %s, which is %s: leave --framework out", opts.Framework, path, language)
	}

	p := &Project{Language: language, Config: opts.Config, Reasons: map[Topic]string{}, Settings: manifest.Settings{}, origin: path}
	dirs := ancestors(dir)
	var err error
	if p.Config == nil {
		if p.Config, err = nearestConfig(dirs); err != nil {
			return nil, err
		}
	}
	if opts.Framework != "" {
		p.choose(opts.Framework, "it was asked for")
	} else if set := Framework(p.Config.Framework); set.Language() == language {
		p.choose(set, "assay.toml names it")
	}

	switch language {
	case JavaScript:
		err = p.locateNode(dirs)
	case Python:
		err = p.locatePython(dirs)
	case Go:
		err = p.locateGo(dirs)
	}
	if err != nil {
		return nil, err
	}
	if p.Config.Dir == "" {
		p.Config = config.Default(p.Root)
	}
	return p, nil
}

// Discover locates every project that has a source or test file under dir, in
// the order of their paths.
func Discover(dir string, opts Options) ([]*Project, error) {
	var projects []*Project
	seen := map[[2]string]bool{}
	files, _, err := CodeFiles(RealPath(dir))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		language := LanguageOf(file)
		folder := [2]string{filepath.Dir(file), string(language)}
		if seen[folder] || isToolingFile(file) || !opts.admit(language) {
			continue
		}
		seen[folder] = true
		p, err := Locate(file, opts)
		if errors.Is(err, errNoModule) {
			continue
		}
		if err != nil {
			return nil, err
		}
		same := func(q *Project) bool { return q.Root == p.Root && q.Language == language }
		if !p.Config.IsIgnored(file) && !slices.ContainsFunc(projects, same) {
			projects = append(projects, p)
		}
	}
	slices.SortStableFunc(projects, func(a, b *Project) int { return strings.Compare(a.Root, b.Root) })
	return projects, nil
}

func (o Options) admit(language Language) bool {
	return (o.Language == "" || o.Language == language) && (o.Framework.Language() == "" || o.Framework.Language() == language)
}

// choose settles the framework, unless a stronger signal already has.
func (p *Project) choose(framework Framework, why string) {
	if p.Framework == "" {
		p.Framework, p.Reasons[TopicFramework] = framework, why
	}
}

func (p *Project) setRoot(dir, why string) {
	p.Root, p.Workspace, p.home, p.Reasons[TopicRoot] = dir, dir, dir, why
}

// setLooseRoot picks a root for files that have no manifest above them.
func (p *Project) setLooseRoot(dirs []string) {
	for _, dir := range dirs {
		if marker := firstPresent(dir, config.FileName, ".git"); marker != "" {
			p.setRoot(dir, "there is no manifest, and it holds "+marker)
			return
		}
	}
	dir := resolve.New().PackageParent(dirs[0])
	name := filepath.Base(dir)
	if (resolve.IsSourceFolder(name) || isTestFolder(name)) && slices.Contains(dirs, filepath.Dir(dir)) {
		dir = filepath.Dir(dir)
	}
	p.setRoot(dir, "there is no manifest above the file")
}

func nearestConfig(dirs []string) (*config.Config, error) {
	for _, dir := range dirs {
		if firstPresent(dir, config.FileName) != "" {
			return config.Load(dir)
		}
	}
	return config.Default(""), nil
}

func folderLanguage(dir string, opts Options) Language {
	if opts.Language != "" {
		return opts.Language
	}
	if opts.Framework != "" {
		return opts.Framework.Language()
	}
	for _, dir := range ancestors(dir) {
		switch {
		case firstPresent(dir, "go.mod") != "":
			return Go
		case firstPresent(dir, manifest.PythonManifests...) != "":
			return Python
		case firstPresent(dir, "package.json") != "":
			return JavaScript
		case firstPresent(dir, pythonMarkers...) != "":
			return Python
		}
	}
	return ""
}

// ancestors lists dir and the folders above it, up to the top of its git repository or an outermost one.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for firstPresent(dir, ".git") == "" && !disk.IsOutermost(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// RealPath makes a path absolute and resolves the links in the part of it that exists.
func RealPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
