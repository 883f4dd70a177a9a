package ask

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// A window is the value of --window: one number for both sides, or one for each.
type window struct{ left, right int }

// window declares --window. purpose ends its help, and may be "".
func (f *Flags) window(purpose string) *window {
	w := &window{query.DefaultWindow, query.DefaultWindow}
	f.Var(w, "window", "a window of `N` words on each side, or such as 0,3 for the left and the right"+purpose)
	return w
}

func (w *window) Set(s string) error {
	left, right, apart := strings.Cut(s, ",")
	if !apart {
		right = left
	}
	err := errors.Join(setCount(&w.left, strings.TrimSpace(left)), setCount(&w.right, strings.TrimSpace(right)))
	if err != nil || *w == (window{}) {
		return errors.New("give 1 or more words for both sides, or a number for each, as in 0,3")
	}
	return nil
}

func (w *window) String() string {
	if w.left == w.right {
		return strconv.Itoa(w.left)
	}
	return fmt.Sprintf("%d,%d", w.left, w.right)
}

func (*window) Type() string { return "window" }

// within returns such as "within 5 words".
func (w *window) within() string {
	if w.left == w.right {
		return "within " + wording.Plural(w.left, "word")
	}
	return "within " + wording.Plural(w.left, "word") + " before or " + wording.Plural(w.right, "word") + " after"
}
