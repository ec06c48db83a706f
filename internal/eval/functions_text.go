package eval

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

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
