// Package cobra adapts the library of that name for command lines.
package cobra

import (
	"go/ast"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

const command = "*github.com/spf13/cobra.Command"

// The templates for running a command $0. Prepare gives it the buffer $1 and the words $2, and Run returns an error.
var (
	Prepare = []string{"$0.SetOut(&$1)", "$0.SetErr(@(io).Discard)", "$0.SetArgs($2)"}
	Run     = "$0.Execute()"
)

// Line describes what a command takes.
type Line struct {
	Name   string
	Params []plan.Param
	// Flags has, for each parameter, the word that stands before its value, or "" for an operand.
	Flags []string
}

var (
	operand    = regexp.MustCompile(`([<\[]?)([A-Za-z][\w-]*)[>\].]*`)
	flagMethod = regexp.MustCompile(`^(String|Bool|U?[Ii]nt(?:64|32)?|Float64)(Var)?(P)?$`)
	flagKinds  = map[string]plan.Kind{"S": plan.String, "B": plan.Bool, "I": plan.Int, "U": plan.Int, "F": plan.Float}
)

// Read describes the command that a function makes and returns. It returns nil for any other function, and if the command only holds others.
func Read(pkg *load.Package, function *types.Func, body *ast.BlockStmt) *Line {
	if results := function.Signature().Results(); results.Len() != 1 || results.At(0).Type().String() != command {
		return nil
	}
	var fields map[string]ast.Expr
	line, required := &Line{}, map[string]bool{}
	for n := range ast.Preorder(body) {
		if literal, ok := n.(*ast.CompositeLit); ok && pkg.Info.TypeOf(literal) != nil && "*"+pkg.Info.TypeOf(literal).String() == command {
			if fields != nil {
				return nil
			}
			fields = fieldsOf(literal)
		}
		if call, ok := n.(*ast.CallExpr); ok && pkg.Callee(call.Fun) != nil {
			callee := pkg.Callee(call.Fun)
			required[pkg.FirstText(call)] = required[pkg.FirstText(call)] || callee.Name() == "MarkFlagRequired"
			line.readFlag(pkg, callee, call.Args)
		}
	}
	if fields["Run"] == nil && fields["RunE"] == nil {
		return nil
	}
	for i, param := range line.Params {
		line.Params[i].Optional = !required[param.Name]
	}
	line.readOperands(pkg, fields)
	return line
}

func fieldsOf(literal *ast.CompositeLit) map[string]ast.Expr {
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			fields[types.ExprString(pair.Key)] = pair.Value
		}
	}
	return fields
}

func (l *Line) readFlag(pkg *load.Package, callee *types.Func, args []ast.Expr) {
	found := flagMethod.FindStringSubmatch(strings.TrimPrefix(load.Symbol(callee), "FlagSet."))
	if found == nil || !strings.HasPrefix(load.Symbol(callee), "FlagSet.") {
		return
	}
	if found[2] != "" {
		args = args[1:]
	}
	param := plan.Param{Name: pkg.Text(args[0]), Type: &plan.Type{Kind: flagKinds[found[1][:1]]}}
	// The default stands before the usage.
	if usual := args[len(args)-2]; param.Type.Kind == plan.String {
		param.Default = new(plan.Str(pkg.Text(usual)))
	} else if v := pkg.Info.Types[usual].Value; v != nil {
		param.Default = &plan.Value{Kind: param.Type.Kind, Text: v.String()}
	}
	if param.Name != "" {
		l.Params, l.Flags = append(l.Params, param), append(l.Flags, "--"+param.Name)
	}
}

// readOperands takes their names from the command's usage, and their least number from its rule.
func (l *Line) readOperands(pkg *load.Package, fields map[string]ast.Expr) {
	name, usage, _ := strings.Cut(pkg.Text(fields["Use"]), " ")
	named, least := operand.FindAllStringSubmatch(strings.ReplaceAll(usage, "[flags]", ""), -1), 0
	if rule, ok := fields["Args"].(*ast.CallExpr); ok && len(rule.Args) > 0 && !strings.Contains(types.ExprString(rule.Fun), "Maximum") {
		least, _ = strconv.Atoi(types.ExprString(rule.Args[0])) // Any other rule leaves it to the usage.
	}
	l.Name = name
	for i := range max(len(named), least) {
		param := plan.Param{Name: "argument" + strings.TrimPrefix(strconv.Itoa(i+1), "1"), Type: &plan.Type{Kind: plan.String}}
		if i < len(named) {
			param.Name, param.Optional = strings.ToLower(named[i][2]), named[i][1] == "[" && i >= least
		}
		if strings.HasSuffix(param.Name, "id") || param.Name == "count" || param.Name == "number" {
			param.Type.Kind = plan.Int
		}
		l.Params, l.Flags = append(l.Params, param), append(l.Flags, "")
	}
}
