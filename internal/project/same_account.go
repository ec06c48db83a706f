package project

import (
	"path/filepath"
	"slices"
	"strings"
)

// environmentSynonyms gives one word for the spellings of an environment.
var environmentSynonyms = map[string]string{"development": "dev", "stg": "staging", "stage": "staging", "prd": "prod", "production": "prod"}

// LikelyShareAccount reports whether the layout of the tree puts two units into one account, for when their providers do not tell.
// That is so for neighbours, for the units of one environment, and for a producer in a folder named global.
func (p *Project) LikelyShareAccount(reader, producer *Unit) bool {
	own, theirs := strings.Split(p.Relative(reader.Dir), "/"), strings.Split(p.Relative(producer.Dir), "/")
	fork := 0
	for fork < min(len(own), len(theirs)) && own[fork] == theirs[fork] {
		fork++
	}
	shared, own, theirs := own[:fork], own[fork:], theirs[fork:]
	ownEnvironment, theirEnvironment := environmentIn(own), environmentIn(theirs)
	switch {
	case theirEnvironment != "":
		return ownEnvironment == theirEnvironment && len(own) == 1 && len(theirs) == 1
	case len(own) <= 1 || len(theirs) <= 1:
		return true
	}
	isGlobal := strings.Trim(theirs[0], "_") == "global" && ownEnvironment == ""
	return isGlobal || environmentIn(shared) != "" && !p.hasTwin(reader, theirs[0], own)
}

// hasTwin reports whether another folder holds a unit at the same path as the reader's own, as one for each region or account does.
func (p *Project) hasTwin(reader *Unit, folder string, own []string) bool {
	top := strings.TrimSuffix(reader.Dir, filepath.Join(own...))
	twin := filepath.Join(slices.Concat([]string{top, folder}, own[1:])...)
	reader.Need(UnitKey(twin))
	return p.loadedOrNot(twin) != nil
}

func environmentIn(folders []string) string {
	for _, folder := range folders {
		word := strings.Trim(strings.ToLower(environmentName.FindString(folder)), "_-")
		if synonym, hasOne := environmentSynonyms[word]; hasOne {
			return synonym
		}
		if word != "" {
			return word
		}
	}
	return ""
}
