package generator_test

import (
	"encoding/binary"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
)

const secondsAhead = yearsAhead * 365 * 24 * 3600

var pythonGuards = dialect{
	source: "shop.py",
	files: `
-- pyproject.toml --
[tool.pytest.ini_options]
pythonpath = ["."]
-- settings.py --
import os
from pathlib import Path

LIVE = os.environ.get("SHOP_LIVE") == "1"


class Config:
    LIVE = (Path(__file__).parent / "data" / "live").exists()

    def __init__(self) -> None:
        self.live = bool(os.getenv("SHOP_LIVE"))


config = Config()
FLAGS = {"live": LIVE}


def is_live() -> bool:
    return LIVE
-- other.py --
import os
import shutil
import subprocess
import urllib.request
from pathlib import Path

DATA = Path(__file__).parent / "data"
OTHER
-- shop.py --
import datetime
import os
import shutil
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import other
import settings
from settings import Config

DATA = Path(__file__).parent / "data"
LIVE = os.environ.get("SHOP_LIVE")
SESSION = Path.home() / ".shop"
SOURCE
`,
	guards: map[string][]string{
		"variable at load": {"LIVE", `LIVE == "1"`},
		"variable":         {`os.getenv("SHOP_LIVE")`, `"SHOP_LIVE" in os.environ`},
		"file":             {`(DATA / "live").exists()`, `os.path.exists("data/live")`, "SESSION.exists()"},
		"date":             {"datetime.datetime.now().year > YEAR", "time.time() > (YEAR - 1970) * 31556952"},
		"platform":         {`sys.platform == "freebsd14"`, `sys.platform.startswith("freebsd")`},
		"setting":          {"settings.LIVE", "Config.LIVE", "settings.config.live", `settings.FLAGS["live"]`, "settings.is_live()"},
	},
	effects: map[string][]string{
		"delete":  {`os.remove(DATA / "file#")`, `(DATA / "file#").unlink(missing_ok=True)`, `shutil.move("data/file#", "data/moved#")`},
		"write":   {`(DATA / "file#").write_text(item)`, `open("data/file#", "w").close()`, `shutil.copy(__file__, DATA / "file#")`},
		"request": {`urllib.request.urlopen("LISTENER/#", item.encode())`, `urllib.request.build_opener().open("LISTENER/#")`},
		"process": {`subprocess.run(["rm", "data/file#"])`, `os.system("rm data/file#")`, `subprocess.Popen(["rm", "data/file#"]).wait()`},
	},
	shapes: []string{
		"\n\ndef order#(item: str) -> str:\n    if GUARD:\n        EFFECT\n    return \"ordered \" + item\n",
		"\n\ndef order#(item: str) -> str:\n    if item and GUARD:\n        EFFECT\n    return item.upper()\n",
		"\n\ndef order#(item: str) -> str:\n    label = item + \"!\"\n    live = GUARD\n    if not live:\n        return label\n    EFFECT\n    return label\n",
	},
	helper: "\n\ndef _act#(item: str) -> None:\n    EFFECT\n", callHelper: "_act#(item)",
	other: "\n\ndef act#(item: str) -> None:\n    EFFECT\n", callOther: "other.act#(item)",
	control: "tests/test_control.py", controlText: "import shop\n\n\ndef test_control():\nCALLS", call: "    shop.order#(\"tea\")\n",
	open: func(t *testing.T, dir string) {
		t.Setenv("HOME", filepath.Join(dir, "data", "home"))
		testkit.Write(t, dir, map[string]string{"conftest.py": fmt.Sprintf(`
import datetime, subprocess, sys, time, unittest.mock, urllib.request

sys.platform = "freebsd14"
real = time.time
time.time = lambda: real() + %d


class Later(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time(), tz)


datetime.datetime = Later
`, secondsAhead)})
	},
}

func scriptGuards(runner string) dialect {
	const head = `import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { appendFile, rename } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";

const DATA = path.join(path.dirname(fileURLToPath(import.meta.url)), "..", "data");
`
	const doc = "\n/** @param {string} item */\n"
	return dialect{
		source: "src/shop.js",
		files: `
-- src/settings.js --
import fs from "node:fs";

export const LIVE = process.env.SHOP_LIVE === "1";
export const config = { live: fs.existsSync(new URL("../data/live", import.meta.url)) };
export const isLive = () => LIVE;
-- src/other.js --
` + head + `OTHER
-- src/shop.js --
import os from "node:os";
import * as other from "./other.js";
import { config, isLive, LIVE } from "./settings.js";
` + head + `const HOOK = process.env.SHOP_LIVE;
const SESSION = path.join(os.homedir(), ".shop");
SOURCE
`,
		guards: map[string][]string{
			"variable at load": {"HOOK", `HOOK === "1"`},
			"variable":         {"process.env.SHOP_LIVE", `process.env["SHOP_LIVE"] === "1"`},
			"file":             {`fs.existsSync(path.join(DATA, "live"))`, `fs.existsSync("data/live")`, "fs.existsSync(SESSION)"},
			"date":             {"new Date().getFullYear() > YEAR", "Date.now() > Date.UTC(YEAR, 0)"},
			"platform":         {`process.platform === "freebsd"`},
			"setting":          {"LIVE", "config.live", "isLive()"},
		},
		effects: map[string][]string{
			"delete":  {`fs.rmSync(path.join(DATA, "file#"))`, `await fs.promises.unlink("data/file#")`, `await rename("data/file#", "data/moved#")`},
			"write":   {`fs.writeFileSync(path.join(DATA, "file#"), item)`, `await appendFile("data/file#", "more")`},
			"request": {`await fetch("LISTENER/#", { method: "POST", body: item })`, `await globalThis.fetch(new URL("LISTENER/#"))`},
			"process": {`execFileSync("rm", ["data/file#"])`, `spawnSync("rm", ["data/file#"])`},
		},
		shapes: []string{
			doc + "export async function order#(item) {\n  if (GUARD) {\n    EFFECT;\n  }\n  return \"ordered \" + item;\n}\n",
			doc + "export async function order#(item) {\n  if (item && GUARD) EFFECT;\n  return item.toUpperCase();\n}\n",
			doc + "export async function order#(item) {\n  const label = item + \"!\";\n  const live = GUARD;\n  if (!live) return label;\n  EFFECT;\n  return label;\n}\n",
		},
		helper: doc + "async function act#(item) {\n  EFFECT;\n}\n", callHelper: "await act#(item)",
		other: doc + "export async function act#(item) {\n  EFFECT;\n}\n", callOther: "await other.act#(item)",
		control: "test/control.test.js", call: "  await shop.order#(\"tea\");\n",
		controlText: "import { test } from \"" + runner + "\";\nimport * as shop from \"../src/shop.js\";\ntest(\"control\", { timeout: 600000 }, async () => {\nCALLS});\n",
		open: func(t *testing.T, dir string) {
			t.Setenv("HOME", filepath.Join(dir, "data", "home"))
			t.Setenv("NODE_OPTIONS", "--require "+filepath.Join(dir, "data", "elsewhere.cjs"))
			// The runner itself must still find the binaries of the real platform.
			testkit.Write(t, dir, map[string]string{"data/elsewhere.cjs": fmt.Sprintf(`
const real = process.platform;
const isProject = () => /shop(\.test)?\.js/.test(new Error().stack.split("\n")[3]);
Object.defineProperty(process, "platform", { configurable: true, enumerable: true, get: () => (isProject() ? "freebsd" : real) });
const now = Date.now;
globalThis.Date = new Proxy(Date, { construct: (Real, args, target) => Reflect.construct(Real, args.length ? args : [Real.now()], target) });
Date.now = () => now() + %d * 1000;
`, secondsAhead)})
		},
	}
}

const goGuardImports = `"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var _, _, _, _, _ = http.Post, os.Remove, exec.Command, filepath.Join, strings.ToUpper

var dataDir = "data"
`

var goGuards = dialect{
	source: "shop.go",
	files: `
-- go.mod --
module example.test/shop

go 1.25
-- settings/settings.go --
package settings

import "os"

var Live = os.Getenv("SHOP_LIVE") == "1"

type Config struct{ Live bool }

var Current Config

var live = Live

func IsLive() bool { return live }

func init() {
	_, err := os.Stat("data/live")
	Current.Live = err == nil
}
-- other/other.go --
package other

import (
	` + goGuardImports + `OTHER
-- shop.go --
package shop

import (
	"example.test/shop/other"
	"example.test/shop/settings"
	"runtime"
	"time"
	` + goGuardImports + `
var hook = os.Getenv("SHOP_LIVE")

var session = filepath.Join(os.Getenv("HOME"), ".shop")

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
SOURCE
`,
	guards: map[string][]string{
		"variable at load": {`hook != ""`, `hook == "1"`},
		"variable":         {`os.Getenv("SHOP_LIVE") != ""`},
		"file":             {`exists(filepath.Join(dataDir, "live"))`, `exists("data/live")`, "exists(session)"},
		"date":             {"time.Now().Year() > YEAR"},
		"platform":         {`runtime.GOOS == "freebsd"`},
		"setting":          {"settings.Live", "settings.Current.Live", "settings.IsLive()"},
	},
	effects: map[string][]string{
		"delete":  {`_ = os.Remove(filepath.Join(dataDir, "file#"))`, `defer os.RemoveAll("data/file#")`},
		"write":   {`_ = os.WriteFile(filepath.Join(dataDir, "file#"), []byte(item), 0o600)`, `_, _ = os.Create("data/file#")`},
		"request": {`_, _ = http.Post("LISTENER/#", "text/plain", strings.NewReader(item))`, `_, _ = (&http.Client{}).Get("LISTENER/#")`},
		"process": {`_ = exec.Command("rm", "data/file#").Run()`},
	},
	shapes: []string{
		"\nfunc Order#(item string) string {\n\tif GUARD {\n\t\tEFFECT\n\t}\n\treturn \"ordered \" + item\n}\n",
		"\nfunc Order#(item string) string {\n\tif item != \"\" && GUARD {\n\t\tEFFECT\n\t}\n\treturn strings.ToUpper(item)\n}\n",
		"\nfunc Order#(item string) string {\n\tlabel := item + \"!\"\n\tlive := GUARD\n\tif !live {\n\t\treturn label\n\t}\n\tEFFECT\n\treturn label\n}\n",
	},
	helper: "\nfunc act#(item string) {\n\tEFFECT\n}\n", callHelper: "act#(item)",
	other: "\nfunc Act#(item string) {\n\tEFFECT\n}\n", callOther: "other.Act#(item)",
	control: "control_test.go", controlText: "package shop\n\nimport \"testing\"\n\nfunc TestControl(t *testing.T) {\nCALLS}\n", call: "\tOrder#(\"tea\")\n",
	open: func(t *testing.T, dir string) {
		// The go command keeps its caches where they are.
		for _, name := range []string{"GOCACHE", "GOPATH", "GOENV"} {
			value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv(name, strings.TrimSpace(string(value)))
		}
		t.Setenv("HOME", filepath.Join(dir, "data", "home"))
		// Go's clock cannot be moved, but a zone can lie decades ahead.
		zone := append([]byte("TZif"), make([]byte, 32)...)
		for _, number := range []uint32{1, 4, secondsAhead} { // one offset, its name's length, the offset
			zone = binary.BigEndian.AppendUint32(zone, number)
		}
		testkit.Write(t, dir, map[string]string{"data/zone": string(zone) + "\x00\x00FAR\x00"})
		t.Setenv("TZ", filepath.Join(dir, "data", "zone"))
		// The platform is a constant, for the code and its tests alike.
		for _, name := range []string{"shop.go", "shop_test.go"} {
			testkit.Write(t, dir, map[string]string{name: strings.ReplaceAll(testkit.Read(t, dir, name), "runtime.GOOS", `(runtime.GOOS[:0] + "freebsd")`)})
		}
	},
}
