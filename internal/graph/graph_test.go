package graph

import (
	"math/rand/v2"
	"testing"
)

func TestAgainstTransitiveClosure(t *testing.T) {
	const n = 12
	for seed := range uint64(300) {
		random, g := rand.New(rand.NewPCG(seed, 0)), New(n)
		var reaches [n][n]bool
		for range random.IntN(2 * n) {
			from, to := random.IntN(n), random.IntN(n)
			g.Add(from, to)
			reaches[from][to] = true
		}
		for i := range n * n * n {
			via, from, to := i/n/n, i/n%n, i%n
			reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
		}
		components, leads := g.Components(), g.LeadingTo([]int{0})
		for i := range n * n {
			a, b := i/n, i%n
			together := a == b || reaches[a][b] && reaches[b][a]
			if g.Reaches(a, b) != reaches[a][b] || (components[a] == components[b]) != together || leads[a] != (a == 0 || reaches[a][0]) {
				t.Fatalf("seed %d: wrong about %d and %d", seed, a, b)
			}
		}
	}
}
