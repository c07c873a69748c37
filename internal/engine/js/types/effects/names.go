package effects

import (
	"regexp"
	"strings"
)

var (
	globalObjects = strings.Fields("globalThis global window self")

	globalActs = map[string]string{
		"fetch": "network", "WebSocket": "network", "EventSource": "network", "XMLHttpRequest": "network", "navigator.sendBeacon": "network",
		"Worker": "process", "process.kill": "process",
		"Bun.write": "write", "Bun.spawn": "process", "Bun.spawnSync": "process", "Bun.$": "process",
		"Bun.serve": "network", "Bun.connect": "network", "Bun.listen": "network", "Bun.sql": "network",
	}

	fileModules = strings.Fields("fs fs-extra graceful-fs")
	fileWrites  = strings.Fields(`appendFile chmod chown copyFile cp createWriteStream lchmod lchown link lutimes mkdir mkdtemp open
		rename rm rmdir symlink truncate unlink utimes writeFile
		copy createFile emptyDir ensureDir ensureFile ensureLink ensureSymlink mkdirp mkdirs move outputFile outputJson outputJSON
		remove writeJson writeJSON`)

	processModules = strings.Fields("child_process cluster worker_threads")
	processStarts  = strings.Fields("exec execFile fork spawn Worker")

	networkModules = strings.Fields("dgram dns http http2 https net tls")
	connections    = strings.Fields(`connect createConnection createSecureServer createServer createSocket get request Socket
		lookup resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse`)
)

// The clients, by package or by scope.
var (
	networkClients = strings.Fields(`axios cross-fetch got ky needle node-fetch ofetch request superagent undici
		ws socket.io-client mqtt amqplib kafkajs nats bull bullmq ioredis redis memcached
		pg pg-promise postgres mysql mysql2 mssql oracledb mongodb mongoose knex sequelize cassandra-driver neo4j-driver
		@prisma @libsql @neondatabase @planetscale @elastic @supabase @upstash firebase firebase-admin
		aws-sdk @aws-sdk @azure @google-cloud googleapis @octokit octokit @slack @sentry @sendgrid @anthropic-ai openai
		nodemailer resend postmark mailgun.js stripe twilio posthog-node mixpanel ssh2 basic-ftp`)
	processClients = strings.Fields("execa cross-spawn tinyexec shelljs zx simple-git open tree-kill puppeteer playwright dockerode")
	diskClients    = strings.Fields("rimraf del trash mkdirp make-dir write-file-atomic better-sqlite3 sqlite3 sqlite bun:sqlite level lowdb")

	// eagerClients connect, or open their file, in the constructor.
	eagerClients = strings.Fields("ws ioredis bull bullmq better-sqlite3 sqlite3 sqlite bun:sqlite level")

	// isPredicate matches a client's functions that only inspect a value, such as isAxiosError.
	isPredicate = regexp.MustCompile(`^is[A-Z]|Error$`)
)

// What gives the same answers on every machine.
var (
	pureModules = strings.Fields(`assert buffer events path punycode querystring stream string_decoder timers url util zlib
		lodash lodash-es ramda remeda es-toolkit immer tslib @babel/runtime zod valibot yup joi ajv semver yaml js-yaml ms rxjs`)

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
