// Each case logs what it evaluates, in order. The log must not change under the rewrite.
const log: unknown[] = []
const note = <T>(value: T): T => { log.push(typeof value === "function" ? "fn" : value); return value }
const noisy = (n: number) => ({ valueOf: () => note(n), toString: () => note(`k${n}`) }) as any
const digits = /^\d+$/
const memo = new Map<number, number>()

const cases: Record<string, () => unknown> = {
  shortCircuits() {
    return [note(0) && note(1), note("") || note(2), note(null) ?? note(3), note(0) ?? note(4), (note(1) && note(0)) || note(5), !(note(1) && note(0))]
  },
  nestedHeldValues() {
    const inner = () => note("") && note("never")
    return [note(1) && inner(), inner() || (note(NaN) && 2), (note(0) || note(null)) ?? inner()]
  },
  operandsOnceAndInOrder() {
    return [note(1) < note(2), noisy(1) <= noisy(2), noisy(3) + noisy(4), noisy(5) == 5, -noisy(6), +noisy(7), 7n % note(4n), note("a") in note({ a: 1 })]
  },
  keysAreConvertedOnce() {
    const table: any = { k1: 1 }
    table[noisy(1)] += note(2)
    table[note("n")] ??= 3
    delete table[note("k1")]
    ;[table.a, table[note("b")] = 9] = [1]
    ;({ c: table.c = note(4) } = { c: undefined })
    return [table, table[noisy(2)]]
  },
  receivers() {
    const o = { name: "o", has(this: any) { return this.name }, get trim() { note("looked up"); return function (this: any) { return this.name } }, other() { return this.name } }
    return [o.has(), (o as any).trim(note("argument")), (o.other)(), o["other"](), o?.other(), o.other?.(), (o?.other)()]
  },
  optionalChains() {
    const none: any = undefined
    const some: any = { a: { trim: () => 1 } }
    return [none?.a.trim().slice(note(1)), none?.[note("k")].x, some?.a.trim(), some.b?.c.d, some?.b?.c, some.f?.(note(2)), none?.a!.b.includes("x"), delete none?.a]
  },
  superAndPrivate() {
    class A { static #count = 0; has(x: number) { return x } static next() { return ++A.#count } static owns(o: object) { return #count in o } }
    class B extends A { label = "b"; "quoted key" = true; constructor(public size = 2) { super() } has(x: number) { return super.has(x) + this.size } }
    return [new B().has(1), new B(5), A.next(), A.owns(A), new (class { made = new.target })(), new ({ B })[note("B" as const)]().size]
  },
  controlFlow() {
    const seen = []
    outer: for (let i = 0; i < 3; i++) for (const j of [0, 1]) if (j === 1) continue outer; else if (i === 2) break outer; else seen.push([i, j])
    let n = 0
    do n++; while (n < 3)
    while (n-- > 1);
    for (;;) break
    if (n) if (!n) seen.push("no"); else seen.push("inner else")
    switch (note(2)) { case note(1): seen.push(1); default: seen.push("d"); case 2: seen.push(2); case 3: { seen.push(3); break } }
    switch ("x") { case "x": }
    try { throw new RangeError("r") } catch { seen.push("caught") } finally { seen.push("finally") }
    return [seen, n, hoisted()]
    function hoisted() { return "up" }
  },
  lineEnds() {
    let a = 1, b = 2
    a
    ++b
    const f = () => () => {}
    const text = `${a}${`${b}`}`
    a++
    a
      = b > 2
      ? 1
      : 0
    return [a, b, typeof f(), text, typeof undeclared === "undefined", (note(1), note(2)) === 2]
  },
  functionNames() {
    const named = () => {}
    const withDefault = (callback = () => {}, { inner = class {} } = {}) => [callback.name, inner.name]
    return [named.name, withDefault(), withDefault.length, (function (a: number, b = a + 1) { return [b, arguments.length] })(1)]
  },
  templatesAndPatterns() {
    const tag = (parts: TemplateStringsArray, ...values: unknown[]) => [parts.raw, values]
    const sticky = /a/g
    return [tag`a\n${"b"}`, sticky.test("aa"), sticky.lastIndex, digits.test("12"), "a-b".replace(/-/, (m) => note(m) + m), { "a b": 1, [`k${1}`]: [], digits }]
  },
  caches() {
    const square = (n: number) => memo.get(n) ?? memo.set(n, note(n * n)).get(n)
    return [square(3), square(3)]
  },
  generators() {
    function* counter(): Generator<number, number, number> { const got = (yield 1) + (yield 2); if ((yield got) > 0 && (yield 4)) return 5; return 6 }
    const it = counter()
    return [it.next(0), it.next(10), it.next(20), it.next(1), it.next(0)]
  },
  async interleaving() {
    const slow = async (id: string, value: unknown) => (await note(value)) || (await note(id)) && note(`${id} done`)
    return Promise.all([slow("a", 0), slow("b", "kept"), slow("c", ""), (async () => (await 1) + (await 2) < (await 4))()])
  },
  faults() {
    const attempts = [() => (null as any).trim(), () => ({} as any).includes(1), () => 1n + (1 as any), () => "a" in (1 as any)]
    return attempts.map((attempt) => { try { return attempt() } catch (error) { return (error as Error).name } })
  },
}

function strictness() {
  "use strict"
  return this === undefined
}

async function main() {
  for (const [name, run] of Object.entries({ ...cases, strictness: () => strictness() })) {
    const result = await run()
    console.log(name, require("node:util").inspect([result, log.splice(0)], { depth: 9, breakLength: Infinity }))
  }
}
main()
