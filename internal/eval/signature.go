package eval

import "github.com/zclconf/go-cty/cty/function"

// Signature returns the parameters of a function of the library. rest is nil unless it takes any number more.
func Signature(name string) (params []function.Parameter, rest *function.Parameter, ok bool) {
	f, ok := library[name]
	if !ok {
		return nil, nil, false
	}
	return f.Params(), f.VarParam(), true
}
