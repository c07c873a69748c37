// Package nest adapts NestJS's controllers, which tests put in a testing module with fakes for their providers.
package nest

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/express"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

const testing = "@nestjs/testing"

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: find}

// decorator is one that is called.
type decorator struct {
	name      string
	arguments []*syntax.Node
}

// decoratorsOf returns those of a class, a method or a parameter.
func decoratorsOf(n *syntax.Node) (found []decorator) {
	nodes := slices.Clone(n.Children)
	if n.Is("method_definition") {
		nodes = append(nodes, source.Preamble(n)...)
	} else if n.Parent.Is("export_statement") {
		nodes = append(nodes, n.Parent.Children...)
	}
	for _, child := range nodes {
		if call := child.First(); child.Is("decorator") && call.Is("call_expression") {
			found = append(found, decorator{call.Field("function").Text(), call.Field("arguments").Parts()})
		}
	}
	return found
}

func named(decorators []decorator, names ...string) (decorator, bool) {
	if at := slices.IndexFunc(decorators, func(d decorator) bool { return slices.Contains(names, d.name) }); at >= 0 {
		return decorators[at], true
	}
	return decorator{}, false
}

var pathOption = regexp.MustCompile(`^(?:\{[^}]*?\bpath:\s*)?['"]([^'"]*)`)

// text returns the path or the key that it is given first, or "".
func (d decorator) text() string {
	if len(d.arguments) == 0 {
		return ""
	}
	return append(pathOption.FindStringSubmatch(d.arguments[0].Text()), "", "")[1]
}

func find(site *doors.Site, targets []doors.Target) []doors.Target {
	if !doors.Imports(site.File, "@nestjs/common") {
		return targets
	}
	for i := range targets {
		t := &targets[i]
		class := source.Enclosing(t.Body.Node, syntax.IsClass)
		if class == nil || t.Callable.Form != plan.Method || len(t.Callable.Receiver.Makers) == 0 {
			continue
		}
		controller, isController := named(decoratorsOf(class), "Controller")
		verb, isRoute := named(decoratorsOf(t.Body.Node), "Get", "Post", "Put", "Patch", "Delete")
		switch {
		case !isController || !isRoute:
		case !site.Project.HasPackage(testing):
			t.Skip = "a request to it takes a testing module: " + site.Project.InstallCommand(testing)
		default:
			route := site.NewRoute(verb.name, strings.Trim(controller.text(), "/")+"/"+strings.Trim(verb.text(), "/"))
			route.UseNodeClient(express.Client)
			readParameters(route, t)
			if t.Skip = serve(route, class, t.Callable.Receiver.Makers[0]); t.Skip == "" {
				route.Open(t)
			}
		}
	}
	return targets
}

var parts = map[string]string{"Body": plan.InJSON, "Query": plan.InQuery, "Param": plan.InPath, "Headers": plan.InHeaders}

func readParameters(route *doors.Route, t *doors.Target) {
	for _, d := range decoratorsOf(t.Body.Node) {
		if d.name == "Header" {
			route.Script.Headers = append(route.Script.Headers, strings.ToLower(d.text()))
		}
	}
	for i, parameter := range source.Parameters(t.Body.Node) {
		param, decorators := t.Callable.Params[i], decoratorsOf(parameter.Node)
		if len(decorators) == 0 {
			continue
		}
		d, fields := decorators[0], doors.Fields(param.Type)
		switch part := parts[d.name]; {
		case part != "" && d.text() != "":
			route.Add(part, plan.Param{Name: d.text(), Type: param.Type, Optional: param.Optional})
		case part != "":
			route.Add(part, fields...)
		case d.name == "Req" || d.name == "Request":
			if at := slices.IndexFunc(fields, func(f plan.Param) bool { return f.Name == "user" }); at >= 0 {
				route.Add(doors.Supplied, plan.Param{Name: "user", Type: fields[at].Type, Optional: true})
			}
		case strings.Contains(d.name, "User") && len(d.arguments) == 0:
			route.Add(doors.Supplied, plan.Param{Name: "user", Type: param.Type, Optional: true})
		}
	}
}

// serve writes the function that starts an application with one controller, or says why it cannot.
func serve(route *doors.Route, class *syntax.Node, constructor *plan.Callable) (skip string) {
	var parameters, arguments, providers []string
	declared := source.Parameters(route.Types.Bodies[constructor.ID].Node)
	for i, param := range constructor.Params[:min(len(constructor.Params), len(declared))] {
		token, ok := tokenOf(route, declared[i])
		if !ok {
			return "assay cannot name the provider of its " + param.Name
		}
		route.Given = append(route.Given, param)
		parameters, arguments = append(parameters, param.Name+"«: unknown»"), append(arguments, "$"+param.Name)
		providers = append(providers, "{ provide: "+token+", useValue: "+param.Name+" }")
	}
	lines := []string{
		"const module = await " + route.Use(doors.Export(testing, "Test")) + ".createTestingModule({",
		"  controllers: [" + route.Use(catalog.CallOf(constructor).Binding) + "],",
		"  providers: [" + strings.Join(providers, ", ") + "],",
		"})",
	}
	for _, guard := range guardsIn(route, class) {
		lines = append(lines, "  .overrideGuard("+guard+")", "  .useValue({ canActivate: () => true })")
	}
	lines = append(lines, "  .compile();", "const app = module.createNestApplication({ logger: false });")
	if readsUser.MatchString(class.Text()) {
		parameters = append(parameters, "user«?: unknown»")
		lines = append(lines, "app.use((req«: object», _res«: unknown», next«: () => void») => {", "  Object.assign(req, { user });", "  next();", "});")
	}
	if len(route.Request[doors.Supplied]) > 0 {
		arguments = append(arguments, "$user")
	}
	lines = slices.Concat(lines, globalSetUp(route), []string{"await app.init();", "return app.getHttpServer();"})
	script := route.Script
	script.HelperName, script.App = "serve", "await serve("+strings.Join(arguments, ", ")+")"
	script.Helper = "async function serve(" + strings.Join(parameters, ", ") + ") {\n  " + strings.Join(lines, "\n  ") + "\n}"
	return ""
}

var readsUser = regexp.MustCompile(`@(Req|Request|\w*User\w*)\(\)`)

// tokenOf returns the expression by which the injector knows what a constructor's parameter takes.
func tokenOf(route *doors.Route, parameter source.Parameter) (string, bool) {
	getters := map[string]catalog.Binding{
		"InjectRepository": doors.Export("@nestjs/typeorm", "getRepositoryToken"), "InjectModel": doors.Export("@nestjs/mongoose", "getModelToken"),
	}
	d, isInjected := named(decoratorsOf(parameter.Node), "Inject", "InjectRepository", "InjectModel")
	if !isInjected || len(d.arguments) == 0 {
		name, _, _ := strings.Cut(parameter.Type.Text(), "<")
		return route.Name(route.File, name)
	}
	token, ok := route.Expression(route.File, d.arguments[0])
	if getter, hasGetter := getters[d.name]; hasGetter {
		token = route.Use(getter) + "(" + token + ")"
	}
	return token, ok
}

// guardsIn lists those that a controller uses anywhere, as its module does not start without them.
func guardsIn(route *doors.Route, class *syntax.Node) (guards []string) {
	for n := range class.Parent.All() {
		if !n.Is("call_expression") || n.Field("function").Text() != "UseGuards" {
			continue
		}
		for _, argument := range n.Field("arguments").Parts() {
			if guard, ok := route.Expression(route.File, argument); ok && !slices.Contains(guards, guard) {
				guards = append(guards, guard)
			}
		}
	}
	return guards
}

// globalSetUp returns the statements with which the application gives itself pipes, interceptors and filters.
func globalSetUp(route *doors.Route) (lines []string) {
	for _, candidate := range route.Types.Relatives.Files() {
		if !strings.Contains(candidate.Text, "NestFactory.create") || route.Types.Relatives.IsHelper(candidate) {
			continue
		}
		file, err := route.Program.Load(candidate.Path)
		if err != nil {
			continue
		}
		for n := range file.Root.All() {
			if _, method, _ := source.MethodCall(n); slices.Contains([]string{"useGlobalPipes", "useGlobalInterceptors", "useGlobalFilters"}, method) {
				if statement, ok := route.Expression(file, n, "app"); ok {
					lines = append(lines, statement+";")
				}
			}
		}
		if lines != nil {
			break
		}
	}
	return lines
}
