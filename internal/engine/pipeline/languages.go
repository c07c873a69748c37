package pipeline

import (
	"assay/internal/engine/golang"
	"assay/internal/engine/js"
	"assay/internal/engine/lang"
	"assay/internal/engine/python"
	"assay/internal/workspace/project"
)

// languages is the one place that joins the engine to the languages.
var languages = map[project.Language]lang.Open{
	project.JavaScript: js.Open,
	project.Python:     python.Open,
	project.Go:         golang.Open,
}
