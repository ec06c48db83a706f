// Package fetch downloads remote sources into the user's cache. It is the only package of the
// binary that starts a process or opens a connection, and it runs nothing from what it gets.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"tglint/internal/modsource"
	"tglint/internal/source"
)

// Limits bound one source. A zero field takes its default.
type Limits struct {
	// Bytes bounds a download, and again what it unpacks to.
	Bytes int64
	Files int
	// Silence is how long a server may send nothing, and Total how long a source may take.
	Silence, Total time.Duration
	// Pause comes before the first retry, and doubles.
	Pause time.Duration
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Bytes: cmp.Or(l.Bytes, 1<<30), Files: cmp.Or(l.Files, 200_000),
		Silence: cmp.Or(l.Silence, 30*time.Second), Total: cmp.Or(l.Total, 10*time.Minute), Pause: cmp.Or(l.Pause, 500*time.Millisecond),
	}
}

const (
	parallelSources = 8
	// maxHops bounds a chain of registries and pages that each point at another source.
	maxHops = 5
)

// Options say where to fetch to, and from where.
type Options struct {
	Cache modsource.Cache
	// Environ is the user's environment, as NAME=VALUE. A tree's settings never add to it.
	Environ []string
	// Checkout is the top of the tree, whose place picks git's conditional includes.
	Checkout string
	// Hosts are globs of the hosts that may be asked. Nil allows all.
	Hosts []string
	// IsUnderReview is set for the sources of a change. A credential that is not tied to a host
	// then goes only to the Hosts, or to the servers of the BaseSources.
	IsUnderReview bool
	BaseSources   []modsource.Address
	Limits        Limits
	// Progress, if set, is told of each source that is done, from any goroutine.
	Progress func(done, total int)
}

// Outcome is what became of one repository and ref.
type Outcome struct {
	Kind modsource.Kind
	// Source is fit to print.
	Source string
	// Resolved is the commit, version or digest that the cache holds. After an error it may be an earlier one, or "".
	Resolved string
	// IsNew is set if the cache has changed.
	IsNew bool
	// Err holds no credential.
	Err error
	// IsTag is set for a git tag that is in the cache. It has seldom moved, so the copy serves if the server cannot be asked.
	IsTag bool
	// LacksSubmodule is set if the cache has all of the source but what Err names.
	LacksSubmodule bool
}

// Fetcher serves one run. It asks each server each question once, and must be closed.
type Fetcher struct {
	Options
	client *http.Client
	// scratch is this run's directory in the cache, from which finished work is moved into place.
	scratch   func() (string, error)
	cliConfig func() *cliConfig
	services  source.Cache[string, answer[string]]
	remotes   source.Cache[string, answer[*remote]]
	// silent holds the servers that did not answer in time, so that only the first source waits for them.
	silent      sync.Map
	usedScratch string
}

// answer is the kept result of a question to a server.
type answer[T any] struct {
	value T
	err   error
}

// New returns a fetcher that has written nothing yet.
func New(options Options) *Fetcher {
	options.Limits = options.Limits.withDefaults()
	f := &Fetcher{Options: options}
	f.client = f.newClient()
	f.scratch, f.cliConfig = sync.OnceValues(f.makeScratch), sync.OnceValue(f.readCLIConfig)
	return f
}

func (f *Fetcher) env(name string) string {
	for _, entry := range slices.Backward(f.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Fetch brings sources up to date in the cache, and returns one outcome for each repository and ref, in order.
func (f *Fetcher) Fetch(ctx context.Context, sources []modsource.Address) []Outcome {
	groups := f.group(sources)
	outcomes := make([]Outcome, len(groups))
	slots := make(chan struct{}, parallelSources)
	var running sync.WaitGroup
	var lock sync.Mutex
	done := 0
	advance := func(by int) {
		lock.Lock()
		defer lock.Unlock()
		if done += by; f.Progress != nil {
			f.Progress(done, len(groups))
		}
	}
	advance(0)
	for i, spellings := range groups {
		slots <- struct{}{}
		running.Go(func() {
			outcomes[i] = f.fetchAny(ctx, spellings)
			advance(1)
			<-slots
		})
	}
	running.Wait()
	return outcomes
}

// group gathers the spellings of each repository and ref.
func (f *Fetcher) group(sources []modsource.Address) (groups [][]modsource.Address) {
	index := map[string]int{}
	for _, a := range sources {
		a.Subdir = ""
		entry := f.Cache.EntryDir(a)
		isSameWay := func(b modsource.Address) bool {
			return a.URL == b.URL && a.Login() == b.Login() && a.Query() == b.Query()
		}
		if i, seen := index[entry]; !seen {
			index[entry], groups = len(groups), append(groups, []modsource.Address{a})
		} else if !slices.ContainsFunc(groups[i], isSameWay) {
			groups[i] = append(groups[i], a)
		}
	}
	return groups
}

// fetchAny tries each spelling, since a user may have a key for SSH and no token for HTTPS.
func (f *Fetcher) fetchAny(ctx context.Context, spellings []modsource.Address) Outcome {
	held := f.held(spellings[0])
	outcome := Outcome{Kind: spellings[0].Kind, Source: f.withoutSecrets(spellings[0].String()), Resolved: held.Resolved}
	isFixed := held.Resolved != "" && !held.Moves && !held.LacksSubmodule
	outcome.IsTag = isFixed && outcome.Kind == modsource.Git && !isCommit(spellings[0].Ref, held.Resolved)
	if isFixed && !outcome.IsTag {
		return outcome
	}
	for _, a := range spellings {
		record, err := f.update(ctx, a, held)
		if err == nil {
			outcome.Resolved, outcome.IsNew, outcome.Err = record.Resolved, record.Tree != held.Tree, nil
			return outcome
		}
		if errors.Is(err, errLacksSubmodule) {
			outcome.Resolved, outcome.IsNew, outcome.Err = record.Resolved, record.Tree != held.Tree, f.withoutCredentials(err, a)
			outcome.IsTag, outcome.LacksSubmodule = false, true
			return outcome
		}
		outcome.Err = cmp.Or(outcome.Err, f.withoutCredentials(err, a))
	}
	return outcome
}

// errLacksSubmodule starts the error about a source of which the rest is in the cache.
var errLacksSubmodule = errors.New("it is incomplete without")

// update downloads a source, unless the server still has what is held, and enters it in the cache.
func (f *Fetcher) update(ctx context.Context, a modsource.Address, held modsource.Record) (modsource.Record, error) {
	// Otherwise a change could have get_env put any of the job's secrets in a URL of its author's.
	if server := f.serverOf(a); a.HasSecret && !f.trusts(server) {
		return held, fmt.Errorf("it contains a value from the environment, and %w", errNewHost(server))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, f.Limits.Total, fmt.Errorf("it took longer than %v", f.Limits.Total))
	defer cancel()
	t, err := f.newTree()
	if err != nil {
		return held, err
	}
	defer t.discard()
	r := request{Address: a, held: held.Resolved}
	if held.LacksSubmodule {
		r.held = ""
	}
	record, err := f.download(ctx, r, t)
	if err != nil {
		return held, cmp.Or(context.Cause(ctx), err)
	}
	if record.Resolved == r.held {
		held.Moves = record.Moves
		return held, f.writeRecord(a, held)
	}
	record, err = f.install(a, record, t)
	if err == nil && record.LacksSubmodule {
		err = fmt.Errorf("%w %w", errLacksSubmodule, t.leftOut[0])
	}
	return record, err
}

// request is a source to download.
type request struct {
	modsource.Address
	// held is what the cache has, and so need not be downloaded.
	held string
	// hops counts the servers and repositories that have pointed here.
	hops int
	// dir is where in the tree a submodule goes.
	dir string
}

func (f *Fetcher) download(ctx context.Context, r request, t *tree) (modsource.Record, error) {
	switch r.Kind {
	case modsource.Git:
		return f.fromGit(ctx, r, t)
	case modsource.Registry:
		return f.fromRegistry(ctx, r, t)
	case modsource.Archive:
		return f.fromHTTP(ctx, r, t)
	}
	kind := "this kind of source"
	if r.Scheme != "" {
		kind = strings.ToUpper(r.Scheme) + " sources"
	}
	return modsource.Record{}, errors.New("tglint does not download " + kind + "; get a copy, and name it with --source-map URL=DIR")
}
