--- What the server offers beyond standard LSP. Lines count from 1.

---@class assay.Target The one argument of every command.
---@field uri string
---@field symbol? string
---@field line? integer
---@field call? string
---@field expect? string
---@field raises? string
---@field goal? string

---@class assay.Violation
---@field reason string
---@field message string
---@field file string From the workspace folder, or "" for no file.
---@field line integer 0 for no line.

---@class assay.Verdict
---@field done boolean
---@field reason string
---@field violations assay.Violation[]
---@field expectations_changed { file: string, line: integer, before: string, after: string }[]

---@class assay.LineCoverage
---@field uri string
---@field covered integer[]
---@field uncovered integer[]

return {
  commands = {
    generate = "assay.generateTests",
    regression = "assay.addRegressionTest",
    cover = "assay.coverGap",
    run = "assay.runTests",
    coverage = "assay.refreshCoverage",
    gate = "assay.runGate",
    loop = "assay.runLoop",
  },
  coverage = "assay/coverage",
}
