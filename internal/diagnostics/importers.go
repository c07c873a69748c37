package diagnostics

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"assay/internal/code/index"
	"assay/internal/workspace/project"
)

// importers guesses, from the words of import lines alone, which files may lead
// to a file. That is far cheaper than parsing, and lets an open file be marked
// before a large workspace is indexed. The full index then has the last word.
type importers struct {
	byWord   map[string][]string
	byFolder map[string][]string
}

func findImporters(ctx context.Context, paths []string) *importers {
	found := &importers{map[string][]string{}, map[string][]string{}}
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		found.byFolder[filepath.Dir(path)] = append(found.byFolder[filepath.Dir(path)], path)
		text, _, _ := index.ReadFile(path)
		for _, word := range importWords(project.LanguageOf(path), text) {
			found.byWord[word] = append(found.byWord[word], path)
		}
	}
	return found
}

func importWords(language project.Language, text []byte) []string {
	var words []string
	inList := false
	for line := range bytes.Lines(text) {
		isImport := bytes.Contains(line, []byte("import")) ||
			language == project.JavaScript && (bytes.Contains(line, []byte("from")) || bytes.Contains(line, []byte("require")))
		if !isImport && !inList {
			continue
		}
		inList = (inList || bytes.HasSuffix(bytes.TrimSpace(line), []byte("("))) && !bytes.Contains(line, []byte(")"))
		words = append(words, wordsOf(string(line))...)
		// As in require("..") and from "./".
		if slices.ContainsFunc([]string{`."`, `.'`, `/"`, `/'`}, func(end string) bool { return bytes.Contains(line, []byte(end)) }) {
			words = append(words, ".")
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-' })
}

// of returns the files, and those that may import them directly or not.
func (found *importers) of(paths []string) []string {
	queue, seen, seenWord := slices.Clone(paths), map[string]bool{}, map[string]bool{}
	for i := 0; i < len(queue); i++ {
		dir, name := filepath.Split(queue[i])
		dir, name = filepath.Clean(dir), strings.SplitN(name, ".", 2)[0]
		words, next := []string{name}, []string(nil)
		switch {
		case project.LanguageOf(queue[i]) == project.Go || name == "conftest":
			words, next = wordsOf(filepath.Base(dir)), found.byFolder[dir]
		case name == "__init__" || name == "index" || name == "main":
			words = append(words, ".", filepath.Base(dir))
			if filepath.Base(dir) == "src" || filepath.Base(dir) == "lib" {
				words = append(words, filepath.Base(filepath.Dir(dir)))
			}
		}
		for _, word := range words {
			if !seenWord[word] {
				seenWord[word], next = true, slices.Concat(next, found.byWord[word])
			}
		}
		for _, path := range next {
			if !seen[path] {
				seen[path], queue = true, append(queue, path)
			}
		}
	}
	return queue
}
