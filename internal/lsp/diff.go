package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tglint/internal/git"
	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/source"
)

type diffParams struct {
	// URI names a folder, and Base a ref. Without one, the default branch is taken.
	URI, Base string
}

type diffResult struct {
	Base string `json:"base"`
	Text string `json:"text"`
}

// diff returns what `tglint diff --base` says in a folder, with the unsaved edits.
func (s *server) diff(params diffParams) (*diffResult, error) {
	folder, isOnDisk := s.fileOf(params.URI)
	if !isOnDisk {
		return nil, errors.New("only a folder on disk can be compared")
	}
	s.refresh()
	options := s.optionsFor(folder.path)
	options.Base, options.Watch, options.SkipsRules = params.Base, false, true
	var err error
	if options.Base == "" {
		if options.Base, err = defaultBranch(folder.path); err != nil {
			return nil, err
		}
	}
	session, err := lint.Open(options)
	if err != nil {
		return nil, err
	}
	result, err := session.Run(context.Background())
	if err != nil {
		return nil, err
	}
	if len(result.Crashes) > 0 {
		return nil, errors.New(bugPrefix + result.Crashes[0])
	}
	var text strings.Builder
	// A page can be scrolled, and has no flag to give, so nothing is folded.
	report.DiffFormats["text"](&report.Printer{Out: &text, Session: session, Version: s.version, Verbose: true}, session.Diff(result))
	return &diffResult{options.Base, text.String()}, nil
}

func defaultBranch(dir string) (string, error) {
	root := source.FindRoot(dir)
	if !root.IsRepository {
		return "", fmt.Errorf("%s is in no git repository", dir)
	}
	repository, err := git.Open(root.Dir)
	if err != nil {
		return "", err
	}
	if branch := repository.DefaultBranch(); branch != "" {
		return branch, nil
	}
	return "", errors.New("the default branch is not known, and there is no main or master; run `git remote set-head origin --auto`")
}
