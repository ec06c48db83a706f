package simulate

// NamesOutput reports whether this read, and no earlier one, selects the name of an output.
func (r *Result) NamesOutput(read Read) bool {
	_, isNamed := r.outputName(read)
	return isNamed
}
