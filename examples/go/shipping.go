// Package shipping prices parcels and reads their labels.
package shipping

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrTooHeavy is returned for a parcel that no carrier takes.
var ErrTooHeavy = errors.New("parcel is over 30 kg")

// Parcel is one box to send.
type Parcel struct {
	Grams   int
	Express bool
}

// Cost returns the price of sending a parcel, in cents.
func Cost(p Parcel) (int, error) {
	if p.Grams <= 0 {
		return 0, fmt.Errorf("weight must be positive, got %d g", p.Grams)
	}
	if p.Grams > 30000 {
		return 0, ErrTooHeavy
	}
	cents := 499
	if p.Grams >= 2000 {
		cents += 120 * (p.Grams / 1000)
	}
	if p.Express {
		cents *= 2
	}
	return cents, nil
}

// Discount returns the cents that a voucher takes off an order.
func Discount(code string, total int) int {
	if code == "SAVE20" && total > 4999 {
		return total / 5
	}
	if code == "WELCOME" && total > 500 {
		return 500
	}
	return 0
}

// ParseWeight reads a label such as "750g" or "2kg", and returns grams.
func ParseWeight(label string) (int, error) {
	digits, ok := strings.CutSuffix(strings.TrimSpace(label), "g")
	if !ok {
		return 0, fmt.Errorf("weight %q has no unit", label)
	}
	scale := 1
	if rest, kilos := strings.CutSuffix(digits, "k"); kilos {
		digits, scale = rest, 1000
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("weight %q is not a whole number", label)
	}
	return n * scale, nil
}
