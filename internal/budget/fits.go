package budget

// Fits reports whether a tree of some units could take all of some costs in one pass.
func Fits(units int, costs []Cost) bool {
	all := tally{paid: map[Shared]bool{}}
	for _, cost := range costs {
		all.add(cost)
	}
	return all.spent <= Limit(units)
}
