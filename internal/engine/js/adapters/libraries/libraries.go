// Package libraries holds what is known of well-known packages. One that is only
// known by name is a word in a list, and any other has a file.
package libraries

import "strings"

// Pure are the packages that give the same answers on every machine.
var Pure = strings.Fields("lodash lodash-es ramda remeda es-toolkit immer tslib @babel/runtime zod valibot yup joi ajv semver yaml js-yaml ms rxjs")

// The clients, by package or by scope.
var (
	NetworkClients = strings.Fields(`axios cross-fetch got ky needle node-fetch ofetch request superagent undici
		ws socket.io-client mqtt amqplib kafkajs nats bull bullmq ioredis redis memcached
		pg pg-promise postgres mysql mysql2 mssql oracledb mongodb mongoose knex sequelize cassandra-driver neo4j-driver
		@prisma @libsql @neondatabase @planetscale @elastic @supabase @upstash firebase firebase-admin
		aws-sdk @aws-sdk @azure @google-cloud googleapis @octokit octokit @slack @sentry @sendgrid @anthropic-ai openai
		nodemailer resend postmark mailgun.js stripe twilio posthog-node mixpanel ssh2 basic-ftp`)
	ProcessClients = strings.Fields("execa cross-spawn tinyexec shelljs zx simple-git open tree-kill puppeteer playwright dockerode")
	DiskClients    = strings.Fields("rimraf del trash mkdirp make-dir write-file-atomic better-sqlite3 sqlite3 sqlite node:sqlite bun:sqlite level lowdb")

	// EagerClients connect, or open their file, in the constructor.
	EagerClients = strings.Fields("ws ioredis bull bullmq better-sqlite3 sqlite3 sqlite node:sqlite bun:sqlite level")
)

var (
	// FileSystems are the packages that stand in for node:fs.
	FileSystems = strings.Fields("fs-extra graceful-fs")
	// FileWrites are the functions that they add to it which write.
	FileWrites = strings.Fields(`copy createFile emptyDir ensureDir ensureFile ensureLink ensureSymlink mkdirp mkdirs move
		outputFile outputJson outputJSON remove writeJson writeJSON`)
)

// DocLinter demands that every declared function, and every doc comment, describes each parameter and the result.
const DocLinter = "eslint-plugin-jsdoc"

// DatabaseAddress has the commonest scheme, and a host that no name server knows.
const DatabaseAddress = "postgresql://db.example.test/test"
