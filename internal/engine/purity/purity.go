// Package purity decides, without running anything, whether a file is free of
// effects. It matters only where the system cannot confine the code.
//
// The verdict is for the whole file and all that it imports, since loading a
// module and building a function's arguments run more than that function.
package purity

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/engine/lang"
	"assay/internal/engine/purity/adapters"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// rules say what a file of one language may use.
type rules struct {
	// modules are the ones that only compute.
	modules []string
	// doors matches the built-in ways out. A mention anywhere counts.
	doors *regexp.Regexp
}

var rulesFor = map[project.Language]rules{
	project.Python: {
		append(strings.Fields(`__future__ abc base64 binascii bisect calendar cmath collections collections.abc copy dataclasses datetime
			decimal difflib enum fractions functools hashlib heapq hmac html ipaddress itertools json math numbers operator random
			re statistics string struct textwrap time typing unicodedata urllib.parse warnings zlib`), adapters.Python...),
		regexp.MustCompile(`\b(open|exec|eval|breakpoint|__import__|__builtins__|__subclasses__|__globals__)\b`),
	},
	project.JavaScript: {
		strings.Fields(`assert assert/strict buffer events path querystring string_decoder url util`),
		regexp.MustCompile(`\b(process|fetch|eval|globalThis|global|Bun|Deno|WebSocket|EventSource|XMLHttpRequest|Worker)\b|` +
			`\bFunction\s*\(|\b(import|require)\s*\(\s*[^"'\s]`),
	},
	project.Go: {
		strings.Fields(`bufio bytes cmp container/heap container/list container/ring context encoding encoding/base32 encoding/base64
			encoding/binary encoding/csv encoding/hex encoding/json errors fmt hash/crc32 hash/fnv html io iter maps math math/big
			math/bits math/rand math/rand/v2 net/netip net/url path regexp slices sort strconv strings sync sync/atomic time
			unicode unicode/utf16 unicode/utf8`),
		regexp.MustCompile(`//go:linkname`),
	},
}

// Check returns an error that names the first thing which could have an effect.
func Check(ctx context.Context, src lang.Source) error {
	p, resolver := src.Project, resolve.New(src.Path)
	allowed, queue := rulesFor[p.Language], resolver.Loaded(src.Path, src.Path, p.Root)
	for i := 0; i < len(queue); i++ {
		path := queue[i]
		text, err := src.Read(path)
		if err != nil {
			return err
		}
		if door := allowed.doors.Find(text); door != nil {
			return fmt.Errorf("%s uses %s", path, door)
		}
		file, err := outline.Parse(ctx, path, text, outline.Options{})
		if err != nil {
			return err
		}
		if file.Broken {
			return fmt.Errorf("%s does not parse", path)
		}
		modules, members := imports(file)
		for _, member := range members {
			// In Python, what is taken from a package may be a module itself.
			if _, ok := resolver.Python(path, member, p.ImportRoots...); ok && p.Language == project.Python {
				modules = append(modules, member)
			}
		}
		for _, module := range modules {
			// A module of the project may hide one of the standard library's.
			next, isOwn := resolver.Import(path, module, p.ImportRoots...)
			if !isOwn && slices.Contains(allowed.modules, resolve.Canonical(module)) {
				continue
			}
			if !isOwn {
				return fmt.Errorf("%s imports %s", path, module)
			}
			for _, other := range resolver.Loaded(path, next, p.Root) {
				if project.LanguageOf(other) == p.Language && !slices.Contains(queue, other) {
					queue = append(queue, other)
				}
			}
		}
	}
	return nil
}

// imports returns the modules that a file names anywhere, in functions too, and
// the dotted names of what it takes from them.
func imports(file *outline.File) (modules, members []string) {
	modules = slices.Concat(file.Loads, file.Stars)
	paths := slices.Collect(file.Top.All())
	for _, alias := range file.Aliases {
		paths = append(paths, alias.Path)
	}
	for _, decl := range file.Decls {
		paths = slices.AppendSeq(paths, decl.Uses.All())
	}
	for _, path := range paths {
		root, rest := path.Cut()
		if module, ok := strings.CutPrefix(root, outline.ImportMark); ok && module != "" {
			member, _ := rest.Cut()
			modules, members = append(modules, module), append(members, resolve.Dotted(module, member))
		}
	}
	return modules, members
}
