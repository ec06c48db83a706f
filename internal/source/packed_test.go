package source

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestConfigsOfALargeTreeAreKeptSmall(t *testing.T) {
	var p packer
	read, kept := 0, 0
	for i := 0; read < 3*unpackedBytes; i++ {
		content := fmt.Appendf(nil, "# caf\xe9 %d\r\n%s", i, strings.Repeat("inputs = {}\n", i%3000))
		file := p.pack("/live/app/terragrunt.hcl", content)
		if !bytes.Equal(file.content(), content) {
			t.Fatalf("config %d came back changed", i)
		}
		read, kept = read+len(content), kept+len(file.data)
	}
	if kept > read/2 {
		t.Errorf("kept %d of %d bytes", kept, read)
	}
}
