package backend_test

import (
	"strings"
	"testing"

	"tglint/internal/backend"
	"tglint/internal/partial"
)

// config reads "TYPE; name=text; $VARIABLE=text; @workspace". <?> is an unknown part, and a ! before a name marks a secret.
func config(text string) backend.Config {
	fields := strings.Split(strings.ReplaceAll(text, "<?>", partial.Unknown), "; ")
	c := backend.Config{Type: fields[0], Env: map[string]backend.Setting{}}
	for _, field := range fields[1:] {
		field, isSecret := strings.CutPrefix(field, "!")
		name, value, _ := strings.Cut(field, "=")
		setting := backend.Setting{Text: value, Secret: isSecret, Varies: isSecret}
		switch name[0] {
		case '@':
			setting.Text = name[1:]
			c.Workspace = setting
		case '$':
			c.Env[name[1:]] = setting
		default:
			c = c.With(name, setting)
		}
	}
	return c
}

const (
	s3     = "s3; bucket=b; key=k"
	azure  = "azurerm; storage_account_name=a; container_name=c"
	remote = "organization=o; workspaces.name=w"
)

func TestOneStateHasOneAddress(t *testing.T) {
	for _, forms := range [][]string{
		{s3, s3 + "; region=eu-west-1", s3 + "; workspace_key_prefix=x", s3 + "; @default", s3 + "; endpoint=https://s3.eu-west-1.amazonaws.com"},
		{s3 + "; region=cn-north-1", s3 + "; $AWS_REGION=cn-northwest-1", s3 + "; endpoint=s3.cn-north-1.amazonaws.com.cn"},
		{s3 + "; endpoint=http://minio.example", s3 + "; endpoints.s3=https://MINIO.example:443/"},
		{s3 + "; @w", "s3; bucket=b; key=env:/w/k", s3 + "; workspace_key_prefix=env:; @w"},
		{"gcs; bucket=b; prefix=app", "gcs; bucket=b; prefix=/app/"},
		{azure + "; key=k; @w", azure + "; key=kenv:w; environment=public"},
		{"consul; path=p; @w", "consul; path=p-env:w"},
		{"kubernetes; secret_suffix=a", "kubernetes; secret_suffix=a; namespace=default"},
		{"http; address=http://h.example/s", "http; address=https://u:p/w@h.example/s?token=t; @w", "http; $TF_HTTP_ADDRESS=https://h.example:443/s"},
		{
			"pg; conn_str=postgres://db.example/tf?sslmode=disable", "pg; conn_str=postgresql://u:p%@db.example:5432/tf; table_name=states",
			"pg; conn_str=host=db.example dbname='tf' password='a b'", "pg; conn_str=postgres://tf@db.example", "pg; conn_str=postgres:///tf?host=db.example",
		},
		{"oss; bucket=b", "oss; bucket=b; prefix=/env:/; key=terraform.tfstate"},
		{"cos; bucket=b; prefix=a; key=k", "cos; bucket=b; key=a/k"},
		{"remote; " + remote, "cloud; hostname=app.terraform.io; " + remote, "cloud; organization=o; @w"},
		{"remote; organization=o; workspaces.name=app-prod", "remote; organization=o; workspaces.prefix=app-; @prod"},
		{"local; path=/s/a", "local; path=/s/x/../a; workspace_dir=/w"},
		{"local; path=/s/a; workspace_dir=/w; @x", "local; path=/w/x/terraform.tfstate"},
	} {
		want := config(forms[0]).Address()
		for _, form := range forms {
			if got := config(form).Address(); got != want || got.Incomplete || got.IsZero() {
				t.Errorf("%s: got %#v, want %#v", form, got, want)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want backend.Relation
	}{
		{s3, "s3; bucket=b; key=other", backend.Different},
		{s3, "s3; bucket=other; key=k", backend.Different},
		{s3, "gcs; bucket=b; prefix=k", backend.Different},
		{s3, s3 + "; @w", backend.Different},
		{s3 + "; @v", s3 + "; @w", backend.Different},
		{s3 + "; @w", s3 + "; @w; workspace_key_prefix=x", backend.Different},
		{s3 + "; region=us-east-1", s3 + "; region=us-gov-east-1", backend.Different},
		{"pg; schema_name=a", "pg; schema_name=b", backend.Different},
		{"pg; conn_str=postgres://h/a", "pg; conn_str=postgres://h/b", backend.Different},
		{"http; address=https://h/s?id=a", "http; address=https://h/s?id=b", backend.Different},
		{"kubernetes; secret_suffix=a", "kubernetes; secret_suffix=a; $KUBE_NAMESPACE=n", backend.Different},
		{"cloud; " + remote, "cloud; organization=o; workspaces.name=x", backend.Different},
		{"remote; organization=o; workspaces.prefix=a-", "remote; organization=o; workspaces.prefix=b-", backend.Different},
		{"s3; bucket=b; key=<?>/a", "s3; bucket=b; key=<?>/b", backend.Different},
		{s3, s3 + "; endpoint=minio.example", backend.OtherService},
		{"pg; conn_str=postgres://h/a", "pg; conn_str=postgres://h:5433/a", backend.OtherService},
		{"kubernetes; secret_suffix=a; config_context=x", "kubernetes; secret_suffix=a; config_context=y", backend.OtherService},
		{s3, "s3; key=k", backend.Same},
		{"pg; conn_str=postgres://h/a", "pg", backend.Same},
		{"s3; bucket=<?>; key=k", "s3; bucket=<?>; key=k", backend.Same},
		{s3, "s3; bucket=<?>; key=k", backend.UnknownContainer},
		{s3, "s3; bucket=b", backend.UnknownKey},
		{"s3; bucket=b; key=a/<?>", "s3; bucket=b; key=<?>/b", backend.UnknownKey},
		{"s3; bucket=b; key=<?>", "s3; bucket=b; key=<?>", backend.UnknownKey},
	} {
		a, b := config(c.a).Address(), config(c.b).Address()
		if got, back := backend.Compare(a, b), backend.Compare(b, a); got != c.want || back != c.want {
			t.Errorf("%s and %s: got %d and %d, want %d", c.a, c.b, got, back, c.want)
		}
	}
}

func TestShownAddress(t *testing.T) {
	for text, want := range map[string]string{
		"s3; bucket=states; key=prod/db":                   "s3://states/prod/db",
		s3 + "; region=cn-north-1; @w":                     "s3://b/env:/w/k on aws-cn",
		s3 + "; endpoint=https://u:hunter2@minio.example":  "s3://b/k on minio.example",
		"s3; key=<?>/k":                                    "s3://…/…/k",
		"gcs; bucket=b; prefix=app":                        "gs://b/app/default.tfstate",
		azure + "; key=k":                                  "azurerm://a/c/k",
		"cloud; " + remote:                                 "remote://app.terraform.io/o/w",
		"http; address=https://u:hunter2@h/s?id=1&token=x": "h/s?id=1",
		"pg; conn_str=postgres://u:hun/ter@2@h/db":         "pg://h/db/terraform_remote_state.states/default",
		"pg; conn_str=postgres://h/db?password=hunter2":    "pg://h/db/terraform_remote_state.states/default",
		"pg; conn_str=host=h password=hunter2 dbname=db":   "pg://h/db/terraform_remote_state.states/default",
		"pg; !conn_str=postgres://h/db; schema_name=a":     "pg://*/*/a.states/default",
		"s3; !bucket=b; key=k; !region=eu-west-1":          "s3://*/k",
		s3 + "; !@w": "s3://b/*",
	} {
		if got := config(text).Masked(func(string) string { return "*" }).String(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatTheTreeLeavesOpen(t *testing.T) {
	for text, want := range map[string]struct{ incomplete, varies, zero bool }{
		s3:                         {},
		s3 + "; !region=eu-west-1": {},
		"s3; !bucket=b; key=k":     {varies: true},
		"pg":                       {varies: true},
		"s3; bucket=b":             {incomplete: true},
		"cloud; organization=o":    {incomplete: true},
		"inmem":                    {incomplete: true},
		"local":                    {zero: true},
		"local; path=relative":     {zero: true},
	} {
		c := config(text)
		if a := c.Address(); a.Incomplete != want.incomplete || c.Varies() != want.varies || a.IsZero() != want.zero {
			t.Errorf("%s: got %#v, which varies: %t", text, a, c.Varies())
		}
	}
}

func TestSelectedWorkspace(t *testing.T) {
	scripts := map[string]string{
		"./pick.sh":      "#!/bin/sh\nname=\"app-${1:?}\"\ntofu workspace select \"$name\" || tofu workspace new \"$name\"\n",
		"./branch.sh":    "if [ -n \"$CI\" ]; then w=a; else w=b; fi\ntofu workspace select $w\n",
		"pick.py":        "import subprocess\nsubprocess.run([\"tofu\", \"workspace\", \"select\", name])\n",
		"./workspace.sh": "tofu workspace list\n",
	}
	read := func(path string) (string, bool) {
		text, isThere := scripts[path]
		return text, isThere
	}
	for command, want := range map[string]string{
		"tofu,workspace,select,-or-create,prod":                   "prod",
		"terraform,-chdir=x,workspace,new,prod":                   "prod",
		"bash,-euo,pipefail,-c,tofu workspace select 'prod' 2>&1": "prod",
		"sh,-c,tofu workspace select $(basename $PWD)":            partial.Unknown,
		"./pick.sh,prod":                   "app-prod",
		"bash,./pick.sh,dev":               "app-dev",
		"./branch.sh":                      partial.Unknown,
		"python3,pick.py":                  partial.Unknown,
		"./workspace.sh":                   "",
		"tofu,workspace,show":              "",
		"echo,workspace,select,one":        "",
		"tflint,--chdir,/workspace/select": "",
		"sh":                               "",
		"sh,-c":                            "",
	} {
		if got := backend.SelectedWorkspace(strings.Split(command, ","), read); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
