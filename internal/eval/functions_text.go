package eval

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	textencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func textFunc(transform func(string) string) function.Function {
	return pure([]cty.Type{cty.String}, cty.String, func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(transform(args[0].AsString())), nil
	})
}

func twoTexts(result cty.Type, impl func(a, b string) (cty.Value, error)) function.Function {
	return pure([]cty.Type{cty.String, cty.String}, result, func(args []cty.Value) (cty.Value, error) {
		return impl(args[0].AsString(), args[1].AsString())
	})
}

func textTest(test func(text, part string) bool) function.Function {
	return twoTexts(cty.Bool, func(text, part string) (cty.Value, error) { return cty.BoolVal(test(text, part)), nil })
}

func base64SHA256(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func base64SHA512(text string) string {
	sum := sha512.Sum512([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func base64Gzip(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	// Writing to memory cannot fail. The flush is part of the bytes that Terraform gives.
	_, _ = w.Write([]byte(text))
	_ = w.Flush()
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// The library's own version logs the decoded text when it is not UTF-8.
var base64DecodeFunc = pure([]cty.Type{cty.String}, cty.String, func(args []cty.Value) (cty.Value, error) {
	decoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil || !utf8.Valid(decoded) {
		return cty.NilVal, errors.New("it needs UTF-8 text in base64")
	}
	return cty.StringVal(string(decoded)), nil
})

// The library extends a prefix by 32 bits at the most, so a longer extension takes several steps.
var cidrSubnetFunc = pure([]cty.Type{cty.String, cty.Number, cty.Number}, cty.String, func(args []cty.Value) (cty.Value, error) {
	const most = 32
	prefix, err := args[0], error(nil)
	bits, _ := args[1].AsBigFloat().Int64()
	if !args[2].AsBigFloat().IsInt() || !args[1].AsBigFloat().IsInt() {
		return cty.NilVal, errors.New("it needs whole numbers")
	}
	number, _ := args[2].AsBigFloat().Int(nil)
	for ; bits > most && bits <= 128 && err == nil; bits -= most {
		high := new(big.Int).Rsh(number, uint(bits-most))
		number.Sub(number, new(big.Int).Lsh(high, uint(bits-most)))
		prefix, err = cidr.Subnet(prefix, cty.NumberIntVal(most), cty.NumberVal(new(big.Float).SetInt(high)))
	}
	if err != nil {
		return cty.NilVal, err
	}
	return cidr.Subnet(prefix, cty.NumberIntVal(bits), cty.NumberVal(new(big.Float).SetInt(number)))
})

func isPattern(text string) bool { return len(text) > 1 && text[0] == '/' && text[len(text)-1] == '/' }

var replaceFunc = pure([]cty.Type{cty.String, cty.String, cty.String}, cty.String, func(args []cty.Value) (cty.Value, error) {
	if old := args[1].AsString(); isPattern(old) {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return cty.StringVal(strings.ReplaceAll(args[0].AsString(), args[1].AsString(), args[2].AsString())), nil
})

var timeCmpFunc = twoTexts(cty.Number, func(a, b string) (cty.Value, error) {
	first, err := time.Parse(time.RFC3339, a)
	if err != nil {
		return cty.NilVal, err
	}
	second, err := time.Parse(time.RFC3339, b)
	return cty.NumberIntVal(int64(first.Compare(second))), err
})

var constraintCheckFunc = twoTexts(cty.Bool, func(versionText, constraintText string) (cty.Value, error) {
	v, err := version.NewSemver(versionText)
	if err != nil {
		return cty.NilVal, err
	}
	constraints, err := version.NewConstraint(constraintText)
	return cty.BoolVal(constraints.Check(v)), err
})

func characterSet(name string) (textencoding.Encoding, error) {
	set, err := ianaindex.IANA.Encoding(name)
	if err != nil || set == nil {
		return nil, fmt.Errorf("%q is not a known encoding", name)
	}
	return set, nil
}

var textEncodeFunc = twoTexts(cty.String, func(text, name string) (cty.Value, error) {
	set, err := characterSet(name)
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := set.NewEncoder().Bytes([]byte(text))
	return cty.StringVal(base64.StdEncoding.EncodeToString(encoded)), err
})

var textDecodeFunc = twoTexts(cty.String, func(text, name string) (cty.Value, error) {
	set, err := characterSet(name)
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return cty.NilVal, err
	}
	decoded, err := set.NewDecoder().Bytes(encoded)
	if err == nil && bytes.ContainsRune(decoded, utf8.RuneError) {
		err = errors.New("the text is not in that encoding")
	}
	return cty.StringVal(string(decoded)), err
})
