package fetch

import (
	"context"
	"crypto"
	_ "crypto/md5" // These are the kinds of checksum that a source may give.
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
)

var checksumKinds = map[string]crypto.Hash{"md5": crypto.MD5, "sha1": crypto.SHA1, "sha256": crypto.SHA256, "sha512": crypto.SHA512}

// verify checks a downloaded file against the source's checksum parameter: sha256:HEX, bare HEX, or file:URL.
func (f *Fetcher) verify(ctx context.Context, file string, from *url.URL, checksum string) (err error) {
	if checksum == "" {
		return nil
	}
	if list, isListed := strings.CutPrefix(checksum, "file:"); isListed {
		if checksum, err = f.listedChecksum(ctx, list, path.Base(from.Path)); err != nil {
			return fmt.Errorf("cannot read its checksum file: %w", err)
		}
	}
	name, want, isNamed := strings.Cut(checksum, ":")
	if !isNamed {
		want = checksum
	}
	for kindName, kind := range checksumKinds {
		if hex.EncodedLen(kind.Size()) != len(want) || isNamed && !strings.EqualFold(name, kindName) {
			continue
		}
		got, err := digest(file, kind)
		if err == nil && !strings.EqualFold(got, want) {
			err = fmt.Errorf("its %v checksum is %s, not the one in the source", kind, got)
		}
		return err
	}
	return errors.New("its checksum is not one of MD5, SHA-1, SHA-256 or SHA-512")
}

// The lines of a checksum file: "HEX  NAME" or a bare HEX as GNU writes them, and "SHA256 (NAME) = HEX" as BSD does.
var (
	gnuChecksum = regexp.MustCompile(`^([[:xdigit:]]+)(?:\s+\*?(.+))?$`)
	bsdChecksum = regexp.MustCompile(`^\w+ \((.+)\) = ([[:xdigit:]]+)$`)
)

// listedChecksum looks a file's name up in a list such as SHA256SUMS.
func (f *Fetcher) listedChecksum(ctx context.Context, address, name string) (string, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("it has no HTTP address")
	}
	if u.User == nil {
		u.User = f.netrcLogin(u)
	}
	list, err := f.getPage(ctx, u.String(), "")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(list.body)) {
		line = strings.TrimSpace(line)
		if match := gnuChecksum.FindStringSubmatch(line); match != nil && (match[2] == "" || path.Base(match[2]) == name) {
			return match[1], nil
		}
		if match := bsdChecksum.FindStringSubmatch(line); match != nil && path.Base(match[1]) == name {
			return match[2], nil
		}
	}
	return "", fmt.Errorf("it does not list %s", name)
}

func digest(file string, kind crypto.Hash) (string, error) {
	content, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()
	sum := kind.New()
	_, err = io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}
