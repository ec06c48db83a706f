package simulate

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

// MissingModule is one cause for which Terragrunt will not find the code of some units.
type MissingModule struct {
	// Folder is the highest directory on the way that is not there, or the one that is not copied.
	Folder string
	// Meant is a directory beside Folder with a similar name, or "".
	Meant string
	// Assumption is the possibility that the folder is there when it is needed, or "".
	Assumption string
	// Uses are in the order of the units, stacks first.
	Uses []MissingUse
}

// MissingUse is a line that leads a unit or a stack to a missing folder.
type MissingUse struct {
	Unit *Unit
	tfeval.Missing
}

// MissingModules lists the sources and called modules that are not there, and that nothing in the tree accounts for.
func (r *Result) MissingModules() []*MissingModule {
	type cause struct {
		folder, assumption string
		// call is set for a module that is not copied, since each such call is fixed by itself.
		call diag.Span
	}
	var all []*MissingModule
	byCause, search := map[cause]*MissingModule{}, newSupplySearch(r)
	for _, u := range slices.Concat(r.Stacks, r.Units) {
		for _, missing := range u.missingCode() {
			c := cause{folder: r.highestMissing(missing.Dir)}
			if missing.Outside != "" {
				c.call = missing.Span
			}
			if search.accountsFor(u, missing, c.folder) {
				continue
			}
			folder := c.folder
			c.assumption = search.assumptionAbout(missing, folder)
			switch isOwnCode := missing.Outside != "" && !u.Module.HasSource; {
			case isOwnCode && !u.surelyRunsInCache():
				// Such a tree most likely works, on an older release, and one line in its settings says so.
				c = cause{assumption: "the tree is run with a Terragrunt before " + terragrunt.AlwaysRunsInCache.String() + ", which terragrunt_version in the settings can say"}
			case isOwnCode:
				c.folder, c.call = u.Dir, diag.Span{}
			}
			if byCause[c] == nil {
				byCause[c] = &MissingModule{Folder: folder, Meant: r.meantFolder(folder), Assumption: c.assumption}
				all = append(all, byCause[c])
			}
			byCause[c].Uses = append(byCause[c].Uses, MissingUse{u, missing})
		}
	}
	return all
}

func (u *Unit) surelyRunsInCache() bool {
	return u.Version != terragrunt.Latest && u.Version.SurelyHas(terragrunt.AlwaysRunsInCache)
}

// IsSecret reports whether the path may hold a value from the environment.
func (m *MissingModule) IsSecret() bool {
	return slices.ContainsFunc(m.Uses, func(use MissingUse) bool { return use.Flags&eval.Secret != 0 })
}

func (u *Unit) missingCode() []tfeval.Missing {
	switch {
	case !u.IsDeployed() || u.Excluded != nil || u.Partial:
		return nil
	case u.Module == nil:
		return u.MissingSources
	}
	return slices.Concat(u.MissingSources, u.Module.Missing)
}

func (r *Result) highestMissing(dir string) string {
	for parent, more := source.Parent(dir); more && r.Files.Kind(parent) == source.Missing; parent, more = source.Parent(dir) {
		dir = parent
	}
	return dir
}

func (r *Result) meantFolder(folder string) string {
	parent := filepath.Dir(folder)
	if r.Files.Kind(folder) != source.Missing || !r.Files.MayEnter(parent) {
		return ""
	}
	var names []string
	entries, _ := r.Files.List(parent)
	for _, entry := range entries {
		if entry.Kind == source.Dir {
			names = append(names, entry.Name)
		}
	}
	if near := diag.Nearest(filepath.Base(folder), names); near != "" {
		return filepath.Join(parent, near)
	}
	return ""
}
