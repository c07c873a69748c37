package effects

import (
	"regexp"
	"strings"

	"assay/internal/engine/js/adapters/libraries"
)

var (
	globalObjects = strings.Fields("globalThis global window self")

	globalActs = map[string]string{
		"fetch": "network", "WebSocket": "network", "EventSource": "network", "XMLHttpRequest": "network", "navigator.sendBeacon": "network",
		"Worker": "process", "process.kill": "process",
		"Bun.write": "write", "Bun.spawn": "process", "Bun.spawnSync": "process", "Bun.$": "process",
		"Bun.serve": "network", "Bun.connect": "network", "Bun.listen": "network", "Bun.sql": "network",
	}

	fileModules = append([]string{"fs"}, libraries.FileSystems...)
	fileWrites  = append(strings.Fields(`appendFile chmod chown copyFile cp createWriteStream lchmod lchown link lutimes mkdir mkdtemp open
		rename rm rmdir symlink truncate unlink utimes writeFile`), libraries.FileWrites...)
	// fileOpeners are those of them that return a handle, a stream or a path.
	fileOpeners = strings.Fields("createWriteStream mkdtemp open")

	processModules = strings.Fields("child_process cluster worker_threads")
	processStarts  = strings.Fields("exec execFile fork spawn Worker")

	networkModules = strings.Fields("dgram dns http http2 https net tls")
	connections    = strings.Fields(`connect createConnection createSecureServer createServer createSocket get request Socket
		lookup resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse`)
)

// isPredicate matches a client's functions that only inspect a value, such as isError.
var isPredicate = regexp.MustCompile(`^is[A-Z]|Error$`)

// What gives the same answers on every machine.
var (
	pureModules = append(strings.Fields("assert buffer events path punycode querystring stream string_decoder timers url util zlib"), libraries.Pure...)

	pureGlobals = strings.Fields(`Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Float32Array Float64Array
		Function Infinity Int8Array Int16Array Int32Array Iterator JSON Map Math NaN Number Object Promise Proxy Reflect RegExp Set
		SharedArrayBuffer String Symbol Uint8Array Uint8ClampedArray Uint16Array Uint32Array WeakMap WeakRef WeakSet FinalizationRegistry
		decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape isFinite isNaN parseFloat parseInt undefined arguments
		AbortController AbortSignal Blob Buffer DOMException Event EventTarget File FormData Headers ReadableStream Request Response
		TextDecoder TextEncoder TransformStream URL URLSearchParams WritableStream atob btoa structuredClone
		clearImmediate clearInterval clearTimeout queueMicrotask setImmediate setInterval setTimeout console
		module exports require __dirname __filename Date.UTC Date.parse Date.prototype
		process.nextTick process.on process.once process.off process.exit process.exitCode process.emitWarning`)

	replaceableGlobals = strings.Fields("Date Date.now Math.random fetch Bun.file")

	localizedMethods = strings.Fields(`getDate getDay getFullYear getHours getMinutes getMonth getTimezoneOffset
		toDateString toTimeString localeCompare`)
)
