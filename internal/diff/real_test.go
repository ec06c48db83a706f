//go:build real

package diff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tglint/internal/diff"
	"tglint/internal/lint"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

var seeds = flag.Int("seeds", 8, "how many generated changes to plan with OpenTofu")

// TestActionsOnRealOpenTofu applies a generated module, changes it, and compares the real plan with the diff.
func TestActionsOnRealOpenTofu(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			base, head := generateChange(rand.New(rand.NewPCG(uint64(seed), 0)))
			want, got := realActions(t, base, head), predictedActions(t, base, head)
			t.Logf("%d actions: %s", len(want), want[:min(1, len(want))])
			if !slices.Equal(got, want) {
				t.Errorf("predicted:\n%s\nplanned:\n%s\nbase: %v\nhead: %v", strings.Join(got, "\n"), strings.Join(want, "\n"), base, head)
			}
		})
	}
}

var planFails = []string{"the plan fails"}

func predictedActions(t *testing.T, base, head testtree.Files) (actions []string) {
	t.Helper()
	dir, commit := testtree.Change(t, base, head)
	session, result := testtree.Lint(t, dir, lint.Options{Base: commit})
	for _, u := range session.Diff(result).Units {
		testtree.Equal(t, strings.Join(u.NotCompared, "; "), "")
		for _, c := range u.Changes {
			switch {
			case strings.Contains(c.Note, "prevent_destroy"):
				return planFails
			case c.Action == diff.Move:
				actions = append(actions, "move "+c.From+" "+c.Name)
			case c.Kind == diff.Resource:
				actions = append(actions, string(c.Action)+" "+c.Name)
			}
		}
		if len(u.Failures) > 0 {
			return planFails
		}
	}
	slices.Sort(actions)
	return actions
}

func realActions(t *testing.T, base, head testtree.Files) (actions []string) {
	t.Helper()
	dir := testtree.New(t, base)
	mustRun := func(args ...string) string {
		out, ok := realtools.OpenTofu(t, dir, args...)
		if !ok {
			t.Fatalf("tofu %v: %s", args, out)
		}
		return out
	}
	mustRun("get")
	mustRun("apply", "-auto-approve")
	testtree.Write(t, dir, head)
	for _, args := range [][]string{{"get"}, {"plan", "-out=plan"}} {
		if out, ok := realtools.OpenTofu(t, dir, args...); !ok {
			t.Log(out)
			return planFails
		}
	}
	var plan struct {
		Changes []struct {
			Address  string
			Previous string `json:"previous_address"`
			Change   struct {
				Actions   []string
				Importing *struct{}
			}
		} `json:"resource_changes"`
	}
	testtree.Must(t, json.Unmarshal([]byte(mustRun("show", "-json", "plan")), &plan))
	for _, c := range plan.Changes {
		action := strings.Replace(strings.Join(c.Change.Actions, "+"), "delete", "destroy", 1)
		switch {
		case c.Change.Importing != nil:
			action = "import"
		case c.Previous != "" && action != "destroy" && action != "forget":
			actions = append(actions, "move "+c.Previous+" "+c.Address)
		}
		if action != "no-op" {
			actions = append(actions, action+" "+c.Address)
		}
	}
	slices.Sort(actions)
	return actions
}

// block is a resource, or a call of the next module.
type block struct {
	name, repetition, input string
	isCall, isGuarded       bool
}

func (b block) address() string {
	if b.isCall {
		return "module." + b.name
	}
	return "terraform_data." + b.name
}

func (b block) String() string {
	lifecycle := ""
	if b.isGuarded {
		lifecycle = "lifecycle { prevent_destroy = true }"
	}
	if b.isCall {
		return fmt.Sprintf("module %q {\nsource = \"./m\"\n%s\n}\n", b.name, b.repetition)
	}
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\ninput = %q\n%s\n}\n", b.name, b.repetition, b.input, lifecycle)
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) repetition() string {
	return g.pick("", "", "", "count = 0", "count = 1", "count = 2", `for_each = toset(["k"])`, `for_each = { k = 1, l = 2 }`)
}

// key mostly fits the block, so that few moves are refused.
func (g generator) key(b block) string {
	switch {
	case g.IntN(12) == 0:
		return g.pick("", "[0]", `["k"]`)
	case strings.HasPrefix(b.repetition, "count"):
		return g.pick("[0]", "[0]", "[1]")
	case b.repetition != "":
		return g.pick(`["k"]`, `["k"]`, `["l"]`)
	}
	return ""
}

// generateChange makes a root module with two levels of modules below it.
func generateChange(random *rand.Rand) (base, head testtree.Files) {
	const config = `terraform_binary = "tofu"`
	g := generator{random}
	base, head = testtree.Files{"terragrunt.hcl": config}, testtree.Files{"terragrunt.hcl": config}
	for depth, path := range []string{"main.tf", "m/main.tf", "m/m/main.tf"} {
		for i := range 4 - depth {
			b := block{name: fmt.Sprint("b", i), repetition: g.repetition(), input: "old", isCall: i < 2-depth}
			b.isGuarded = !b.isCall && g.IntN(15) == 0
			base[path] += b.String()
			head[path] += g.change(b, depth == 0)
		}
	}
	return base, head
}

func (g generator) change(old block, isInRoot bool) string {
	moved := func(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }
	b := old
	if g.IntN(3) == 0 {
		b.repetition = g.repetition()
	}
	if g.IntN(5) == 0 {
		b.input = "new"
	}
	kind := g.IntN(14)
	if kind < 6 {
		b.name += "_new"
	}
	switch kind {
	case 0, 1:
		return b.String() + moved(old.address(), b.address())
	case 2:
		return b.String() + moved(old.address()+"_between", b.address()) + moved(old.address(), old.address()+"_between")
	case 3:
		return b.String() + moved(old.address()+g.key(old), b.address()+g.key(b))
	case 4:
		if isInRoot && !b.isCall {
			return b.String() + fmt.Sprintf("import {\nto = %s\nid = \"id\"\n}\n", b.address()+g.key(b))
		}
	case 6:
		return g.pick("", fmt.Sprintf("removed {\nfrom = %s\nlifecycle { destroy = %s }\n}\n", old.address(), g.pick("false", "false", "true")))
	case 7:
		if b.repetition != old.repetition {
			return b.String() + moved(old.address()+g.key(old), b.address()+g.key(b))
		}
	case 8:
		if !b.isCall && isInRoot {
			return moved(old.address(), "module.b0"+g.pick("", "[0]", `["k"]`)+".terraform_data.b1_new")
		}
	}
	return b.String()
}
