package main

import "testing"

func TestACollectionIsDueOnlyWhereItMakesRoom(t *testing.T) {
	const mb = 1 << 20
	for name, c := range map[string]struct {
		heap
		want bool
	}{
		"within the headroom":    {heap{10 * mb, 80 * mb, 0}, false},
		"past the headroom":      {heap{10 * mb, 100 * mb, 0}, true},
		"within the budget":      {heap{120 * mb, 260 * mb, 5 * mb}, false},
		"past the budget":        {heap{120 * mb, 300 * mb, 55 * mb}, true},
		"nothing but gaps":       {heap{200 * mb, 202 * mb, 110 * mb}, false},
		"too much that is alive": {heap{400 * mb, 500 * mb, 0}, false},
	} {
		if got := c.isDue(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
