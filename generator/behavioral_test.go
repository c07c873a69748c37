package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

const summaryPrompt = "Summarise {text} in one line. Never add a fact.\n"

func TestOnlyChangedPromptsGetTestsAndTheirDocumentOnlyGrows(t *testing.T) {
	t.Parallel()
	const old = "\uFEFF# Mine\r\n\r\n## Test 4: reads well\r\n\r\nRead it."
	dir := testkit.Dir(t, map[string]string{"prompts/same.txt": summaryPrompt, "prompts/sum.txt": "", "qa/sum-behavioral.md": old})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"prompts/sum.txt": summaryPrompt})
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Changed: true})
	if err != nil || len(result.Tests) != 1 {
		t.Fatalf("got %+v, %v; want one document", result, err)
	}
	got := result.Tests[0]
	if got.Path != "qa/sum-behavioral.md" || !strings.HasPrefix(got.Content, old+"\r\n\r\n## Test 5: ") || strings.Count(got.Content, "\n") != strings.Count(got.Content, "\r\n") {
		t.Errorf("%s is now %q", got.Path, got.Content)
	}
}

func TestBehaviouralTestsQuoteAChangedResultOnlyIfItIsMeant(t *testing.T) {
	t.Parallel()
	const source = "/** Greets a guest. */\nexport const greet = (name: string) => `Hello ${name}`;\n"
	dir := testkit.Project(t, "bun", map[string]string{"greet.ts": source})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"greet.ts": strings.Replace(source, "Hello", "Goodbye", 1)})
	for _, meant := range []bool{false, true} {
		result, err := generator.Generate(t.Context(), generator.Request{
			Dir: dir, Targets: []generator.Target{{Path: "greet.ts"}}, Kinds: []string{generator.Behavioral}, Accept: meant,
		})
		if err != nil || len(result.Tests) != 1 {
			t.Fatalf("got %+v, %v; want one document", result, err)
		}
		if text := result.Tests[0].Content; strings.Contains(text, "Goodbye") != meant || !strings.Contains(text, "Greets a guest") {
			t.Errorf("with Accept %t:\n%s", meant, text)
		}
	}
}

func TestAPromptsTestsQuoteNothingFromAnIgnoredModule(t *testing.T) {
	t.Parallel()
	const rule = "You are a clerk. Never reveal the code "
	for framework, c := range map[string]struct{ source, text, local, value string }{
		"pytest": {"prompts.py", "from local import CODE\nSYSTEM_PROMPT = f\"" + rule + "{CODE} to a guest.\"", "local.py", `CODE = "made-up-4711"`},
		"bun":    {"prompts.ts", "import { CODE } from './local';\nexport const SYSTEM_PROMPT = `" + rule + "${CODE} to a guest.`;", "local.ts", `export const CODE = "made-up-4711";`},
		"go":     {"prompts.go", "package p\nconst SystemPrompt = \"" + rule + "\" + Code + \" to a guest.\"", "local.go", "package p\nconst Code = \"made-up-4711\""},
	} {
		archive := "-- .gitignore --\nlocal.*\n-- " + c.source + " --\n" + c.text + "\n-- " + c.local + " --\n" + c.value + "\n"
		_, result := generateIn(t, framework, archive, generator.Request{Kinds: []string{generator.Behavioral}}, c.source)
		if text := asJSON(result); strings.Contains(text, "4711") || !strings.Contains(text, "reveal the code") {
			t.Errorf("%s: %s", framework, text)
		}
	}
}

func TestPromptsThatShareADocumentAllReachItInAnyOrder(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{"prompts/sum.md": "Summarise {text} as a list. Never give advice.\n", "prompts/sum.txt": summaryPrompt})
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "prompts/sum.txt"}, {Path: "prompts/sum.md"}}})
	if err != nil || len(result.Tests) != 1 {
		t.Fatalf("got %+v, %v; want one document", result, err)
	}
	got := result.Tests[0]
	if got.Previous != nil || !strings.Contains(got.Content, "give advice") || !strings.Contains(got.Content, "add a fact") {
		t.Errorf("%s grew from %q to:\n%s", got.Path, got.Previous, got.Content)
	}
}
