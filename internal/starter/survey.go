// Package starter guesses the settings that a tree needs: for `tglint init`, and for the report's hint on what to exclude.
package starter

import (
	"context"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Survey is what a tree tells of the settings that it needs.
type Survey struct {
	Release      Release
	Variables    []Variable
	Environments []Environment
	// Exclude has no folders if all seem deployed. Errors counts all of the tree's.
	Exclude SuggestedExclude
	Errors  int
	// NeedsFetch is set if a remote module or stack unit is not in the cache.
	NeedsFetch bool
}

// Look surveys the tree in the options' working directory, of which the result is a full run.
func Look(ctx context.Context, options lint.Options, session *lint.Session, r *lint.Result) (Survey, error) {
	survey := Survey{Release: releaseOf(r), Errors: r.Count(diag.Error)}
	survey.Exclude, _ = SuggestExclude(session, r)
	survey.NeedsFetch = slices.ContainsFunc(r.AllUndecided(), func(open diag.Undecided) bool {
		return open.Reason == diag.RemoteModule || open.Reason == diag.RemoteStack
	})
	bare, err := runWithoutVariables(ctx, options)
	if err != nil {
		return survey, err
	}
	units := slices.DeleteFunc(deployed(bare.Units), func(u *simulate.Unit) bool {
		return isWithinAny(u.Dir, survey.Exclude.Folders)
	})
	survey.Variables = wantedVariables(bare)
	survey.Environments = likelyEnvironments(session, source.Canonical(options.WorkDir), units)
	return survey, nil
}

// cacheVariables lead to the fetched modules.
var cacheVariables = []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "TG_TF_DEFAULT_REGISTRY_HOST"}

// runWithoutVariables sees the tree as a fresh shell would. So no value can reach the file, not even as part of a name.
func runWithoutVariables(ctx context.Context, options lint.Options) (*lint.Result, error) {
	env := options.Env
	options.Variables, options.Progress = nil, nil
	options.Env = func(name string) (string, bool) {
		if slices.Contains(cacheVariables, name) {
			return env(name)
		}
		return "", false
	}
	session, err := lint.Open(options)
	if err != nil {
		return nil, err
	}
	return session.Run(ctx)
}

func deployed(units []*simulate.Unit) []*simulate.Unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *simulate.Unit) bool { return !u.IsDeployed() })
}

// Guesses names what the file leaves to its owner.
func (s Survey) Guesses() (guesses []string) {
	if !s.Release.IsCertain {
		guesses = append(guesses, "the release")
	}
	add := func(n int, noun string) {
		if n > 0 {
			guesses = append(guesses, diag.Count(n, noun))
		}
	}
	add(len(s.Variables), "variable")
	add(len(s.Environments), "environment")
	add(len(s.Exclude.Folders), "excluded folder")
	return guesses
}
