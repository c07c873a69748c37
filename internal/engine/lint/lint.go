// Package lint is the contract of a project's linters and type checkers. A language
// says which ones a project has, and how to call them. It starts no process itself.
package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Complaint is one thing that a checker objects to.
type Complaint struct {
	// File is spelled as the checker spells it.
	File string
	Line int
	// Rule is the same for complaints of one kind. It is "" if the checker names none.
	Rule, Message string
}

// Checker is a program that judges files, in a copy of the project.
type Checker struct {
	Name string
	// Dir is the folder of the project whose counterpart it runs in.
	Dir string
	// Command returns how to start it. It needs to name no file: their paths, from Dir, are added.
	Command func(Job) (Command, error)
	// Mend are the flags with which it also makes its safe fixes, in place. It may have none.
	Mend []string
	// TakesFolders says that it is given the files' folders in their place.
	TakesFolders bool
	Cache        Cache
	// Read takes its output apart. It is nil for a program that only mends.
	Read func(output string) ([]Complaint, error)
}

// Cache is the kind of folder, outlasting the request, that a checker is too slow without.
type Cache int

// The kinds.
const (
	NoCache Cache = iota
	// SharedCache serves all projects, so it is only for a checker that runs no code of a project's
	// choosing. What such code left there could rewrite another project's tests.
	SharedCache
	OwnCache
)

// Job is what a checker may use.
type Job struct {
	// Copy returns the counterpart of a path of the project.
	Copy func(path string) string
	// Cache is a folder to write to, if the checker has a Cache.
	Cache string
}

// Command is a program to run.
type Command struct {
	Argv, Env []string
}

// Fixed is the Command of a checker that needs nothing of its Job.
func Fixed(argv ...string) func(Job) (Command, error) {
	return func(Job) (Command, error) { return Command{Argv: slices.Clone(argv)}, nil }
}

// Output is how a program ended.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Complaints returns what a checker said. Every checker here exits with 1 if it has a
// complaint, but some also do so on a fault of their own, and then they name no line.
func (c Checker) Complaints(out Output) ([]Complaint, error) {
	var complaints []Complaint
	var err error
	if c.Read != nil {
		complaints, err = c.Read(out.Stdout + "\n" + out.Stderr)
	}
	if out.Code > 1 || out.Code != 0 && len(complaints) == 0 {
		return nil, fmt.Errorf("it exited with %d: %s", out.Code, strings.TrimSpace(out.Stderr+"\n"+out.Stdout))
	}
	return complaints, err
}

// Lines reads a complaint from each line that matches a pattern, whose groups are named file, line, rule and message.
func Lines(pattern string) func(string) ([]Complaint, error) {
	compiled := regexp.MustCompile(`(?m)^` + pattern + `\r?$`)
	return func(output string) (complaints []Complaint, _ error) {
		for _, match := range compiled.FindAllStringSubmatch(output, -1) {
			group := func(name string) string {
				if i := compiled.SubexpIndex(name); i >= 0 {
					return match[i]
				}
				return ""
			}
			line, _ := strconv.Atoi(group("line")) // It matched digits.
			complaints = append(complaints, Complaint{group("file"), line, group("rule"), group("message")})
		}
		return complaints, nil
	}
}

// Place is the usual start of a pattern for Lines: the file, the line and perhaps the column.
const Place = `(?P<file>\S.*?):(?P<line>\d+)(?::\d+)?: `

var jsonStart = regexp.MustCompile(`(?m)^(\[\s*[{\]]|\{)`)

// JSON decodes the report in some output, which may have warnings around it.
func JSON(output string, into any) error {
	start := jsonStart.FindStringIndex(output)
	if start == nil {
		return errors.New("it printed no report")
	}
	return json.NewDecoder(strings.NewReader(output[start[0]:])).Decode(into)
}
