package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/workspace/project"
)

// fault is one small slip in a public function.
type fault struct {
	path, symbol string
	line         int
	change       string
	// sound, faulty and refactored are three versions of the file.
	sound, faulty, refactored string
}

// slips are tried in order, and the first that applies to a line is planted.
var slips = [][2]string{
	{" <= ", " < "}, {" >= ", " > "}, {" < ", " <= "}, {" > ", " >= "}, {" && ", " || "}, {" and ", " or "}, {" || ", " && "}, {" or ", " and "},
	{" === ", " !== "}, {" !== ", " === "}, {" == ", " != "}, {" != ", " == "},
}

// conditions match a line that is a whole `if`, as its head, condition and tail.
var conditions = map[project.Language]*regexp.Regexp{
	project.Python:     regexp.MustCompile(`^(\s*(?:el)?if )([^#]+)(:\s*)$`),
	project.JavaScript: regexp.MustCompile(`^(\s*(?:\} else )?if \()(.+?)(\) (?:\{\s*|(?:return|throw) .*\s*))$`),
	project.Go:         regexp.MustCompile(`^(\s*(?:\} else )?if )([^;]+)( \{\s*)$`),
}

// possibleFaults returns one fault for each condition in a file's public functions.
func possibleFaults(ctx context.Context, path string) ([]fault, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := outline.Parse(ctx, path, text, outline.Options{})
	if err != nil {
		return nil, err
	}
	lines := strings.SplitAfter(string(text), "\n")
	var faults []fault
	for _, decl := range file.API() {
		for i := decl.Line - 1; i < decl.EndLine; i++ {
			parts := conditions[file.Language].FindStringSubmatch(lines[i])
			if parts == nil {
				continue
			}
			with := func(condition string) string {
				return strings.Join(lines[:i], "") + parts[1] + condition + parts[3] + strings.Join(lines[i+1:], "")
			}
			twiceNegated := map[bool]string{true: "not (not (%s))", false: "!(!(%s))"}[file.Language == project.Python]
			for _, slip := range slips {
				if strings.Contains(parts[2], slip[0]) {
					faults = append(faults, fault{
						path: path, symbol: strings.NewReplacer(".__init__", "", ".constructor", "").Replace(decl.Symbol), line: i + 1,
						change: strings.TrimSpace(slip[0]) + " to " + strings.TrimSpace(slip[1]), sound: string(text),
						faulty: with(strings.Replace(parts[2], slip[0], slip[1], 1)), refactored: with(fmt.Sprintf(twiceNegated, parts[2])),
					})
					break
				}
			}
		}
	}
	return faults, nil
}
