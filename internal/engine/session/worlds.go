package session

import (
	"strconv"
	"time"

	"assay/internal/engine/plan"
)

const (
	day  = 24 * time.Hour
	year = 365 * day
)

// A world is one of the machines on which a test must pass.
type world struct {
	zone, locale string
	hashSeed     int
	clockShift   time.Duration
	// configured stands for a machine on which the application is in use.
	configured bool
	// otherSecrets gives the private files a second set of decoys.
	otherSecrets bool
}

// The zones lie at both ends of the day, and off the whole hour. The locales
// differ in digits, names and case. Each shift changes every field of a date,
// the weekday included, and one is longer than any test will live. Under the hash
// seeds 1 and 2, Python's worker also sorts the sets that the code goes through, up and down.
var (
	searchWorld   = world{zone: "UTC", locale: "C.UTF-8"}
	replayWorld   = world{zone: "Asia/Kathmandu", locale: "en_GB.UTF-8", hashSeed: 3}
	witnessWorlds = []world{
		{zone: "Pacific/Kiritimati", locale: "de_DE.UTF-8", hashSeed: 1, clockShift: 400*day + 7*time.Hour + 1403*time.Second, otherSecrets: true},
		{zone: "Pacific/Pago_Pago", locale: "tr_TR.UTF-8", hashSeed: 2, clockShift: 40*year + 171*day + 13*time.Hour + 611*time.Second, configured: true},
	}
)

// farthest is the world in which a witness that travels loads: it differs from the search's in every way.
func farthest() world {
	w := witnessWorlds[1]
	w.otherSecrets = true
	return w
}

func (w world) machine() *plan.Machine {
	return &plan.Machine{Zone: w.zone, Locale: w.locale, ClockShift: int(w.clockShift.Seconds())}
}

// anySetting parses as a number, counts as true, and serves as a name or a path.
const anySetting = "7"

func (w world) variables() []string {
	variables := []string{"TZ=" + w.zone, "LC_ALL=" + w.locale, "LANG=" + w.locale, "LANGUAGE=", "PYTHONHASHSEED=" + strconv.Itoa(w.hashSeed)}
	if w.clockShift != 0 {
		variables = append(variables, "ASSAY_CLOCK_SHIFT="+strconv.Itoa(int(w.clockShift.Seconds())))
	}
	if w.configured {
		variables = append(variables, "ASSAY_CONFIGURED="+anySetting)
	}
	return variables
}

// milder returns a world that is one step nearer to the search's, for a module
// that does not load in this one. A made-up setting is the likeliest cause.
func (w world) milder() (_ world, ok bool) {
	switch {
	case w.configured:
		w.configured = false
	case w.otherSecrets:
		w.otherSecrets = false
	case w.locale != searchWorld.locale:
		w.locale = searchWorld.locale
	default:
		return w, false
	}
	return w, true
}
