// Package bench holds the benchmarks behind docs/performance.md. They need the build tag bench.
package bench
