package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

//go:embed corpus.json
var corpusJSON []byte

var languages = []string{"python", "js", "go"}

// library is a body of code that becomes one scratch project with no tests.
type library struct {
	Language, Name, Framework string
	// Exactly one of these says where the code comes from. Service is a folder
	// of this repository.
	PyPI, NPM, GOROOT, Service string
	// Keep lists what to take from an npm package, which leaves out its builds.
	Keep []string
	// Files are the ones to measure, relative to the project.
	Files []string
	// Plain lists those of Files that hold only plain functions. Each of those
	// must get three tests.
	Plain []string
}

// subject is one measured file, and so one row of the results.
type subject struct {
	library
	File string
}

func (s subject) id() string {
	short := strings.TrimPrefix(strings.TrimPrefix(s.File, "src/"), s.Name+"/")
	return path.Join(s.Language, s.Name, short)
}

// slug is the id as one file name.
func (s subject) slug() string { return strings.NewReplacer("/", "-", ".", "-").Replace(s.id()) }

func (s subject) isService() bool { return s.Service != "" }

// module is the dotted name of a Python file.
func (s subject) module() string {
	name := strings.TrimSuffix(strings.TrimPrefix(s.File, "src/"), ".py")
	return strings.ReplaceAll(strings.TrimSuffix(name, "/__init__"), "/", ".")
}

// selectSubjects returns the files in one of langs whose id holds one of parts.
// No parts select every file.
func selectSubjects(langs, parts []string) ([]subject, error) {
	var libraries []library
	if err := json.Unmarshal(corpusJSON, &libraries); err != nil {
		return nil, fmt.Errorf("corpus.json: %w", err)
	}
	var subjects []subject
	for _, lib := range libraries {
		for _, file := range lib.Files {
			s := subject{lib, file}
			named := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s.id(), part) })
			if slices.Contains(langs, lib.Language) && (named || len(parts) == 0) {
				subjects = append(subjects, s)
			}
		}
	}
	if len(subjects) == 0 {
		return nil, fmt.Errorf("no file in %v has %v in its name; -stages report lists the names", langs, parts)
	}
	return subjects, nil
}
