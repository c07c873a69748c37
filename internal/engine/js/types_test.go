package js_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"assay/internal/testkit"
)

func TestInputsAreWhatTheProjectsTypesDeclare(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "types"))
	got := s.generate("src/typed.ts", "src/shape.ts")
	got.wantCovered("label kindAt isFree seats hooks.describe greet unbox isRegular isGuest orMissing grant canEdit remind Totals.render Shape.isLarge")
	got.wantText(
		`{ kind: Kind.Leaf, text: "`, "toBe(Kind.Root)", "returns Kind.Root", "new Amount(", `seats({ plan: "paid" })`,
		"hooks.describe!(", "Object.assign(new SignupDto(), { age: 1", "new Boxed(new Square(", "createMember({ visits: ",
		"isGuest(GUEST)", "toBe(MISSING)", "toBe(Access.Read | Access.Write)", "canEdit(Access.Read | Access.Write)",
		"(overrides?: Partial<Desk>): Desk",
	)
	// Those two subclasses would touch the disk, and change a global as they load.
	got.wantNoText("as never", "as unknown", "unbox.area", "Scanned", "Registered")
	for _, pattern := range []string{`new Totals\(\d+\)\.render\(`, `new Square\(\w+\)\.isLarge\(\)`} {
		if !regexp.MustCompile(pattern).MatchString(got.text) {
			t.Errorf("the tests lack %s:\n%s", pattern, got.text)
		}
	}
	s.wantTypesChecked()
	if again := s.generate("src/typed.ts"); again.text != "" {
		t.Errorf("a second run added to the file:\n%s", again.text)
	}
}

func TestACompilerThatFailsCostsOnlyPrecision(t *testing.T) {
	s := newSample(t, "bun", map[string]string{
		"src/plan.ts": "type Id<T> = T extends infer U ? U : never;\n\nexport const seats = (a: Id<{ plan: string }>) => (a.plan === \"paid\" ? 10 : 1);\n",
	})
	if err := os.Remove(filepath.Join(s.dir, "node_modules", "typescript")); err != nil {
		t.Fatal(err)
	}
	testkit.Write(t, s.dir, map[string]string{
		"node_modules/typescript/package.json": `{"name": "typescript", "version": "5.0.0"}`,
		"node_modules/typescript/index.js":     `throw new Error("broken");`,
	})
	got := s.generate("src/plan.ts")
	got.wantCovered("seats")
	got.wantText(`{ plan: "paid" } as never`)
}

func TestTheFixturesOfAnExtendedTestMakeValuesAfreshForEachCase(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "fixtures"))
	got := s.generate("src/till.ts")
	got.wantCovered("sell")
	got.wantText("test as testWithFixtures", "({ stock }) =>", "sell(stock, ", "6 left")
	got.wantNoText("titled", "5 left")
	s.wantTypesChecked()
	if again := s.generate("src/till.ts"); again.text != "" {
		t.Errorf("a second run added to the file:\n%s", again.text)
	}
}

func TestAWrongTypeIsPassedOnlyForAnErrorThatNoRightOneGives(t *testing.T) {
	got := newSample(t, "bun", map[string]string{"src/size.ts": `export function size(n: number): number {
  if (typeof n !== "number" || n < 1) throw new TypeError("not a size");
  return n * 2;
}

export function trimmed(text: string): string {
  if (typeof text !== "string") throw new TypeError("not a text");
  return text.trim();
}
`}).generate("src/size.ts")
	got.wantText("not a size", "not a text")
	if casts := regexp.MustCompile(`\w+\(.* as never`).FindAllString(got.text, -1); len(casts) != 1 {
		t.Errorf("got the casts %q, want one for trimmed:\n%s", casts, got.text)
	}
}
