package fetch

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	attempts = 3
	// longestPause bounds what a server's Retry-After can ask for.
	longestPause = 30 * time.Second
)

// transientError is a failure that may not happen again: a busy server or a cut connection.
type transientError struct {
	error
	retryAfter time.Duration
}

var errSilent = errors.New("the server stopped answering")

// retry does work until it succeeds, fails for good, or has had its attempts.
func (f *Fetcher) retry(ctx context.Context, work func() error) error {
	for attempt, pause := 1, f.Limits.Pause; ; attempt, pause = attempt+1, 2*pause {
		err := work()
		transient, ok := errors.AsType[transientError](err)
		if !ok {
			return err
		}
		if attempt == attempts {
			return fmt.Errorf("%w (tried %d times)", transient.error, attempts)
		}
		select {
		case <-time.After(min(max(pause, transient.retryAfter), longestPause)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// watch returns a context that ends with errSilent unless alive is called often enough.
func (f *Fetcher) watch(parent context.Context) (ctx context.Context, alive func(), stop context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(f.Limits.Silence, func() { cancel(errSilent) })
	stop = func(cause error) {
		timer.Stop()
		cancel(cause)
	}
	return ctx, func() { timer.Reset(f.Limits.Silence) }, stop
}

// contact opens a talk with a server, unless that has already let one time out.
func (f *Fetcher) contact(server string, open func() error) error {
	if _, isSilent := f.silent.Load(server); !isSilent {
		if err := open(); !errors.Is(err, errSilent) {
			return err
		}
		f.silent.Store(server, true)
	}
	return fmt.Errorf("%s did not answer in %v", server, f.Limits.Silence)
}
