package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/diagnostics"
	"assay/internal/git"
	"assay/internal/workspace/project"
)

// namesOf lists a command's formats, as in "text, json or sarif".
func namesOf[W any](formats map[string]W) string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(formats)), func(name string) bool { return name == "text" || name == "json" })
	return "text, json, " + strings.Join(others[:len(others)-1], ", ") + " or " + others[len(others)-1]
}

func addFormatFlags[W any](cmd *cobra.Command, formats map[string]W, format *string, asJSON *bool) {
	cmd.Flags().StringVar(format, "format", "text", namesOf(formats))
	cmd.Flags().BoolVar(asJSON, "json", false, "short for --format json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
}

// chooseFormat returns the writer that the flags name, and leaves its name in format.
func chooseFormat[W any](cmd *cobra.Command, formats map[string]W, format *string, asJSON bool) (write W, err error) {
	if asJSON && cmd.Flags().Changed("format") && *format != "json" {
		return write, fmt.Errorf("--json and --format %s disagree; pass one of them", *format)
	} else if asJSON {
		*format = "json"
	}
	write, isKnown := formats[*format]
	if !isKnown {
		return write, fmt.Errorf("unknown format %q; use %s", *format, namesOf(formats))
	}
	return write, nil
}

// inRepository respells a path that starts from dir for a code host, which looks for it from the repository's root.
func inRepository(dir, path string) string {
	dir = project.RealPath(dir)
	if rel, err := filepath.Rel(cmp.Or(git.RootOf(dir), dir), filepath.Join(dir, path)); err == nil && path != "" {
		return filepath.ToSlash(rel)
	}
	return path
}

func levelOf(code diagnostics.Code) string {
	if code == diagnostics.FailingTest || code == diagnostics.GateViolation {
		return "error"
	}
	return "warning"
}

// printAnnotations writes the workflow commands of GitHub Actions.
func printAnnotations(w io.Writer, marks []diagnostics.Located) error {
	escapes := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	message, property := strings.NewReplacer(escapes...), strings.NewReplacer(append(escapes, ":", "%3A", ",", "%2C")...)
	for _, d := range marks {
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d,", property.Replace(d.File), d.Line, d.EndLine)
		// Columns are allowed only within one line.
		if d.Line == d.EndLine && d.Column > 0 {
			place += fmt.Sprintf("col=%d,endColumn=%d,", d.Column, d.EndColumn)
		}
		if d.File == "" {
			place = ""
		}
		if _, err := fmt.Fprintf(w, "::%s %stitle=%s::%s\n", levelOf(d.Code), place, d.Code, message.Replace(d.Message)); err != nil {
			return err
		}
	}
	return nil
}

func printSARIF(w io.Writer, marks []diagnostics.Located) error {
	type object = map[string]any
	rules, results := []object{}, []object{}
	for _, code := range slices.Sorted(maps.Keys(diagnostics.Codes)) {
		rules = append(rules, object{"id": code, "shortDescription": object{"text": diagnostics.Codes[code]}})
	}
	for _, d := range marks {
		results = append(results, object{
			"ruleId": d.Code, "level": levelOf(d.Code), "message": object{"text": d.Message},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: d.File}).String()},
				"region":           object{"startLine": d.Line, "endLine": d.EndLine, "startColumn": d.Column, "endColumn": d.EndColumn},
			}}},
		})
	}
	return printJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "assay", "version": version, "rules": rules}},
			"columnKind": "utf16CodeUnits",
			"results":    results,
		}},
	})
}
