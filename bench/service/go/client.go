package links

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"
)

// ErrRateLimited means that the reputation service wants fewer requests.
var ErrRateLimited = errors.New("rate limited")

// ReputationClient asks an outside service whether a URL is safe.
type ReputationClient struct {
	BaseURL  string
	Token    string
	MinScore int
	HTTP     *http.Client
}

// ReputationClientFromEnv reads REPUTATION_TOKEN and REPUTATION_MIN_SCORE.
func ReputationClientFromEnv() (*ReputationClient, error) {
	client := &ReputationClient{
		BaseURL:  "https://reputation.example.test",
		Token:    os.Getenv("REPUTATION_TOKEN"),
		MinScore: 50,
		HTTP:     &http.Client{Timeout: 5 * time.Second},
	}
	if client.Token == "" {
		return nil, errors.New("REPUTATION_TOKEN is not set")
	}
	if text, ok := os.LookupEnv("REPUTATION_MIN_SCORE"); ok {
		score, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("REPUTATION_MIN_SCORE: %w", err)
		}
		client.MinScore = score
	}
	return client, nil
}

// Safe reports whether target may be linked to. A URL that the service does not know is safe.
func (c *ReputationClient) Safe(ctx context.Context, target string) (bool, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.BaseURL+"/v2/check?url="+url.QueryEscape(target), nil)
	if err != nil {
		return false, err
	}
	req.Header.Set("Authorization", "Bearer "+c.Token)
	resp, err := c.HTTP.Do(req)
	if err != nil {
		return false, fmt.Errorf("check %s: %w", target, err)
	}
	defer resp.Body.Close()

	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		return true, nil
	case http.StatusTooManyRequests:
		return false, ErrRateLimited
	default:
		return false, fmt.Errorf("check %s: status %d", target, resp.StatusCode)
	}
	var verdict struct {
		Score   int  `json:"score"`
		Blocked bool `json:"blocked"`
	}
	if err := json.NewDecoder(resp.Body).Decode(&verdict); err != nil {
		return false, fmt.Errorf("check %s: %w", target, err)
	}
	return !verdict.Blocked && verdict.Score >= c.MinScore, nil
}
