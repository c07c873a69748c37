package nest

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// injection holds what a helper needs in order to hand a class its fakes: its own parameters, the arguments for those, and the providers.
type injection struct{ parameters, arguments, providers []string }

// injectionFor returns a constructor's, or says why it cannot.
func injectionFor(route *doors.Route, constructor *plan.Callable) (in injection, skip string) {
	declared := source.Parameters(route.Types.Bodies[constructor.ID].Node)
	for i, param := range constructor.Params[:min(len(constructor.Params), len(declared))] {
		token, ok := tokenOf(route, declared[i])
		if !ok {
			return in, "assay cannot name the provider of its " + param.Name
		}
		route.Given = append(route.Given, param)
		in.parameters, in.arguments = append(in.parameters, param.Name+"«: unknown»"), append(in.arguments, "$"+param.Name)
		in.providers = append(in.providers, "{ provide: "+token+", useValue: "+param.Name+" }")
	}
	return in, ""
}

// addInjector lets tests get a provider from a testing module, which takes partial fakes without a cast.
func addInjector(site *doors.Site, class *syntax.Node, constructor *plan.Callable) {
	route, call := site.NewRoute("", ""), catalog.CallOf(constructor)
	in, skip := injectionFor(route, constructor)
	if skip != "" || len(in.providers) != len(constructor.Params) || constructor.Form != plan.Constructor || needsMore.MatchString(class.Parent.Text()) {
		return
	}
	name, provider := "create"+constructor.Name, route.Use(call.Binding)
	route.Script.HelperName, route.Script.App = name, "await "+name+"("+strings.Join(in.arguments, ", ")+")"
	route.Script.Helper = strings.Join([]string{
		"async function " + name + "(" + strings.Join(in.parameters, ", ") + ") {",
		"  const module = await " + route.Use(doors.Export(testing, "Test")) + ".createTestingModule({",
		"    providers: [" + strings.Join(append([]string{provider}, in.providers...), ", ") + "],",
		"  }).compile();",
		"  return module.get(" + provider + ");",
		"}",
	}, "\n")
	call.Injector = route.Entry
	constructor.Detail = call
}

// needsMore matches a provider that is made for each request, or has a property injected.
var needsMore = regexp.MustCompile(`\bScope\.|@Inject\w*\([^\n]*\)\s*[\w ]+[!?]?:[^;,\n]+;`)

// serve writes the function that starts an application with one controller, or says why it cannot.
func serve(route *doors.Route, class *syntax.Node, constructor *plan.Callable) (skip string) {
	in, skip := injectionFor(route, constructor)
	if skip != "" {
		return skip
	}
	parameters, arguments, providers := in.parameters, in.arguments, in.providers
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
