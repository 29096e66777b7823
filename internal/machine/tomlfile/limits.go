package tomlfile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	maxBytes    = 1 << 20
	maxLines    = 10_000
	maxKeys     = 2000 // each part of a dotted key counts
	maxValues   = 10_000
	maxKeyBytes = 200
	maxDepth    = 16
)

// Read returns the text of a file, unless it is too big to be a person's work.
func Read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path) // opening a pipe or a device could hang
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is over 1 MiB", path)
	}
	return text, err
}

// checkSize refuses what would cost the decoder seconds or gigabytes. It leaves errors of syntax to the decoder.
func checkSize(text []byte) error {
	var parser unstable.Parser
	var keys, values int
	var visit func(node *unstable.Node, depth int) error
	visit = func(node *unstable.Node, depth int) error {
		for children := node.Children(); children.Next(); {
			child := children.Node()
			if child.Kind == unstable.Key {
				keys, depth = keys+1, depth+1
			} else {
				values++
			}
			switch {
			case keys > maxKeys || values > maxValues:
				return fmt.Errorf("it is over the limit of %d keys and %d values", maxKeys, maxValues)
			case depth > maxDepth:
				return fmt.Errorf("it has a key or a value that is nested over the limit of %d deep", maxDepth)
			case child.Kind == unstable.Key && len(child.Data) > maxKeyBytes:
				return fmt.Errorf("the key %.20q... is over the limit of %d bytes", child.Data, maxKeyBytes)
			}
			if err := visit(child, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	for parser.Reset(text); parser.NextExpression(); {
		if err := visit(parser.Expression(), 0); err != nil {
			return err
		}
	}
	if bytes.Count(text, []byte("\n")) > maxLines {
		return fmt.Errorf("it is over the limit of %d lines", maxLines)
	}
	return nil
}
