package links

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Store keeps links.
type Store interface {
	Put(ctx context.Context, link Link) error
	Get(ctx context.Context, code string) (Link, error)
}

// Checker vets a link's target.
type Checker interface {
	Safe(ctx context.Context, target string) (bool, error)
}

// Server has the HTTP handlers.
type Server struct {
	store   Store
	checker Checker
	log     *slog.Logger
}

// NewServer returns a Server that logs to the default logger.
func NewServer(store Store, checker Checker) *Server {
	return &Server{store: store, checker: checker, log: slog.Default()}
}

// Create handles POST /links.
func (s *Server) Create(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.Error(w, "use POST", http.StatusMethodNotAllowed)
		return
	}
	var body struct {
		URL  string `json:"url"`
		Days int    `json:"days"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, "the body must be JSON", http.StatusBadRequest)
		return
	}
	target, err := url.Parse(body.URL)
	if err != nil || target.Scheme != "https" || target.Host == "" {
		http.Error(w, "url must be an https address", http.StatusBadRequest)
		return
	}
	if body.Days <= 0 || body.Days > 365 {
		body.Days = 30
	}
	safe, err := s.checker.Safe(r.Context(), body.URL)
	if err != nil {
		s.fail(w, "check the target", err)
		return
	}
	if !safe {
		http.Error(w, "that address is blocked", http.StatusForbidden)
		return
	}
	link := Link{Code: newCode(), Target: body.URL, Expires: time.Now().AddDate(0, 0, body.Days)}
	if err := s.store.Put(r.Context(), link); err != nil {
		s.fail(w, "save the link", err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(link)
}

// Follow handles GET /{code}.
func (s *Server) Follow(w http.ResponseWriter, r *http.Request) {
	link, err := s.store.Get(r.Context(), strings.TrimPrefix(r.URL.Path, "/"))
	switch {
	case errors.Is(err, ErrNotFound):
		http.NotFound(w, r)
	case err != nil:
		s.fail(w, "load the link", err)
	case time.Now().After(link.Expires):
		http.Error(w, "the link has expired", http.StatusGone)
	default:
		link.Visits++
		if err := s.store.Put(r.Context(), link); err != nil {
			s.log.Warn("visit not counted", "code", link.Code, "error", err)
		}
		http.Redirect(w, r, link.Target, http.StatusFound)
	}
}

func (s *Server) fail(w http.ResponseWriter, action string, err error) {
	s.log.Error("cannot "+action, "error", err)
	http.Error(w, "cannot "+action, http.StatusInternalServerError)
}

func newCode() string {
	const alphabet = "abcdefghjkmnpqrstuvwxyz23456789"
	code := make([]byte, 7)
	for i := range code {
		code[i] = alphabet[rand.IntN(len(alphabet))]
	}
	return string(code)
}
