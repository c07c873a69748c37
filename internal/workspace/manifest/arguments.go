package manifest

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/disk"
)

// pathFlags take a value that could be mistaken for a test path. Any other flag
// takes the next word unless that looks like a path.
var pathFlags = map[string]string{
	Vitest: "-c --config -r --root --dir --exclude --project --reporter --outputFile -t --testNamePattern --environment --shard --coverage.include --coverage.exclude --coverage.reportsDirectory",
	Jest: "-c --config --rootDir --roots --testMatch --testRegex --testPathPattern --testPathPatterns --testPathIgnorePatterns --setupFiles --setupFilesAfterEnv --env " +
		"--testEnvironment --outputFile --reporters -t --testNamePattern --coverageDirectory --collectCoverageFrom --projects --preset --globalSetup --shard",
	Mocha: "-r --require --import --loader --experimental-loader --config --package --file --ignore --exclude --spec --extension -R --reporter -O --reporter-option " +
		"--reporter-options -g --grep -f --fgrep --watch-files -n --node-option -p --project --env-file",
	Node:   "-r --require --import --loader --experimental-loader --env-file --env-file-if-exists --test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --tsconfig --test-shard",
	Bun:    "-r --preload -c --config --env-file --reporter-outfile --coverage-dir -t --test-name-pattern --tsconfig-override --path-ignore-patterns",
	Pytest: "-c -k -m -p -o -W --rootdir --ignore --ignore-glob --deselect --cov --cov-config --cov-report --junitxml --confcutdir --ds --import-mode",
	GoTest: "-run -skip -coverprofile -coverpkg -ldflags -tags",
}

// switches never take a value, though a bare filter may follow them.
const switches = "--test --run --coverage --recursive --watch --ci --runInBand -i --verbose --silent --exit --passWithNoTests -q -v -x -s -race -short"

var (
	// listsFiles matches an expansion that gives paths, where another may give options or a number.
	listsFiles = regexp.MustCompile(`[/*]|\b(?:find|ls|ls-files)\b`)
	findByName = regexp.MustCompile("^(?:\\$\\(|`)(find .*)[)`]$")
)

func (c *Command) readArguments(dir string, words []Word) {
	for i := 0; i < len(words); i++ {
		w := words[i]
		switch {
		case w.Text == "--":
		case strings.HasPrefix(w.Text, "-"):
			name, value, joined := strings.Cut(w.Text, "=")
			flag := Flag{Name: name, Value: value, Words: []Word{w}}
			if !joined && i+1 < len(words) && c.takesValue(dir, name, words[i+1]) {
				i++
				flag.Value, flag.Words = words[i].Text, []Word{w, words[i]}
			}
			c.Flags = append(c.Flags, flag)
		case w.Computed && w.Text == "" && !listsFiles.MatchString(w.Source):
			c.Flags = append(c.Flags, Flag{Words: []Word{w}})
		default:
			c.PathWords, c.Paths = append(c.PathWords, w), append(c.Paths, c.patterns(dir, w)...)
		}
	}
}

func (c *Command) takesValue(dir, flag string, next Word) bool {
	if strings.HasPrefix(next.Text, "-") || slices.Contains(strings.Fields(switches), flag) {
		return false
	}
	return !looksLikePath(dir, next) || slices.Contains(strings.Fields(pathFlags[c.Framework]), flag)
}

func looksLikePath(dir string, w Word) bool {
	if w.Text == "" {
		return listsFiles.MatchString(w.Source)
	}
	return strings.ContainsAny(w.Text, "/*") || slices.Contains(SourceExtensions, path.Ext(w.Text)) || disk.IsFolder(filepath.Join(dir, w.Text))
}

// patterns says which paths a word stands for, those that do not exist yet included.
// In sh an unquoted ** is just *. A pattern that matches nothing goes to mocha
// whole, but Node 20 cannot expand it.
func (c *Command) patterns(dir string, w Word) []string {
	if w.Text == "" {
		return foundBy(w.Source)
	}
	if w.quoted || !strings.Contains(w.Text, "**") {
		return []string{w.Text}
	}
	shallow := strings.ReplaceAll(w.Text, "**", "*")
	matches, _ := doublestar.FilepathGlob(filepath.Join(dir, shallow))
	if len(matches) > 0 || c.Framework == Node {
		return []string{shallow}
	}
	return []string{w.Text}
}

// foundBy returns the patterns of $(find FOLDERS -name PATTERN), and none for any other command.
func foundBy(substitution string) []string {
	match := findByName.FindStringSubmatch(substitution)
	if match == nil {
		return nil
	}
	args := Texts(splitShell(match[1])[0].words[1:])
	firstTest := slices.IndexFunc(args, func(arg string) bool { return strings.IndexAny(arg, "-(!") == 0 })
	if firstTest < 1 {
		return nil
	}
	var patterns []string
	for i := firstTest; i < len(args)-1; i++ {
		negated := args[i-1] == "!" || args[i-1] == "-not"
		if args[i] != "-name" || negated || slices.Contains(args[i+1:min(i+3, len(args))], "-prune") {
			continue
		}
		for _, folder := range args[:firstTest] {
			patterns = append(patterns, path.Join(folder, "**", args[i+1]))
		}
	}
	return patterns
}
