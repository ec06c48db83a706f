package datafile

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
)

var fileHashes = map[string]struct {
	create func() hash.Hash
	encode func([]byte) string
}{
	"filemd5":          {md5.New, hex.EncodeToString},
	"filesha1":         {sha1.New, hex.EncodeToString},
	"filesha256":       {sha256.New, hex.EncodeToString},
	"filesha512":       {sha512.New, hex.EncodeToString},
	"filebase64sha256": {sha256.New, base64.StdEncoding.EncodeToString},
	"filebase64sha512": {sha512.New, base64.StdEncoding.EncodeToString},
}

type digestKey struct{ target, function string }

type digest struct {
	text string
	err  error
}

// digest streams a file through a hash, once for the whole tree. So its size costs no memory and no unit's steps.
func (r Reader) digest(target, function string) digest {
	return r.Cache.digests.Get(r.FS, digestKey{target, function}, func() digest {
		file, err := r.FS.Open(target)
		if err != nil {
			return digest{err: err}
		}
		defer func() { _ = file.Close() }()
		algorithm := fileHashes[function]
		h := algorithm.create()
		_, err = io.Copy(h, file)
		return digest{algorithm.encode(h.Sum(nil)), err}
	})
}
