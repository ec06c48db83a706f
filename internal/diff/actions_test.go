package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// planOf evaluates a unit whose module is some code. It may call ./m, whose code follows a line of three dashes.
func planOf(t *testing.T, engine, code string) *indexedPlan {
	t.Helper()
	dir := source.Canonical(t.TempDir())
	root, child, _ := strings.Cut(code, "\n---\n")
	files := map[string]string{"terragrunt.hcl": "", "main.tf": root, "m/main.tf": child + "\n"}
	if engine != "" {
		files["terragrunt.hcl"] = fmt.Sprintf("terraform_binary = %q", engine)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	noEnv := func(string) (string, bool) { return "", false }
	loader := tgconfig.NewLoader(source.New(source.Disk{}, source.FindRoot(dir), nil), tgconfig.Context{Env: noEnv})
	return indexPlan(loader.Evaluate(dir, nil).Plan)
}

// outcome writes the actions in order, with x for the type terraform_data, or "fails".
func outcome(t *testing.T, engine, before, after string) string {
	t.Helper()
	p := planActions(planOf(t, engine, before), planOf(t, engine, after))
	if len(p.failures) > 0 || slices.ContainsFunc(p.changes, func(c instanceChange) bool { return c.isPrevented }) {
		return "fails"
	}
	var actions []string
	for _, c := range p.changes {
		switch {
		case c.action == Move:
			actions = append(actions, fmt.Sprintf("move %s %s", c.before.Address, c.at))
		case c.action != "":
			actions = append(actions, fmt.Sprintf("%s %s", c.action, c.at))
		}
	}
	slices.Sort(actions)
	return strings.ReplaceAll(strings.Join(actions, "; "), "terraform_data", "x")
}

func resource(name string, lines ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n#guard\n}\n", name, strings.Join(lines, "\n"))
}

func call(name string, lines ...string) string {
	return fmt.Sprintf("module %q {\nsource = \"./m\"\n%s\n}\n", name, strings.Join(lines, "\n"))
}

func block(kind string, lines ...string) string {
	return fmt.Sprintf("%s {\n%s\n}\n", kind, strings.ReplaceAll(strings.Join(lines, "\n"), "x.", "terraform_data."))
}

func moved(from, to string) string { return block("moved", "from = "+from, "to = "+to) }

func removed(from, destroy string) string {
	return block("removed", "from = "+from, "lifecycle { destroy = "+destroy+" }")
}

func imported(to string) string { return block("import", "to = "+to, `id = "id"`) }

// The rows were observed with OpenTofu 1.11.5, and with Terraform 1.15.5 where they name it.
func TestActions(t *testing.T) {
	const same, fails = "the same", "fails"
	a, b, child := resource("a"), resource("b"), "\n---\n"+resource("a")
	one, two, keyed := resource("a", "count = 1"), resource("a", "count = 2"), resource("a", `for_each = toset(["k"])`)
	unknownCount := "count = length(uuid())"
	for _, row := range []struct {
		name, before, after, want string
		// guarded is the outcome with prevent_destroy on every resource, and terraform that with the other engine.
		guarded, terraform string
	}{
		{"renamed", a, b, "create x.b; destroy x.a", same, same},
		{"deleted", a + b, b, "destroy x.a", same, same},
		{"put into a module", a, call("m") + child, "create module.m.x.a; destroy x.a", same, same},
		{"call renamed", call("m") + child, call("n") + child, "create module.n.x.a; destroy module.m.x.a", same, same},
		{"renamed with moved", a, b + moved("x.a", "x.b"), "move x.a x.b", same, same},
		{"call renamed with moved", call("m") + child, call("n") + moved("module.m", "module.n") + child, "move module.m.x.a module.n.x.a", same, same},
		{"gains count", a, one, "move x.a x.a[0]", same, same},
		{"loses count", two, a, "destroy x.a[1]; move x.a[0] x.a", fails, same},
		{"call gains count", call("m") + child, call("m", "count = 1") + child, "move module.m.x.a module.m[0].x.a", same, "create module.m[0].x.a; destroy module.m.x.a"},
		{"call loses count", call("m", "count = 1") + child, call("m") + child, "move module.m[0].x.a module.m.x.a", same, "create module.m.x.a; destroy module.m[0].x.a"},
		{"count becomes enabled", one, resource("a", "lifecycle { enabled = true }"), "move x.a[0] x.a", "", ""},
		{"gains for_each", a, keyed, `create x.a["k"]; destroy x.a`, fails, same},
		{"call gains for_each", call("m") + child, call("m", `for_each = { k = 1 }`) + child, `create module.m["k"].x.a; destroy module.m.x.a`, fails, same},
		{"count becomes for_each", one, resource("a", `for_each = toset(["0"])`), `create x.a["0"]; destroy x.a[0]`, fails, same},
		{"renamed and gains count", a, resource("b", "count = 1") + moved("x.a", "x.b"), "create x.b[0]; destroy x.b", fails, same},
		{"renamed to an index", a, resource("b", "count = 1") + moved("x.a", "x.b[0]"), "move x.a x.b[0]", same, same},
		{"list gets shorter", two, one, "destroy x.a[1]", fails, same},
		{"for_each reordered", resource("a", `for_each = toset(["k", "l"])`), resource("a", `for_each = toset(["l", "k"])`), "", same, same},
		{"key changes", keyed, resource("a", `for_each = toset(["l"])`), `create x.a["l"]; destroy x.a["k"]`, fails, same},
		{"count becomes 0", one, resource("a", "count = 0"), "destroy x.a[0]", fails, same},
		{"count of a call becomes 0", call("m", "count = 1") + child, call("m", "count = 0") + child, "destroy module.m[0].x.a", fails, same},
		{"chain, later link first", a, resource("c") + moved("x.b", "x.c") + moved("x.a", "x.b"), "move x.a x.c", same, same},
		{"link missing", a, resource("c") + moved("x.b", "x.c"), "create x.c; destroy x.a", same, same},
		{"to misspelt", a, b + moved("x.a", "x.bb"), "create x.b; destroy x.bb", same, same},
		{"moved to a key that is not there", a, keyed + moved("x.a", `x.a["l"]`), `create x.a["k"]; destroy x.a["l"]`, fails, same},
		{"moved onto an occupied address", a + b, b + moved("x.a", "x.b"), "destroy x.a", same, same},
		{"moved but still declared", a, a + b + moved("x.a", "x.b"), fails, same, same},
		{"cycle", a, resource("c") + moved("x.a", "x.b") + moved("x.b", "x.a"), fails, same, same},
		{"two into one", a + b, resource("c") + moved("x.a", "x.c") + moved("x.b", "x.c"), fails, same, same},
		{"variable as key", a, keyed + "variable \"k\" { default = \"k\" }\n" + moved("x.a", "x.a[var.k]"), fails, same, same},
		{"null_resource to terraform_data", `resource "null_resource" "a" {}`, a + moved("null_resource.a", "x.a"), "move null_resource.a x.a", same, same},
		{"random_pet to random_uuid", `resource "random_pet" "a" {}`, "resource \"random_uuid\" \"a\" {}\n" + moved("random_pet.a", "random_uuid.a"), fails, same, same},
		{"removed and kept", two + b, b + removed("x.a", "false"), "forget x.a[0]; forget x.a[1]", same, same},
		{"call removed and kept", call("m", "count = 1") + child, b + removed("module.m", "false"), "create x.b; forget module.m[0].x.a", same, same},
		{"removed with no lifecycle", a + b, b + block("removed", "from = x.a"), "forget x.a", same, "destroy x.a"},
		{"removed misspelt", a + b, b + removed("x.aa", "false"), "destroy x.a", same, same},
		{"removed and destroyed", a + b, b + removed("x.a", "true"), "destroy x.a", same, same},
		{"removed names a key", one + b, b + removed("x.a[0]", "false"), fails, same, same},
		{"removed but still declared", a, a + removed("x.a", "false"), fails, same, same},
		{"imported but not removed", a, b + imported("x.b"), "destroy x.a; import x.b", same, same},
		{"imported to an undeclared address", a, a + imported("x.b"), fails, same, same},
		{"imported to count 0", a, a + resource("b", "count = 0") + imported("x.b[0]"), fails, same, same},
		{"imported to an address in state", a, a + imported("x.a"), "", same, same},
		{"whole move keeps the keys", keyed, resource("b", `for_each = toset(["k"])`) + moved("x.a", "x.b"), `move x.a["k"] x.b["k"]`, same, same},
		{
			"moved within a module that moves too", call("m", "count = 1") + child,
			call("n", "count = 1") + moved("module.m", "module.n") + "\n---\n" + b + moved("x.a", "x.b"), "move module.m[0].x.a module.n[0].x.b", same, same,
		},
		{"count is no longer known", two, resource("a", unknownCount), "", same, same},
		{"count was not known", resource("a", unknownCount), two, "", same, same},
		{"moved from a count that was not known", resource("b", unknownCount), two + moved("x.b", "x.a"), "", same, same},
		{"code does not parse", a, "resource {{", "", same, same},
	} {
		t.Run(row.name, func(t *testing.T) {
			check := func(engine, guard, want string) {
				t.Helper()
				if want == same {
					want = row.want
				}
				guarded := strings.NewReplacer("#guard", guard)
				if got := outcome(t, engine, guarded.Replace(row.before), guarded.Replace(row.after)); got != want {
					t.Errorf("%s %s: got %q, want %q", engine, guard, got, want)
				}
			}
			check("tofu", "", same)
			if row.guarded != "" {
				check("tofu", "lifecycle { prevent_destroy = true }", row.guarded)
				check("terraform", "", row.terraform)
			}
		})
	}
}

func TestUnknownEngineIsTakenForOpenTofuAndNoted(t *testing.T) {
	child := "\n---\n" + resource("a")
	p := planActions(planOf(t, "", call("m")+child), planOf(t, "", call("m", "count = 1")+child))
	if len(p.changes) != 1 || p.changes[0].action != Move || !p.changes[0].needsOpenTofu {
		t.Errorf("got %+v", p.changes)
	}
}
