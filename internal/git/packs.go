package git

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
)

// renamedPacks shows each pack as pack-CHECKSUM, the only name under which go-git reads one.
// Git takes any name, and `git maintenance` writes loose-CHECKSUM.
type renamedPacks struct {
	billy.Filesystem
	// realPaths is filled when go-git lists the packs.
	realPaths map[string]string
}

func withRenamedPacks(files billy.Filesystem) billy.Filesystem {
	return renamedPacks{files, map[string]string{}}
}

type renamedFile struct {
	fs.FileInfo
	name string
}

func (f renamedFile) Name() string { return f.name }

func (p renamedPacks) ReadDir(dir string) ([]fs.FileInfo, error) {
	found, err := p.Filesystem.ReadDir(dir)
	if dir != filepath.Join("objects", "pack") {
		return found, err
	}
	var packs []fs.FileInfo
	for _, info := range found {
		name, isPack := strings.CutSuffix(info.Name(), ".pack")
		if !isPack {
			continue
		}
		checksum, isIndexed := p.checksum(filepath.Join(dir, name+".idx"))
		if !isIndexed {
			continue // Git is still writing it.
		}
		shown := "pack-" + checksum.String()
		for _, extension := range []string{".pack", ".idx"} {
			p.realPaths[filepath.Join(dir, shown+extension)] = filepath.Join(dir, name+extension)
		}
		packs = append(packs, renamedFile{info, shown + ".pack"})
	}
	return packs, err
}

// checksum reads that of a pack from its index, which ends with it and then its own.
func (p renamedPacks) checksum(index string) (sum plumbing.Hash, isRead bool) {
	info, err := p.Stat(index)
	if err != nil {
		return sum, false
	}
	file, err := p.Filesystem.Open(index)
	if err != nil {
		return sum, false
	}
	defer func() { _ = file.Close() }()
	_, err = file.ReadAt(sum[:], info.Size()-int64(2*len(sum)))
	return sum, err == nil
}

func (p renamedPacks) Open(path string) (billy.File, error) {
	if realPath, isRenamed := p.realPaths[path]; isRenamed {
		path = realPath
	}
	return p.Filesystem.Open(path)
}
