// Package lantern keeps lamps burning.
package lantern

import (
	"errors"
	"sync"
)

// ErrDry says that the reservoir has run out.
var ErrDry = errors.New("the reservoir is dry")

// A Wick draws oil from its reservoir.
type Wick struct {
	mu        sync.Mutex
	reservoir int
	charred   int
}

// Burn spends oil for some minutes.
func (w *Wick) Burn(minutes int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.reservoir < minutes {
		return ErrDry
	}
	w.reservoir -= minutes
	w.charred += minutes / 10
	return nil
}

// Trim cuts off what is charred, and says how much that was.
func (w *Wick) Trim() int {
	trimmed := w.charred
	w.charred = 0
	return trimmed
}
