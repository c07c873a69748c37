package js_test

import (
	"regexp"
	"testing"

	"assay/generator"
)

const tickets = `import { randomInt } from "node:crypto";

export function issue(owner: string) {
  return { owner, id: crypto.randomUUID(), side: randomInt(2) };
}

export function issueId(): string {
  return crypto.randomUUID();
}

export function stub(id: string): string {
  return id.length === 36 && new Set(id).size > 9 && !id.includes("123e") ? id.slice(0, 8) : "";
}
`

func TestRandomValuesRepeatAndAreNotAsserted(t *testing.T) {
	for _, framework := range []string{"node", "bun"} {
		t.Run(framework, func(t *testing.T) {
			s := newSample(t, framework, map[string]string{"src/tickets.ts": tickets})
			first, err := generator.Generate(t.Context(), s.request("src/tickets.ts"))
			if err != nil {
				t.Fatal(err)
			}
			got := s.generate("src/tickets.ts")
			if !regexp.MustCompile(`stub\("[0-9a-f]{8}-`).MatchString(got.text) {
				t.Fatalf("no random value became an input:\n%s", got.text)
			}
			if got.text != first.Tests[0].Content {
				t.Errorf("one seed gave\n%s\nand then\n%s", first.Tests[0].Content, got.text)
			}
			got.wantTested("issue")
			got.wantNoText(`id: "`, "side: 0", "side: 1", "issueId()")
		})
	}
}
