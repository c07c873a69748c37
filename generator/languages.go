package generator

import (
	"assay/generator/internal/golang"
	"assay/generator/internal/js"
	"assay/generator/internal/lang"
	"assay/generator/internal/python"
	"assay/internal/project"
)

// languages is the one place that joins the engine to the languages.
var languages = map[project.Language]lang.Open{
	project.JavaScript: js.Open,
	project.Python:     python.Open,
	project.Go:         golang.Open,
}
