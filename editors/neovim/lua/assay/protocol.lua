--- What the server offers beyond standard LSP. Lines count from 1.

---@class assay.Target The one argument of every command.
---@field uri string
---@field symbol? string
---@field line? integer
---@field call? string
---@field expect? string
---@field raises? string
---@field goal? string
---@field base? string
---@field accept? boolean
---@field refactor? boolean
---@field changed? boolean
---@field answer? string

---@class assay.Status
---@field reviews { uri: string, added: integer[] }[]
---@field verdicts { uri: string, words: string, stale: boolean }[]

---@class assay.Report
---@field title string
---@field sections { title: string, entries: { uri: string, line: integer, label: string, text: string }[] }[]
---@field attention boolean
---@field reveal boolean

---@class assay.LineCoverage
---@field uri string
---@field covered integer[]
---@field uncovered integer[]

return {
  commands = {
    generate = "assay.generateTests",
    regression = "assay.addRegressionTest",
    cover = "assay.coverGap",
    check_call = "assay.checkCall",
    check_tests = "assay.checkTests",
    review = "assay.review",
    report = "assay.showReport",
    run = "assay.runTests",
    coverage = "assay.refreshCoverage",
    gate = "assay.runGate",
    loop = "assay.runLoop",
  },
  coverage = "assay/coverage",
}
