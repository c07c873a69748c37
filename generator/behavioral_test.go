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
