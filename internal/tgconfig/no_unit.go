package tgconfig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/source"
)

// This file tells a unit that lacks a parent file from a config that is not meant to run where it lies.

// ParentConfig is the NotDeployable reason of a config that is written for units below it.
const ParentConfig = "it has no code, and looks for a file that only a unit below it would find"

// recognizeNoUnit sets NotDeployable if the tree shows why find_in_parent_folders fails here.
func (r *run) recognizeNoUnit() {
	u := r.Unit
	if u.NotDeployable != "" || u.Module == nil {
		return
	}
	for _, problem := range r.Problems {
		if problem.Sought == nil || problem.Sought.Below == "" || problem.Maybe {
			continue
		}
		name := problem.Sought.Name
		if u.Module.Empty && r.root.own.doc.body.Block("include") == nil && r.liesBelow(name) {
			u.NotDeployable = ParentConfig
		} else if script := r.scriptThatCopiesUnit(name); script != "" {
			u.NotDeployable = fmt.Sprintf("%s copies it to another place", source.Relative(r.fs.Root().Dir, script))
		}
		return
	}
}

// liesBelow looks for a file in the unit's folder, which find_in_parent_folders skips, and in the nearest below it.
func (r *run) liesBelow(name string) bool {
	const mostFolders = 200
	folders := []string{r.Unit.Dir}
	for i := 0; i < min(len(folders), mostFolders); i++ {
		if r.fs.Kind(filepath.Join(folders[i], name)) == source.File {
			return true
		}
		for _, entry := range r.fs.List(folders[i], source.AnyName) {
			if entry.Kind == source.Dir && !source.IsPassedOver(entry.Name) {
				folders = append(folders, filepath.Join(folders[i], entry.Name))
			}
		}
	}
	return false
}

var (
	scriptPatterns = []string{"*.sh", "Makefile", "justfile", "scripts/*.sh", "bin/*.sh"}
	// copyCommand captures the source and the destination.
	copyCommand = regexp.MustCompile(`(?m)^[ \t@]*(?:cp|rsync)(?:[ \t]+-\S+)+[ \t]+(\S+)[ \t]+(\S+)`)
	// wayBack leads to the script's folder from wherever it has gone, as in $ROOT/skeleton or ../../skeleton.
	wayBack = regexp.MustCompile(`^(\$[^/]+/)?(\.\./)*`)
)

// scriptThatCopiesUnit returns a script above the unit that copies it to where the missing file can be found, or "".
func (r *run) scriptThatCopiesUnit(missing string) string {
	for dir, more := source.Parent(r.Unit.Dir); more && source.Within(dir, r.fs.Root().Dir); dir, more = source.Parent(dir) {
		for _, pattern := range scriptPatterns {
			scripts := matching(r.fs, dir, pattern)
			if i := slices.IndexFunc(scripts, func(script string) bool { return r.copiesUnit(script, dir, missing) }); i >= 0 {
				return scripts[i]
			}
		}
	}
	return ""
}

// copyingScript is a script without its quotes, and the matches of copyCommand in it.
type copyingScript struct {
	code     string
	commands [][]string
}

func (r *run) readCopyingScript(path string) copyingScript {
	return r.loader.copyingScripts.Get(r.fs, path, func() copyingScript {
		content, _ := r.fs.Read(path)
		code := strings.NewReplacer(`"`, "", "'", "").Replace(string(content))
		return copyingScript{code, copyCommand.FindAllStringSubmatch(code, -1)}
	})
}

func (r *run) copiesUnit(path, workDir, missing string) bool {
	script := r.readCopyingScript(path)
	for _, command := range script.commands {
		from := filepath.Join(workDir, strings.TrimSuffix(wayBack.ReplaceAllString(command[1], ""), "*"))
		staysInTree := !strings.ContainsAny(command[2][:1], "/~$")
		if source.Within(r.Unit.Dir, from) && !source.Within(workDir, from) && (staysInTree || strings.Contains(script.code, missing)) {
			return true
		}
	}
	return false
}
