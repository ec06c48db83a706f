package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"syscall"
	"time"
)

const (
	maxRedirects = 10
	// maxAnswerBytes bounds what is no download: a registry's answer, or a page that points at a source.
	maxAnswerBytes = 32 << 20
)

func (f *Fetcher) newClient() *http.Client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableCompression: true}
	// Go reads this variable itself on Linux only.
	if certificates, err := os.ReadFile(f.env("SSL_CERT_FILE")); err == nil {
		if roots, err := x509.SystemCertPool(); err == nil && roots.AppendCertsFromPEM(certificates) {
			transport.TLSClientConfig = &tls.Config{RootCAs: roots}
		}
	}
	return &http.Client{Transport: transport, CheckRedirect: f.checkRedirect}
}

func (f *Fetcher) checkRedirect(next *http.Request, earlier []*http.Request) error {
	// The address that we come from may be signed, and Go would send a token on to a subdomain or another port.
	if next.Header.Del("Referer"); next.URL.Host != earlier[0].URL.Host {
		next.Header.Del("Authorization")
	}
	switch err := f.checkHost(next.URL.Hostname()); {
	case err != nil:
		return fmt.Errorf("it redirects, and %w", err)
	case len(earlier) > maxRedirects:
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	case next.URL.Scheme != "https" && earlier[len(earlier)-1].URL.Scheme == "https":
		return errors.New("it redirects from HTTPS to plain HTTP")
	}
	return nil
}

// send makes one GET request. Its errors leave out the address, which may be signed.
func (f *Fetcher) send(ctx context.Context, address, authorization string) (*http.Response, error) {
	ctx, alive, stop := f.watch(ctx)
	var response *http.Response
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		err = errors.New("it is not a valid address")
	} else if err = f.checkHost(request.URL.Hostname()); err == nil {
		if request.Header.Set("User-Agent", "tglint"); authorization != "" {
			request.Header.Set("Authorization", authorization)
		}
		err = f.contact(request.URL.Scheme+"://"+request.URL.Host, func() (err error) {
			response, err = f.client.Do(request) //nolint:bodyclose // The caller closes it.
			return cmp.Or(context.Cause(ctx), connectionError(err))
		})
	}
	if err != nil {
		stop(nil)
		return nil, err
	}
	response.Body = &watchedBody{response.Body, ctx, alive, stop}
	return response, nil
}

func connectionError(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return transientError{error: errors.New("the server closed the connection")}
	}
	return err
}

// watchedBody gives up on a download that stalls.
type watchedBody struct {
	io.ReadCloser
	ctx   context.Context
	alive func()
	stop  context.CancelCauseFunc
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.alive(); err != nil && !errors.Is(err, io.EOF) {
		err = transientError{error: cmp.Or(context.Cause(b.ctx), errors.New("the download was cut short"))}
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.stop(nil)
	return b.ReadCloser.Close()
}

// statusError is an answer other than success.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answers %d %s", e.host, e.code, http.StatusText(e.code))
}

// get has read take in a successful answer, and starts again if the server is busy or the answer is cut short.
func (f *Fetcher) get(ctx context.Context, address, authorization string, read func(*http.Response) error) error {
	return f.retry(ctx, func() error {
		response, err := f.send(ctx, address, authorization)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		switch status := (statusError{response.Request.URL.Host, response.StatusCode}); {
		case status.code == http.StatusTooManyRequests || status.code == http.StatusRequestTimeout || status.code >= http.StatusInternalServerError:
			return transientError{status, retryAfter(response.Header.Get("Retry-After"))}
		case status.code >= http.StatusMultipleChoices:
			return status
		}
		return read(response)
	})
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.Atoi(header)
	return time.Duration(seconds) * time.Second
}

// page is a small answer.
type page struct {
	// url is where it came from, after redirects.
	url    *url.URL
	header http.Header
	body   []byte
}

func (f *Fetcher) getPage(ctx context.Context, address, authorization string) (p page, err error) {
	err = f.get(ctx, address, authorization, func(response *http.Response) (err error) {
		p = page{url: response.Request.URL, header: response.Header}
		p.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
		return err
	})
	return p, err
}
