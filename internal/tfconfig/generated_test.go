package tfconfig

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/partial"
)

func describeFile(f *File) string {
	var words []string
	m := newModule([]*File{f}, declare([]*File{f}))
	for _, output := range m.Outputs {
		words = append(words, "output "+output.Name)
	}
	for _, name := range m.Variables.Names {
		words = append(words, "variable "+name)
	}
	if m.Backend() != nil {
		words = append(words, "backend "+m.Backend().Label())
	}
	if !f.IsWhole() {
		words = append(words, "unreadable")
	} else if f.HidesSetUp {
		words = append(words, "doubtful")
	}
	return strings.ReplaceAll(strings.Join(words, ", "), partial.Unknown, "§")
}

// In these files, § is unknown text.
func TestGeneratedFilesAreReadAroundUnknownText(t *testing.T) {
	for _, c := range []struct{ label, name, text, want string }{
		{"", "a.tf", "  provider \"aws\" {\n    §\n    # }\n  }\n  output \"o\" { value = 1 }", "output o"},
		{"", "a.tf", "provider \"aws\" { § }\r\nvariable \"v\" {\r\n§\r\n}\r\n", "variable v"},
		{"", "a.tf", "terraform {\n backend \"s3\" {\n § \n key = \"k\"\n }\n}", "backend s3"},
		{"", "a.tf", "terraform {\n backend \"s3\" {\n key §\n }\n}", "backend §"},
		{"", "a.tf", "output \"o\" {\n§\n}", "output o"},
		{"", "a.tf", "provider \"aws\" {}\n§", "doubtful"},
		{"", "a.tf", "locals {}\n§", "unreadable"},
		{"", "a.tf", "§", "unreadable"},
		{"", "provider.tf", "provider \"aws\" {\n§", "unreadable"},
		{"", "provider.tf", "§", "doubtful"},
		{"providers", "a.tf", "§", "doubtful"},
		{"", "provider_outputs.tf", "§", "unreadable"},
		{"", "backend.tf", "§", "backend §, doubtful"},
		{"", "backend.tf.json", "§", "backend §, doubtful"},
		{"", "a.tf.json", `{"terraform":{"backend":{"s3":{"key":§,"bucket":"\"§"}}},"provider":§}`, "backend s3"},
		{"", "a.tf.json", `{"terraform":§,"output":{"o":{"value":§}}}`, "output o, backend §"},
		{"", "provider.tf.json", `{"output":§}`, "unreadable"},
	} {
		t.Run(fmt.Sprint(c.name, c.text), func(t *testing.T) {
			g := Generated{Label: c.label, Name: c.name, Contents: strings.ReplaceAll(c.text, "§", partial.Unknown)}
			if got := describeFile(g.parse()); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
