package parser

import (
	"fmt"
	"strings"
	"testing"
)

func outline(b *Block) string {
	var parts []string
	for _, a := range b.Attributes {
		parts = append(parts, fmt.Sprintf("%s@%d", a.Name, a.NameRange.Start.Line))
	}
	for _, inner := range b.Blocks {
		parts = append(parts, fmt.Sprintf("%s%q{%s}", inner.Type, inner.Labels, outline(inner)))
	}
	return strings.Join(parts, " ")
}

var samples = []struct{ name, src, want string }{
	{"a.hcl", "b = 1\na = 2\ndependency \"x\" {\n  config_path = \"../x\"\n}\n", `b@1 a@2 dependency["x"]{config_path@4}`},
	{"a.hcl", "\ufeff# caf\xe9\r\na = 1", "a@2"},
	{"a.hcl", "", ""},
	{"a.hcl.json", "\ufeff{\"//\": \"note\", \"inputs\": {\"a\": \"${local.a}\"},\n\"dependency\": {\"x\": {\"config_path\": \"../x\"}}}", `inputs@1 dependency["x"]{config_path@2}`},
	{"a.hcl.json", `{"include": {"path": "../root.hcl"}, "locals": [{"a": 1}], "terraform": null}`, `include[]{path@1} locals[]{a@1}`},
	{"a.hcl.json", `{"errors": {"retry": {"x": {"retry": {}}}}, "retry": {}}`, `retry@1 errors[]{retry["x"]{retry@1}}`},
	{"a.tf.json", `{"data": {"terraform_remote_state": {"x": {"backend": "s3"}}}}`, `data["terraform_remote_state" "x"]{backend@1}`},
}

func TestParse(t *testing.T) {
	for _, sample := range samples {
		body, err := schema.Parse(sample.name, []byte(sample.src))
		if err != nil {
			t.Errorf("%q: %v", sample.src, err)
		} else if got := outline(body); got != sample.want {
			t.Errorf("%q: got %s, want %s", sample.src, got, sample.want)
		}
	}
}

func TestFirstErrorOnly(t *testing.T) {
	for src, want := range map[string]string{
		"a = 1\nb = = 2\nc = = 3\n":           "a.hcl:2: Invalid expression",
		"\xff\xfea\x00 \x00=\x00 \x001\x00":   "a.hcl:1: the file is encoded as UTF-16",
		"a\x00 \x00=\x00 \x001\x00":           "a.hcl:1: the file is encoded as UTF-16",
		"a = 1\n" + strings.Repeat("/* ", 50): "a.hcl:2: Unclosed comment",
	} {
		if _, err := schema.Parse("a.hcl", []byte(src)); err == nil || err.Error() != want || err.Limit {
			t.Errorf("%q: got %v, want %s", src, err, want)
		}
	}
}

func TestInvisibleCharactersAreNamed(t *testing.T) {
	for src, want := range map[string]string{
		"a\u00a0= 1\n": "no-break space", "\ufeffa = 1\rb = 2\r": "CR alone", "a = \u200b1\n": "U+200B", "a = 1 @\n": "not used within the language",
	} {
		if _, err := schema.Parse("a.hcl", []byte(src)); err == nil || !strings.Contains(err.Detail, want) {
			t.Errorf("%q: got %#v, want %s", src, err, want)
		}
	}
}

func TestLargeOrdinaryFilesAreAccepted(t *testing.T) {
	for name, src := range map[string]string{
		"many items":       "a = {\n" + strings.Repeat("  k = local.a.b[0] + 1\n", 20_000) + "}\n",
		"colon items":      "a = {\n" + strings.Repeat("  k : local.a.b\n", 20_000) + "}\n",
		"globs in strings": "a = [\n" + strings.Repeat("  \"arn:aws:s3:::b/*\",\n", 5_000) + "]\n",
		"many directives":  "a = <<E\n" + strings.Repeat("%{ if true }x%{ endif }\n", 1_000) + "E\n",
		"deep enough":      "a = " + strings.Repeat("[", 499) + strings.Repeat("]", 499) + "\n",
	} {
		if _, err := schema.Parse("a.hcl", []byte(src)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.src, strings.HasSuffix(sample.name, ".json"))
	}
	f.Add("a = <<-E\n  %{ for x in y ~}${x}%{ endfor }\nE\n/* c */ b = [for k, v in f(x...) : v[*].a if !k]\n", false)
	f.Fuzz(func(t *testing.T, src string, isJSON bool) {
		name := map[bool]string{false: "a.hcl", true: "a.hcl.json"}[isJSON]
		body, err := schema.Parse(name, []byte(src))
		if (body == nil) == (err == nil) {
			t.Fatal("there must be a body or an error, and not both")
		}
		if err != nil && (err.Range.Filename != name || err.Range.Start.Line < 1 || err.Summary == "") {
			t.Fatalf("the error has no place or no text: %#v", err)
		}
	})
}

var schema = Schema{
	"locals": {}, "terraform": {}, "dependency": {Labels: 1}, "data": {Labels: 2},
	"include": {Labels: 1, UnlabeledWith: "path"},
	"errors":  {Blocks: Schema{"retry": {Labels: 1}}},
}

func TestJSONWithoutSchemaHasNoBlocks(t *testing.T) {
	body, err := Parse("a.tfvars.json", []byte(`{"data": "x", "locals": {"a": 1}}`))
	if err != nil || len(body.Attributes) != 2 {
		t.Errorf("got %+v, %v; want two attributes", body, err)
	}
}

func TestTheAttributesOfABlockHaveConsecutiveNumbers(t *testing.T) {
	for name, src := range map[string]string{
		"a.hcl":      "errors {\n  retry \"x\" {\n    c = 1\n  }\n  b = 1\n}\na = 1\nlocals {\n  d = 1\n}\n",
		"a.hcl.json": `{"errors": {"retry": {"x": {"c": 1}}, "b": 1}, "a": 1, "locals": {"d": 1}}`,
	} {
		body, err := schema.Parse(name, []byte(src))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for a := range body.AllAttributes {
			got += fmt.Sprint(a.Name, a.Index)
		}
		if got != "a0b1c2d3" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
