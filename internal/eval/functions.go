package eval

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// library holds the pure functions: Terraform 0.15's, which Terragrunt embeds, and Terragrunt's own.
var library = map[string]function.Function{
	"abs":              stdlib.AbsoluteFunc,
	"alltrue":          quantifier(false),
	"anytrue":          quantifier(true),
	"base64decode":     base64DecodeFunc,
	"base64encode":     encoding.Base64EncodeFunc,
	"base64gzip":       textFunc(base64Gzip),
	"base64sha256":     textFunc(base64SHA256),
	"base64sha512":     textFunc(base64SHA512),
	"basename":         textFunc(filepath.Base),
	"ceil":             stdlib.CeilFunc,
	"chomp":            stdlib.ChompFunc,
	"chunklist":        stdlib.ChunklistFunc,
	"cidrhost":         cidr.HostFunc,
	"cidrnetmask":      cidr.NetmaskFunc,
	"cidrsubnet":       cidrSubnetFunc,
	"cidrsubnets":      cidr.SubnetsFunc,
	"coalesce":         coalesceFunc,
	"coalescelist":     stdlib.CoalesceListFunc,
	"compact":          stdlib.CompactFunc,
	"constraint_check": constraintCheckFunc,
	"csvdecode":        stdlib.CSVDecodeFunc,
	"dirname":          textFunc(filepath.Dir),
	"distinct":         distinctFunc,
	"element":          stdlib.ElementFunc,
	"endswith":         textTest(strings.HasSuffix),
	"flatten":          stdlib.FlattenFunc,
	"floor":            stdlib.FloorFunc,
	"format":           stdlib.FormatFunc,
	"formatdate":       stdlib.FormatDateFunc,
	"formatlist":       stdlib.FormatListFunc,
	"indent":           stdlib.IndentFunc,
	"index":            indexFunc,
	"join":             stdlib.JoinFunc,
	"jsondecode":       stdlib.JSONDecodeFunc,
	"jsonencode":       stdlib.JSONEncodeFunc,
	"keys":             stdlib.KeysFunc,
	"log":              stdlib.LogFunc,
	"lower":            stdlib.LowerFunc,
	"matchkeys":        matchKeysFunc,
	"max":              stdlib.MaxFunc,
	"md5":              crypto.Md5Func,
	"min":              stdlib.MinFunc,
	"one":              oneFunc,
	"parseint":         stdlib.ParseIntFunc,
	"pow":              stdlib.PowFunc,
	"range":            stdlib.RangeFunc,
	"regex":            stdlib.RegexFunc,
	"regexall":         stdlib.RegexAllFunc,
	"replace":          replaceFunc,
	"reverse":          stdlib.ReverseListFunc,
	"setintersection":  stdlib.SetIntersectionFunc,
	"setproduct":       stdlib.SetProductFunc,
	"setsubtract":      stdlib.SetSubtractFunc,
	"setunion":         stdlib.SetUnionFunc,
	"sha1":             crypto.Sha1Func,
	"sha256":           crypto.Sha256Func,
	"sha512":           crypto.Sha512Func,
	"signum":           stdlib.SignumFunc,
	"slice":            stdlib.SliceFunc,
	"sort":             stdlib.SortFunc,
	"split":            stdlib.SplitFunc,
	"startswith":       textTest(strings.HasPrefix),
	"strcontains":      textTest(strings.Contains),
	"strrev":           stdlib.ReverseFunc,
	"substr":           stdlib.SubstrFunc,
	"sum":              sumFunc,
	"textdecodebase64": textDecodeFunc,
	"textencodebase64": textEncodeFunc,
	"timeadd":          stdlib.TimeAddFunc,
	"timecmp":          timeCmpFunc,
	"title":            stdlib.TitleFunc,
	"tobool":           stdlib.MakeToFunc(cty.Bool),
	"tolist":           stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":            stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"tonumber":         stdlib.MakeToFunc(cty.Number),
	"toset":            stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":         stdlib.MakeToFunc(cty.String),
	"transpose":        transposeFunc,
	"trim":             stdlib.TrimFunc,
	"trimprefix":       stdlib.TrimPrefixFunc,
	"trimspace":        stdlib.TrimSpaceFunc,
	"trimsuffix":       stdlib.TrimSuffixFunc,
	"upper":            stdlib.UpperFunc,
	"urlencode":        encoding.URLEncodeFunc,
	"uuidv5":           uuid.V5Func,
	"values":           stdlib.ValuesFunc,
	"yamldecode":       ctyyaml.YAMLDecodeFunc,
	"yamlencode":       ctyyaml.YAMLEncodeFunc,
	"zipmap":           stdlib.ZipmapFunc,
}

// structural holds the functions that must keep the provenance of each part apart,
// or that must not walk a large argument on every call.
var structural = map[string]func(*Evaluator, Call) Value{
	"concat":       concat,
	"contains":     contains,
	"deep_merge":   deepMerge,
	"length":       length,
	"lookup":       lookup,
	"merge":        merge,
	"nonsensitive": nonsensitive,
	"sensitive":    sensitive,
}

// volatile functions give another result on each run, or are not worth their cost offline.
var volatile = setOf("bcrypt", "defaults", "rsadecrypt", "timestamp", "uuid")

// unifying functions find one type for all elements, in quadratic time.
var unifying = setOf("alltrue", "anytrue", "chunklist", "coalesce", "compact", "distinct", "join", "matchkeys",
	"setintersection", "setproduct", "setsubtract", "setunion", "sort", "tolist", "tomap", "toset", "transpose", "zipmap")

// resultShapes is what a function returns even when nothing is known of its arguments.
var resultShapes = map[string]Shape{
	"chunklist": Sequence, "coalescelist": Sequence, "compact": Sequence, "distinct": Sequence, "flatten": Sequence,
	"formatlist": Sequence, "keys": Sequence, "reverse": Sequence, "slice": Sequence, "sort": Sequence, "split": Sequence,
	"tolist": Sequence, "toset": Sequence, "values": Sequence, "tomap": Mapping, "zipmap": Mapping,
	"format": Primitive, "join": Primitive, "tostring": Primitive,
}

func setOf(names ...string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// PureFunctions lists the functions whose result depends on their arguments alone.
func PureFunctions() []string {
	return slices.Sorted(slices.Values(slices.Concat([]string{"can", "try"}, slices.Collect(maps.Keys(library)), slices.Collect(maps.Keys(structural)))))
}

// VolatileFunctions lists the functions that Terragrunt has, and whose result is never worked out.
func VolatileFunctions() []string { return slices.Sorted(maps.Keys(volatile)) }

// pure builds a function that is called only with wholly known, non-null arguments.
func pure(params []cty.Type, result cty.Type, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{Type: function.StaticReturnType(result)}
	for _, t := range params {
		spec.Params = append(spec.Params, function.Parameter{Type: t})
	}
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if slices.ContainsFunc(args, func(v cty.Value) bool { return !v.IsWhollyKnown() }) {
			return cty.UnknownVal(result), nil
		}
		return impl(args)
	}
	return function.New(spec)
}
