// Package diff compares two evaluations of a unit: their values, and what an apply of the second does to the resources of the first.
package diff
