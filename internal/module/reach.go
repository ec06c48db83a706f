package module

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// reach is what the syntax tells of the names that a module's outputs may use, directly or through others.
type reach struct {
	// users lists, for each address such as var.name or module.vpc, those whose expressions name it.
	users map[string][]string
	// hasLoops is set if a for stands on the way.
	hasLoops bool
}

const outputPrefix = "output."

func reachOf(files []*file) reach {
	r := reach{users: map[string][]string{}}
	var todo []string
	for _, f := range files {
		for name := range f.outputsByName {
			todo = append(todo, outputPrefix+name)
		}
	}
	for len(todo) > 0 {
		user := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, a := range definitionsOf(user, files) {
			r.hasLoops = r.hasLoops || holds(a.Expr, isLoop)
			for _, address := range addressesIn(a.Expr) {
				if !r.covers(address) && !strings.HasPrefix(address, outputPrefix) {
					todo = append(todo, address)
				}
				r.users[address] = append(r.users[address], user)
			}
		}
	}
	return r
}

func isLoop(node hclsyntax.Node) bool {
	_, isFor := node.(*hclsyntax.ForExpr)
	return isFor
}

func (r reach) covers(address string) bool { return r.users[address] != nil }

// outputsUsing names the outputs that may use an address.
func (r reach) outputsUsing(address string) (names []string) {
	seen := map[string]bool{}
	for todo := []string{address}; len(todo) > 0; todo = todo[1:] {
		for _, user := range r.users[todo[0]] {
			if name, isOutput := strings.CutPrefix(user, outputPrefix); isOutput && !seen[user] {
				names = append(names, name)
			} else if !seen[user] {
				todo = append(todo, user)
			}
			seen[user] = true
		}
	}
	return names
}

// definitionsOf lists the arguments that a reference to an address may evaluate.
func definitionsOf(address string, files []*file) (found []*parser.Attribute) {
	add := func(attributes ...*parser.Attribute) {
		for _, a := range attributes {
			if a != nil {
				found = append(found, a)
			}
		}
	}
	root, name, _ := strings.Cut(address, ".")
	for _, f := range files {
		add(f.declared[address].repeat, f.declared[address].input)
		switch root {
		case "local":
			add(f.locals[name])
		case "var":
			if v := f.variables[name]; v != nil && v.defaultValue != nil {
				add(&parser.Attribute{Expr: v.defaultValue})
			}
		case "output":
			for _, block := range f.outputsByName[name] {
				add(block.Attribute("value"))
			}
		case "module":
			for _, block := range labelled(f.calls, name) {
				add(block.Attributes...)
			}
		}
	}
	return found
}

func addressesIn(expr hclsyntax.Expression) (addresses []string) {
	for _, reference := range expr.Variables() {
		name, _ := eval.StepName(reference, 1)
		address := reference.RootName() + "." + name
		if reference.RootName() == "data" {
			name, _ = eval.StepName(reference, 2)
			address += "." + name
		}
		addresses = append(addresses, address)
	}
	return addresses
}
