package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// progressDelay keeps a quick run silent.
const progressDelay = time.Second

// progress keeps one line on a terminal up to date.
type progress struct {
	done, total    atomic.Int64
	quit, finished chan struct{}
}

func startProgress(out io.Writer, doing string, delay time.Duration) *progress {
	p := &progress{quit: make(chan struct{}), finished: make(chan struct{})}
	go func() {
		defer close(p.finished)
		const clearLine = "\r\x1b[K"
		for wait, shown := delay, false; ; wait, shown = 100*time.Millisecond, true {
			select {
			case <-time.After(wait):
				_, _ = fmt.Fprintf(out, "%s%s: %d of %d", clearLine, doing, p.done.Load(), p.total.Load())
			case <-p.quit:
				if shown {
					_, _ = io.WriteString(out, clearLine)
				}
				return
			}
		}
	}()
	return p
}

func (p *progress) update(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

func (p *progress) stop() {
	close(p.quit)
	<-p.finished
}
