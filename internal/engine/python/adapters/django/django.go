// Package django is what the engine knows of Django.
package django

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/python/adapters/adapter"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Library is Django, as pytest-django sets it up.
var Library = adapter.Library{Advice: advice, Helpers: map[string]string{"make_request": request}}

const settingsVariable = "DJANGO_SETTINGS_MODULE"

// settings returns the settings module that pytest-django sets the project
// up with, or "" if there is none.
func settings(p *project.Project) string {
	if !p.HasPackage("pytest-django") {
		return ""
	}
	return cmp.Or(p.PytestOptions().Value("--ds"), strings.TrimSpace(p.Settings.Get(settingsVariable)))
}

var managedSettings = regexp.MustCompile(settingsVariable + `["'],\s*["']([\w.]+)`)

func importsDjango(text string) bool {
	return slices.ContainsFunc(resolve.Specifiers("module.py", text), func(module string) bool {
		top, _, _ := strings.Cut(module, ".")
		return top == "django" || top == "rest_framework"
	})
}

// advice is for a file of a Django site that pytest does not set up.
func advice(p *project.Project, text string) string {
	manage, _ := os.ReadFile(filepath.Join(p.Root, "manage.py")) // Without it the project is no site.
	match := managedSettings.FindSubmatch(manage)
	if match == nil || settings(p) != "" || !importsDjango(text) {
		return ""
	}
	return "it needs Django set up, which pytest does through pytest-django; run `" + p.InstallCommand("pytest-django") +
		"`, and put " + settingsVariable + " = " + string(match[1]) + " in pytest's settings"
}

// request does what the worker's _make_request does.
const request = `def {name}(user, query=None, form=None):
    """Returns a user's request as the site's middleware leaves it."""
    client, factory = {django.test:Client}(), {django.test:RequestFactory}()
    client.force_login(user)
    factory.cookies = client.cookies
    path = "/?" + {django.utils.http:urlencode}(query or {})
    request = factory.get(path) if form is None else factory.post(path, form)

    def handler(_):
        return {django.http:HttpResponse}()

    for name in reversed({django.conf:settings}.MIDDLEWARE):
        handler = {django.utils.module_loading:import_string}(name)(handler)
    handler(request)
    return request
`
