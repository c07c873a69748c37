package js_test

import (
	"regexp"
	"testing"

	"assay/internal/testkit"
)

// wantCaught plants faults, each a file, a piece of it and what that becomes, and expects a test with each of some titles to fail.
// They are planted together, as a runner takes seconds to start.
func (s sample) wantCaught(faults [][3]string, titles ...string) {
	s.Helper()
	for _, f := range faults {
		s.edit(f[0], f[1], f[2])
	}
	output, _ := testkit.RunTests(s, s.dir, s.framework)
	for _, title := range titles {
		if !regexp.MustCompile(`(FAIL|●) .*` + regexp.QuoteMeta(title)).MatchString(output) {
			s.Errorf("no test of %s failed:\n%s", title, output)
		}
	}
}

func TestViewsAreRenderedAndUsed(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "doors/views"))
	o := s.generate("src/shop.tsx")
	o.wantCovered("useQuantity Notice Subscribe Teas Row Notes useAddNote")
	o.wantText(`http.get("*/shelves/:shelfId/notes"`, "when there are no notes", "sends POST /notes", `toHaveClass("tight")`, "server.resetHandlers()")
	o.wantNoText(`"*/teas"`)
	o.wantText("renderHook(", `getByRole("heading"`, "userEvent.type(", "<MemoryRouter>", `findByRole("link", { name: "Assam" })`, "<tbody>", "<td>Hello there</td>")
	o.wantNoText("vi.mock(", "props:")
	s.wantSuite(true)
	s.wantTypesChecked()
	s.wantCaught([][3]string{
		{"src/shop.tsx", "quantity + 1", "quantity + 2"},
		{"src/shop.tsx", "() => onDismiss()", "() => {}"},
		{"src/shop.tsx", "onSubscribe(email)", `onSubscribe("")`},
		{"src/shop.tsx", "tea.toLowerCase()", "tea"},
		{"src/shop.tsx", "row ${className}", "row"},
		{"src/shop.tsx", "fetchNotes(shelfId) }", `fetchNotes("1") }`},
		{"src/shop.tsx", "JSON.stringify(note)", `"{}"`},
	}, "useQuantity", "Notice", "Subscribe", "Teas", "Row", "Notes", "useAddNote")
}

func TestAViewGetsTheDataThatItsOwnHookLacks(t *testing.T) {
	files := archive(t, "doors/views")
	files["src/session.ts"] = `export function useSession(): { user: any } {
  return { user: null };
}
`
	files["src/panel.tsx"] = `import { useState } from "react";
export function Panel() {
  const [isOpen, setOpen] = useState(false);
  return isOpen ? <label>Note<input /></label> : <button onClick={() => setOpen(true)}>Write</button>;
}
`
	files["src/bar.tsx"] = `import { Panel } from "./panel";
import { useSession } from "./session";
export function Bar() {
  const { user } = useSession();
  return <div><h1>Notes{process.env.EDITION}</h1>{user.role !== "guest" && <Panel />}</div>;
}
`
	files["src/api.ts"] = `export const get = (path: string) =>
  fetch(path, { method: "GET", headers: { authorization: "Bearer " + (window as any).token } }).then((reply) => reply.json());
`
	files["src/tags.ts"] = `import { useQuery } from "@tanstack/react-query";
import { get } from "./api";
export const useTags = (noteId: string) => useQuery({ queryKey: [noteId], queryFn: () => get("/notes/" + noteId + "/tags") });
`
	// With no mock server, a test replaces fetch.
	files["src/setup.ts"] = ""
	s := newSample(t, "vitest", files)
	o := s.generate("src/bar.tsx", "src/tags.ts")
	o.wantCovered("Bar useTags")
	o.wantText("sends GET /notes/")
	o.wantText(`"useSession"`, `"guest"`, `{ name: "Notes" }`)
	o.wantNoText("userEvent.type(", "Bearer")
	s.wantSuite(true)
}

func TestAFileAsksJestForADocument(t *testing.T) {
	s := newSample(t, "jest", map[string]string{
		"package.json": `{"scripts": {"test": "jest"}, "dependencies": {"react": "*", "react-dom": "*"},
			"devDependencies": {"jest": "*", "jest-environment-jsdom": "*", "@testing-library/dom": "*", "@testing-library/react": "*"}}`,
		"like.js": `const { createElement, useState } = require("react");

exports.Like = function Like() {
  const [likes, setLikes] = useState(0);
  return createElement("button", { onClick: () => setLikes(likes + 1) }, likes + " likes");
};
`,
	})
	o := s.generate("like.js")
	o.wantCovered("Like")
	o.wantText("@jest-environment jsdom", "fireEvent.click(", `"1 likes"`)
	s.wantSuite(true)
}

func TestRoutesAreRequestedAndCommandsRun(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "doors/routes"))
	o := s.generate("src")
	for _, target := range o.Targets {
		if target.LineCoverage < 1 {
			t.Errorf("%s has tests for %.0f%% of its lines", target.Symbol, 100*target.LineCoverage)
		}
	}
	o.wantText("request(app)", "app.inject(", "app.request(", `"--loud"`, "answers 404", "answers 422", "answers 401")
	s.wantSuite(true)
	s.wantTypesChecked()
	if one := s.generate("src/by-express.ts:GET /notes/:id"); len(one.Targets) != 1 || one.Summary.TestsGenerated != 0 {
		t.Errorf("a second run for one route gave %+v", one.Targets)
	}
	s.wantCaught([][3]string{
		{"src/by-express.ts", `"no-store"`, `"no-cache"`},
		{"src/by-express.ts", "await store.save(req.body.title)", "{ id: 42, title: req.body.title }"},
		{"src/by-fastify.ts", "code(201)", "code(200)"},
		{"src/by-hono.ts", `c.req.header("x-api-key") !== "open sesame"`, "false"},
		{"src/by-commander.ts", "exitCode: 2", "exitCode: 3"},
	}, "GET /notes/:id", "POST /notes", "POST /tips", "GET /greetings/:name", "repeat")
}

func TestAHandlerApartFromItsRoute(t *testing.T) {
	s := newSample(t, "jest", archive(t, "doors/controllers"))
	o := s.generate("src/orders.controller.js")
	o.wantCovered("cancelOrder")
	o.wantText("answers 403", "answers 404", "refund: {")
	o.wantNoText("supertest")
	s.wantSuite(true)
	s.wantCaught([][3]string{{"src/orders.controller.js", "order.ownerId !== req.user.id", "false"}}, "answers 403")
}

func TestAControllerAndItsRepository(t *testing.T) {
	s := newSample(t, "jest", archive(t, "doors/nest"))
	o := s.generate("src/books.controller.ts", "src/books.service.ts")
	o.wantCovered("BooksController.add BooksController.lend BooksService.add BooksService.lend Reviews.add Reviews.latest")
	o.wantText("Test.createTestingModule(", "new ValidationPipe(", `it("should answer 400`, "new Book()", "await createBooksService(")
	o.wantNoText("as never", "as unknown")
	s.wantSuite(true)
	s.wantCaught([][3]string{
		{"src/books.controller.ts", "@HttpCode(200)", "@HttpCode(202)"},
		{"src/books.service.ts", "findOneBy({ id })", "findOneBy({})"},
		{"src/books.service.ts", "this.books.save({ title, isLent: false })", "Promise.resolve({ id: 42, title, isLent: false })"},
		{"src/books.service.ts", ".limit(10)", ".limit(1)"},
		{"src/books.service.ts", "new this.reviews({ text })", "new this.reviews({})"},
	}, "BooksController.lend", "BooksService.lend", "BooksService.add", "Reviews.add", "Reviews.latest")
}
