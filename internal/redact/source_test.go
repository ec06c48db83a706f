package redact_test

import (
	"strings"
	"testing"

	"tglint/internal/redact"
)

func TestSourceMasksLiteralCredentials(t *testing.T) {
	// Each Z is a byte of a credential, and nothing else may get a star.
	for path, texts := range map[string][]string{
		"a.hcl": {
			`config = { bucket = "b", key = "app.tfstate", access_key = "ZZZ", secret_key = "ZZZZ", sas_token="ZZ" }`,
			`inputs = { "db_password" = "ZZ${local.x}ZZ", clientSecret : 1, DB_PASS = sensitive("ZZ"), conn_str = "ZZ" }`,
			`password = local.password`, `token = get_env("TOKEN", "none")`, `token=var.t`, `api_key = dependency.a.outputs.api_key`,
			`v = local.on ? var.token : "none"`, `v = local.token == "none"`, `manage_password = true`, `secret = { a = 1 }`,
			`token_ttl = "1h"`, `secret_name = "db"`, `kms_key_id = "alias/a"`, `bypass = "all"`, `dependency "secret" {`,
			`arguments = ["-backend-config=secret_key=ZZZ", "-var", "password=ZZ", "--token", "ZZ", "--token", "--other"]`,
			`v = run_cmd("sh", "-c", "login --password ZZZ && curl -H 'X-Auth: Bearer ZZZZZZZZ'")`,
			`contents = "provider \"a\" { token = \"ZZ\" }"`,
			"contents = <<E\nprovider \"a\" {\n  token = \"ZZ\"\n}\npassword: ZZZ\nE\n",
			"private_key = <<-E\r\nZZZ\r\nZZ${local.x}\r\n  E\r\nname = \"a\"",
			"pem = <<E\n-----BEGIN RSA PRIVATE KEY-----\nZZZ\n-----END RSA PRIVATE KEY-----\nE",
			"variable \"db_password\" {\n  type = string\n  default = \"ZZ\"\n}", `# was password = "ZZ" {{`,
		},
		"a.json": {`{"secret_key": "ZZ", "key": "k", "token": "${local.t}"}`, `[{"name":"DB_PASSWORD","value":"ZZ"},{"name":"DB_USER","value":"app"}]`},
		"a.yaml": {"password: ZZZ\nuser: a\ntoken: 'ZZ'\nsecret:\n  name: a"},
		"a.sh":   {"export AWS_SECRET_ACCESS_KEY=ZZZ TOKEN=$OTHER"},
	} {
		for _, text := range texts {
			if got, want := string(redact.Source(path, []byte(text))), strings.ReplaceAll(text, "Z", "*"); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestSourceKnowsTokensByTheirForm(t *testing.T) {
	for _, prefix := range []string{"AKIA", "ghp_", "glpat-", "xoxb-", "abc.atlasv1."} {
		token := prefix + strings.Repeat("Z", 16)
		if got := string(redact.Source("a.hcl", []byte(`v = "`+token+`"`))); got != `v = "`+strings.Repeat("*", len(token))+`"` {
			t.Errorf("%s is shown as %s", token, got)
		}
	}
}
