package runner

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"assay/internal/tests"
)

func (r *run) vitest(c call) (launch, error) {
	argv, err := r.program(c, "vitest")
	argv.add("run")
	dropped := "--run -w --watch --ui --open --coverage --reporter --outputFile --bail -u --update --cache --no-cache --allowOnly"
	// Before vitest 1 there is no flag for the cache or for tests of types, an unknown one is an error, and "false" counts as true.
	hasFlags := !strings.HasPrefix(r.Project.PackageVersion("vitest"), "0.")
	if hasFlags {
		argv.add("--no-cache")
	}
	// Tests of types write into node_modules, which confinement forbids.
	if r.Start != nil && hasFlags {
		dropped += " --typecheck"
		argv.add("--typecheck.enabled=false")
	}
	argv.keep(c.flags(dropped, "-t --testNamePattern --changed --shard"))
	// A plain --outputFile replaces the config's, where --outputFile.json cannot be merged into a string.
	argv.add("--reporter=json", "--reporter=dot", "--outputFile="+c.reportFile, "--bail=0", "--allowOnly")
	if c.filter != "" {
		argv.add("--testNamePattern=" + c.filter)
		// Names that are read from the text, before it runs, miss the rows of a table.
		if r.Project.Settings.Get("test.experimental.preParse") != "" {
			argv.add("--experimental.preParse=false")
		}
	}
	if r.Coverage {
		argv.add("--coverage.enabled", "--coverage.reportOnFailure", "--coverage.reporter=lcovonly", "--coverage.reportsDirectory="+c.coverageDir,
			"--coverage.provider="+strings.TrimPrefix(r.coverageTool, "@vitest/coverage-"))
	} else if hasFlags {
		argv.add("--coverage.enabled=false")
	}
	// Under CI, vitest writes no snapshot into the project.
	return launch{argv: append(argv, c.targets()...), env: []string{"CI=1"}, read: r.readVitestJSON}, err
}

func (r *run) jest(c call) (launch, error) {
	argv, err := r.program(c, "jest")
	if c.Launcher != "" {
		argv.add("test")
	}
	// Paths come first, because a flag that takes a list would swallow them.
	argv.keep(c.targets())
	dropped := "--watch --watchAll --coverage --collectCoverage --coverageDirectory --coverageReporters --coverageThreshold --json --outputFile --reporters -b --bail -u --updateSnapshot --ci"
	if len(c.files) > 0 {
		dropped += " -w --maxWorkers -i --runInBand"
		argv.add("--runTestsByPath", "--runInBand")
	}
	argv.keep(c.flags(dropped, "-t --testNamePattern --testPathPattern --testPathPatterns -o --onlyChanged --changedSince --shard"))
	argv.add("--json", "--outputFile="+c.reportFile, "--reporters=default", "--testLocationInResults", "--ci", "--bail=0", "--watchAll=false", "--watchman=false")
	if r.Mirror != nil || r.Start != nil {
		argv.add("--cacheDirectory=" + filepath.Join(r.Scratch, "jest-cache"))
	}
	if c.filter != "" {
		argv.add("--testNamePattern=" + c.filter)
	}
	if r.Coverage {
		argv.add("--coverage", "--coverageReporters=lcovonly", "--coverageDirectory="+c.coverageDir, "--coverageThreshold={}")
	} else {
		argv.add("--coverage=false")
	}
	return launch{argv: argv, read: r.readJestJSON}, err
}

var globSpecial = regexp.MustCompile(`[][{}()!*+@,|]`)

func (r *run) mocha(c call) (launch, error) {
	argv, err := r.program(c, "mocha")
	argv.keep(c.flags("-w --watch -R --reporter -O --reporter-option --reporter-options -b --bail -p --parallel", "-g --grep -f --fgrep -i --invert --spec"))
	argv.add("--reporter", filepath.Join(r.reporters(), "mocha.cjs"), "--no-bail", "--no-parallel", "--no-watch")
	if c.filter != "" {
		argv.add("--grep", c.filter)
	}
	if len(c.files) == 0 {
		argv.keep(c.PathWords)
	} else {
		// mocha adds the config's spec to the files given, so ignore all but these.
		var only []string
		for _, file := range c.files {
			only = append(only, globSpecial.ReplaceAllString(filepath.ToSlash(file), "?"))
		}
		argv.add("--ignore", "!{"+strings.Join(only, ",")+",}")
		argv.add(c.files...)
	}
	return launch{argv: r.underCoverageTool(c, argv), env: []string{"ASSAY_REPORT=" + c.reportFile}, read: r.readRecords}, err
}

// underCoverageTool wraps a command in c8 or nyc.
func (r *run) underCoverageTool(c call, argv arguments) (tool arguments) {
	if !r.Coverage {
		return argv
	}
	temp := map[string]string{"c8": "--temp-directory=", "nyc": "--temp-dir="}[r.coverageTool]
	tool.add(r.Project.Runtime, r.inMirror(r.Project.Script(r.coverageTool)), "--reporter=lcovonly", "--check-coverage=false",
		"--report-dir="+c.coverageDir, temp+c.coverageDir+"-raw")
	return append(tool, argv...)
}

func (r *run) nodeTest(c call) (_ launch, err error) {
	var argv arguments
	argv.add(r.Project.Runtime)
	if c.Launcher != "" {
		argv, err = r.program(c, "")
	}
	if err != nil {
		return launch{}, err
	}
	argv.keep(c.flags("--test --watch --test-reporter --test-reporter-destination --experimental-test-coverage --test-update-snapshots "+
		"--test-coverage-lines --test-coverage-branches --test-coverage-functions", "--test-name-pattern --test-skip-pattern --test-only --test-shard"))
	reporter := filepath.Join(r.reporters(), "node.mjs")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(reporter), "/")}
	argv.add("--test", "--test-reporter="+address.String(), "--test-reporter-destination=stdout")
	if c.filter != "" {
		argv.add("--test-name-pattern=" + c.filter)
		// Node 20 matches a test's own title, not the path to it.
		for _, name := range r.Names {
			for _, rest, ok := strings.Cut(name, tests.InBlock); ok; _, rest, ok = strings.Cut(rest, tests.InBlock) {
				argv.add("--test-name-pattern=^" + quoteForJS(rest) + "$")
			}
		}
	}
	if r.coverageTool == "c8" {
		argv = r.underCoverageTool(c, argv)
	} else if r.Coverage {
		err = os.MkdirAll(c.coverageDir, 0o700)
		argv.add("--experimental-test-coverage", "--enable-source-maps", "--test-reporter=lcov", "--test-reporter-destination="+filepath.Join(c.coverageDir, "lcov.info"))
	}
	return launch{argv: append(argv, c.targets()...), env: []string{"ASSAY_REPORT=" + c.reportFile}, read: r.readRecords}, err
}

func (r *run) bun(c call) (launch, error) {
	var argv arguments
	argv.add(r.Project.Runtime, "test")
	argv.keep(c.flags("--watch --hot --coverage --coverage-reporter --coverage-dir --reporter --reporter-outfile --bail -u --update-snapshots", "-t --test-name-pattern --only --changed --shard"))
	argv.add("--reporter=junit", "--reporter-outfile="+c.reportFile, "--coverage-dir="+c.coverageDir)
	if c.filter != "" {
		argv.add("--test-name-pattern=" + c.filter)
	}
	if r.Coverage {
		argv.add("--coverage", "--coverage-reporter=lcov")
	}
	return launch{argv: append(argv, c.targets()...), read: r.readBunJUnit}, nil
}
