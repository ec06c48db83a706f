package fix

import "strings"

// addMoved writes moved blocks below the block whose header is the span.
func (e *editor) addMoved() (string, error) {
	for _, block := range e.body.Blocks {
		if block.Header.Start.Line != e.Span.Start.Line {
			continue
		}
		offset, text := e.nextLine(block.Range.End.Byte), "\n"+strings.ReplaceAll(e.Moved, "\n  ", "\n"+e.indentStep())
		if e.Content[offset-1] != '\n' {
			text = "\n" + text
		}
		e.insert(offset, text)
		return "Add a moved block", nil
	}
	return "", errLayout
}
