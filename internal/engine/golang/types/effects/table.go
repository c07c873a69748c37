// Package effects knows which library functions touch the world outside a process.
package effects

import (
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/libraries"
)

// Effect is what a function does.
type Effect struct {
	// Kind is as in plan.Effect, or "exit".
	Kind string
	// Paths is how many of the function's first arguments are the paths that it uses.
	Paths int
}

// standard is keyed as load.Qualified. Functions that build a request, a client
// or a command are absent: the call that acts on it is what counts.
var standard = index(map[Effect]map[string]string{
	{"read", 1}: {
		"os":            "Open ReadFile ReadDir Stat Lstat Readlink DirFS",
		"io/ioutil":     "ReadFile ReadDir",
		"path/filepath": "Glob Walk WalkDir EvalSymlinks Abs",
		"archive/zip":   "OpenReader",
	},
	{"write", 1}: {
		"os":        "Create CreateTemp OpenFile OpenRoot WriteFile Mkdir MkdirAll MkdirTemp Remove RemoveAll Truncate Chmod Chtimes CopyFS",
		"io/ioutil": "WriteFile TempFile TempDir",
	},
	{"write", 2}: {"os": "Rename Link Symlink"},
	{"write", 0}: {
		"os":         "Chown Lchown NewFile",
		"log/syslog": "New Dial",
	},
	{"network", 0}: {
		"net": "Dial DialTimeout DialIP DialTCP DialUDP DialUnix Listen ListenIP ListenTCP ListenUDP ListenUnix ListenUnixgram ListenPacket " +
			"ListenMulticastUDP LookupAddr LookupCNAME LookupHost LookupIP LookupMX LookupNS LookupPort LookupSRV LookupTXT ResolveIPAddr " +
			"ResolveTCPAddr ResolveUDPAddr Dialer.Dial Dialer.DialContext ListenConfig.Listen ListenConfig.ListenPacket Resolver.LookupAddr " +
			"Resolver.LookupCNAME Resolver.LookupHost Resolver.LookupIP Resolver.LookupIPAddr Resolver.LookupMX Resolver.LookupNS " +
			"Resolver.LookupNetIP Resolver.LookupPort Resolver.LookupSRV Resolver.LookupTXT",
		"net/http":          "ListenAndServe ListenAndServeTLS Server.ListenAndServe Server.ListenAndServeTLS Transport.RoundTrip",
		"net/http/httptest": "NewServer NewTLSServer NewUnstartedServer",
		"net/rpc":           "Dial DialHTTP DialHTTPPath",
		"net/smtp":          "Dial SendMail",
		"net/textproto":     "Dial",
		"crypto/tls":        "Dial DialWithDialer Listen Dialer.Dial Dialer.DialContext",
	},
	{"process", 0}: {
		"os":        "StartProcess FindProcess Chdir Process.Kill Process.Signal",
		"os/exec":   "Command CommandContext LookPath Cmd.Run Cmd.Start Cmd.Output Cmd.CombinedOutput",
		"os/signal": "Notify NotifyContext Ignore Reset",
		"plugin":    "Open",
	},
	{"environment", 0}: {
		"os": "Hostname Getwd Executable Environ Setenv Unsetenv Clearenv Getpid Getppid Getuid Geteuid Getgid Getegid Getgroups " +
			"TempDir",
		"os/user":       "Current Lookup LookupId LookupGroup LookupGroupId",
		"net":           "Interfaces InterfaceAddrs InterfaceByName InterfaceByIndex",
		"mime":          "TypeByExtension ExtensionsByType",
		"runtime":       "GOMAXPROCS Version GOROOT",
		"runtime/debug": "ReadBuildInfo Stack",
		"flag":          "Parse",
		"fmt":           "Scan Scanf Scanln",
	},
	// These change the runtime for good. A package may call them as it loads.
	{"state", 0}: {
		"flag":          "Bool BoolFunc BoolVar Duration DurationVar Float64 Float64Var Func Int Int64 Int64Var IntVar Set String StringVar TextVar Uint Uint64 Uint64Var UintVar Var",
		"net/http":      "Handle HandleFunc",
		"math/rand":     "Seed",
		"mime":          "AddExtensionType",
		"expvar":        "NewFloat NewInt NewMap NewString Publish",
		"image":         "RegisterFormat",
		"runtime/debug": "SetGCPercent SetMaxStack SetMaxThreads SetMemoryLimit SetTraceback",
		"log/slog":      "SetLogLoggerLevel",
	},
	{"exit", 0}: {
		"os":      "Exit",
		"syscall": "Exit",
		"log":     "Fatal Fatalf Fatalln Logger.Fatal Logger.Fatalf Logger.Fatalln",
	},
}, map[Effect]map[string]string{{"network", 0}: libraries.Connect, {"state", 0}: libraries.Register})

// Lasting reports whether the effect would outlive a test, or reach beyond its process.
func (e Effect) Lasting() bool {
	return e.Kind == "write" || e.Kind == "network" || e.Kind == "process"
}

// index turns lists of names by package into a table by qualified name.
func index[T comparable](tables ...map[T]map[string]string) map[string]T {
	byName := map[string]T{}
	for _, table := range tables {
		for meaning, packages := range table {
			for path, names := range packages {
				for name := range strings.FieldsSeq(names) {
					byName[path+"."+name] = meaning
				}
			}
		}
	}
	return byName
}

// isSystemCall reports whether every function of a package is a system call.
func isSystemCall(path string) bool {
	return path == "syscall" || slices.Contains(libraries.SystemCalls, path)
}
