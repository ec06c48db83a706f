package tfconfig

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
)

// function says how many arguments a built-in function takes.
type function struct {
	least, most int
	// only is the engine that has it, or AnyEngine.
	only terragrunt.Engine
}

const unlimited = math.MaxInt

var functionsByArity = map[function]string{
	{least: 0, most: 0}: `plantimestamp timestamp uuid`,
	{least: 1, most: 1}: `abs abspath alltrue anytrue base64decode base64encode base64gzip base64sha256 base64sha512 basename can ceil chomp
		cidrnetmask compact csvdecode dirname distinct ephemeralasnull file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5
		filesha1 filesha256 filesha512 flatten floor issensitive jsondecode jsonencode keys length lower md5 nonsensitive one pathexpand
		reverse sensitive sha1 sha256 sha512 signum sort strrev sum title tobool tolist tomap tonumber toset tostring transpose trimspace
		upper urlencode values yamldecode yamlencode`,
	{least: 2, most: 2}: `chunklist cidrhost contains convert element endswith fileset formatdate indent index log parseint pow regex regexall
		rsadecrypt setsubtract split startswith strcontains templatefile templatestring textdecodebase64 textencodebase64 timeadd timecmp
		trim trimprefix trimsuffix uuidv5 zipmap`,
	{least: 3, most: 3}:         `cidrsubnet matchkeys replace slice substr`,
	{least: 1, most: 2}:         `bcrypt`,
	{least: 1, most: 3}:         `range`,
	{least: 2, most: 3}:         `lookup`,
	{least: 0, most: unlimited}: `list map merge`,
	{least: 1, most: unlimited}: `cidrsubnets coalesce coalescelist concat format formatlist max min setintersection setunion try`,
	{least: 2, most: unlimited}: `join setproduct`,
	{most: unlimited, only: terragrunt.OpenTofu}: `base64gunzip cidrcontains urldecode assumeequal assumelistlength assumelistlengthmax
		assumelistlengthmin assumemaplength assumemaplengthmax assumemaplengthmin assumenotnull assumesetlength assumesetlengthmax
		assumesetlengthmin assumestringprefix`,
}

var functions = func() map[string]function {
	byName := map[string]function{}
	for f, names := range functionsByArity {
		for name := range strings.FieldsSeq(names) {
			byName[name] = f
		}
	}
	return byName
}()

var functionNames = slices.Sorted(maps.Keys(functions))

func (f function) arity() string {
	switch f.most {
	case f.least:
		return diag.Count(f.least, "argument")
	case unlimited:
		return "at least " + diag.Count(f.least, "argument")
	}
	return fmt.Sprintf("%d to %d arguments", f.least, f.most)
}
