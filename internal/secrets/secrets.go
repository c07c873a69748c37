// Package secrets keeps what a project's ignored files hold away from the code
// that assay runs. That code gets decoys: files of the same form with other
// values. What it never sees cannot reach a test, whole, hashed or in part.
package secrets

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/workspace/project"
)

const (
	// largestFile is far above any file of settings. A larger one, like a binary
	// one, is taken for data, and its decoy is empty.
	largestFile = 256 << 10
	// mostLookUps bounds the values that are looked for in the tracked files. The others count as secret.
	mostLookUps = 300
	// longestTraced bounds how much of a word of made code is recognised in a result. One may be megabytes of base64.
	longestTraced = 64
)

// Set is the private files of one repository. A nil Set has none.
type Set struct {
	// decoys has two versions of each file, by path.
	decoys [2]map[string][]byte
	mask   mask
	// unstated has the words of made code that no file of the project holds.
	unstated wordSet
	// withheld has the files and the folders whose data the code must find missing.
	withheld []string
	// caches are those of them whose code must be missing too.
	caches []string
	// missing has the caches, and each file that is withheld elsewhere.
	missing []string
}

type file struct {
	path, text string
	values     []span
	// isMade says that a program wrote the file, so a value that the project states belongs to its code.
	isMade bool
}

// Find reads the private files of the repository around dir. unsaved holds text
// that replaces the disk's. It returns nil if they hide nothing.
func Find(ctx context.Context, dir string, unsaved map[string][]byte) (*Set, error) {
	repo, found, err := surveyAround(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot tell which files git ignores, which no test may quote: %w", err)
	}
	s := &Set{decoys: [2]map[string][]byte{{}, {}}, mask: newMask(), withheld: found.withheld, caches: found.caches, missing: found.missing}
	var files []file
	for _, path := range found.private {
		text, isText := read(path, unsaved)
		if isText && isMadeCode(path, text) {
			found.made = append(found.made, path)
			continue
		}
		var values []span
		isText = isText && len(text) <= largestFile
		if isText {
			values, err = valuesIn(ctx, path, text)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !isText || err != nil {
			// Its values cannot be told from the rest, so the code gets none of it.
			s.replace(path, "")
			continue
		}
		files = append(files, file{path: path, text: text, values: values, isMade: project.IsGenerated(path, []byte(text))})
	}
	made, err := s.readMade(ctx, found, unsaved)
	if err != nil {
		return nil, err
	}
	files = append(files, made...)
	var public map[string]bool
	if repo != nil {
		if public, err = repo.Mentioned(ctx, s.worthLookingUp(files)); err != nil {
			return nil, err
		}
	}
	s.disguise(files, public)
	if len(s.decoys[1]) == 0 && len(s.withheld) == 0 {
		return nil, nil
	}
	return s, nil
}

// replace gives both decoys of a file the same text.
func (s *Set) replace(path, text string) {
	s.decoys[0][path], s.decoys[1][path] = []byte(text), []byte(text)
}

// read returns a file's text. Of data that is too large for a decoy, it reads nothing.
func read(path string, unsaved map[string][]byte) (text string, isText bool) {
	data, ok := unsaved[path]
	if info, err := os.Stat(path); !ok && err == nil && (info.Size() <= largestFile || project.LanguageOf(path) != "") {
		data, err = os.ReadFile(path)
		ok = err == nil
	}
	return string(data), ok && bytes.IndexByte(data, 0) < 0
}

// worthLookingUp returns values that the project itself may state, those of the smallest files first.
func (s *Set) worthLookingUp(files []file) []string {
	values := map[string]bool{}
	for _, f := range slices.SortedStableFunc(slices.Values(files), func(a, b file) int { return len(a.values) - len(b.values) }) {
		for _, at := range f.values {
			value := at.in(f.text)
			if len(values) < mostLookUps && !s.unstated[value] && !switchWord.MatchString(value) && !strings.Contains(value, "\n") {
				values[value] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(values))
}

// disguise makes both decoys of each file. A value that the tracked files state
// too, such as "development", is no secret, and the code may need it to load. The
// first decoy keeps it. The second does not, so that no test comes to depend on it.
func (s *Set) disguise(files []file, public map[string]bool) {
	for version := range s.decoys {
		random, made := rand.New(rand.NewPCG(uint64(version), 0)), map[string]string{} //nolint:gosec // One project must give the same decoys each time.
		decoyOf := func(value string, isWord bool) string {
			if switchWord.MatchString(value) || public[value] && version == 0 {
				return value
			}
			if made[value] == "" {
				decoy, words := disguise(value, random)
				made[value] = decoy
				if version == 1 && decoy != value {
					made[value] = lengthened(decoy)
				}
				// A bundle has thousands of plain words, numbers and hashes, which any message or result may hold too.
				if !isWord {
					s.mask.add(value, decoy, words, public[value])
				} else if !hexWord.MatchString(decoy) {
					s.mask.addParts(decoy[:min(len(decoy), longestTraced)])
				}
			}
			return made[value]
		}
		for _, f := range files {
			text := f.rewritten(func(value string) string {
				if f.isMade && public[value] {
					return value
				}
				return decoyOf(value, f.isMade && s.unstated[value])
			})
			if text != f.text {
				s.decoys[version][f.path] = []byte(text)
			}
		}
	}
}

func (f file) rewritten(change func(value string) string) string {
	var out strings.Builder
	at := 0
	for _, value := range f.values {
		out.WriteString(f.text[at:value.start] + change(value.in(f.text)))
		at = value.end
	}
	return out.String() + f.text[at:]
}

// Decoys returns a text to put in place of each file that holds a secret, by path. The caller must not change the map.
func (s *Set) Decoys() map[string][]byte { return s.version(0) }

// OtherDecoys is Decoys with every value changed again. A result that is the
// same under both depends on no private file.
func (s *Set) OtherDecoys() map[string][]byte { return s.version(1) }

func (s *Set) version(n int) map[string][]byte {
	if s == nil {
		return nil
	}
	return s.decoys[n]
}

// Withheld returns the ignored files and folders, such as builds and caches, whose data has
// no decoys. The code must find that data missing, as it would in a fresh clone.
func (s *Set) Withheld() []string {
	if s == nil {
		return nil
	}
	return s.withheld
}

// Caches returns the withheld folders whose code has no decoys either.
func (s *Set) Caches() []string {
	if s == nil {
		return nil
	}
	return s.caches
}

// Missing returns the files and folders to take out of a copy of the project, so that it holds no secret.
func (s *Set) Missing() []string {
	if s == nil {
		return nil
	}
	return s.missing
}

// In returns the same decoys for a copy of the project, at the paths that move gives.
func (s *Set) In(move func(path string) string) *Set {
	if s == nil {
		return nil
	}
	// The copy may link to the originals, so those stay.
	withCopies := func(paths []string) []string {
		all := slices.Clone(paths)
		for _, path := range paths {
			all = append(all, move(path))
		}
		return all
	}
	moved := &Set{mask: s.mask, withheld: withCopies(s.withheld), caches: withCopies(s.caches), missing: withCopies(s.missing)}
	for version, texts := range s.decoys {
		moved.decoys[version] = maps.Clone(texts)
		for path, text := range texts {
			moved.decoys[version][move(path)] = text
		}
	}
	return moved
}

// Names lists a few of the files that hold secrets, for a message.
func (s *Set) Names() string {
	const shown = 3
	var names []string
	for path := range s.Decoys() {
		names = append(names, filepath.Base(path))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > shown {
		names = append(names[:shown], "...")
	}
	return strings.Join(names, ", ")
}
