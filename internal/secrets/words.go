package secrets

import (
	"context"
	"iter"
	"os"
	"strings"
	"unicode/utf8"
)

// largestStatement bounds the files of a project whose words are read. A larger one is data.
const largestStatement = 1 << 20

// A word is a run of bytes of one class. Other alphabets have their own, as a
// compiler may escape those letters and leave the rest of the word.
const (
	punctuation = iota
	alphanumeric
	otherAlphabet
)

func classOf(c byte) int {
	switch {
	case c >= utf8.RuneSelf:
		return otherAlphabet
	case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
		return alphanumeric
	}
	return punctuation
}

// wordsIn yields each word of a text with its offset. An escape is part of none.
func wordsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			start, class := at, classOf(text[at])
			if class == punctuation {
				at += punctuationLength(text[at:])
				continue
			}
			for at < len(text) && classOf(text[at]) == class {
				at++
			}
			if !yield(start, text[start:at]) {
				return
			}
		}
	}
}

func punctuationLength(text string) int {
	switch {
	case text[0] != '\\':
		return 1
	case strings.HasPrefix(text, `\u{`):
		return max(strings.IndexByte(text, '}'), 1)
	case strings.HasPrefix(text, `\U`):
		return len(`\U0001F600`)
	case strings.HasPrefix(text, `\u`):
		return len(`\u00e9`)
	case strings.HasPrefix(text, `\x`):
		return len(`\xe9`)
	}
	return len(`\n`)
}

// wordSet holds words.
type wordSet map[string]bool

func (s wordSet) add(text string) {
	for _, word := range wordsIn(text) {
		s[word] = true
	}
}

func (s wordSet) remove(text string) {
	for _, word := range wordsIn(text) {
		delete(s, word)
	}
}

// removeStated removes the words that some files hold, or have in their paths.
func (s wordSet) removeStated(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if len(s) == 0 || ctx.Err() != nil {
			break
		}
		s.remove(path)
		// A link may lead to a private file.
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() > largestStatement {
			continue
		}
		text, _ := os.ReadFile(path) // What cannot be read states nothing.
		s.remove(string(text))
	}
	return context.Cause(ctx)
}
