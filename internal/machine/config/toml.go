package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"lodestone/internal/sys/textfile"
)

const (
	maxBytes           = 1 << 20
	maxLines           = 10_000
	maxKeys            = 2000 // each part of a dotted key counts
	maxValues          = 10_000
	maxKeyBytes        = 200
	maxDepth           = 16
	maxNamedKeys       = 5
	maxErrorCharacters = 500
)

// ReadTOML fills a struct from a file that a person may have edited. An unknown key is an error.
func ReadTOML(path string, into any) error {
	text, err := readFile(path)
	if err != nil {
		return err
	}
	return decodeTOML(text, into, nil)
}

func readFile(path string) ([]byte, error) {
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

func decodeTOML(text []byte, into any, right forms) error {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(text)))
	if err == nil {
		err = checkSize(text)
	}
	if err == nil {
		err = explain(toml.Unmarshal(text, into), text, right)
	}
	if err == nil {
		err = checkKeys(text, into, right)
	}
	return printable(err)
}

// checkKeys names the keys for which a struct has no field. The TOML decoder's strict mode would copy the whole file for
// each of them, which within the limits comes to gigabytes.
func checkKeys(text []byte, like any, right forms) error {
	var tree map[string]any
	var keys mapstructure.Metadata
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		TagName: "toml", Squash: true, WeaklyTypedInput: true, Metadata: &keys,
		Result: reflect.New(reflect.TypeOf(like).Elem()).Interface(),
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(toml.Unmarshal(text, &tree), decoder.Decode(tree)); err != nil || len(keys.Unused) == 0 {
		return err
	}
	slices.Sort(keys.Unused)
	var named []string
	for _, key := range keys.Unused[:min(len(keys.Unused), maxNamedKeys)] {
		key = listIndex.ReplaceAllString(key, "")
		named = append(named, fmt.Sprintf("line %d: unknown key %s%s", lineOf(key, text), quotedIfOdd(key), right.hint(key)))
	}
	if more := len(keys.Unused) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(named, "; "))
}

// lineOf returns the first line that names a dotted key, or that begins a value which holds it.
func lineOf(key string, text []byte) int {
	var parser unstable.Parser
	var table string
	key = strings.ToLower(key) + "."
	for parser.Reset(text); parser.NextExpression(); {
		node, path := parser.Expression(), ""
		var at unstable.Range
		for parts := node.Key(); parts.Next(); {
			path, at = path+strings.ToLower(string(parts.Node().Data))+".", parts.Node().Raw
		}
		if node.Kind == unstable.KeyValue {
			path = table + path
		} else {
			table = path
		}
		if strings.HasPrefix(path, key) || node.Kind == unstable.KeyValue && strings.HasPrefix(key, path) {
			return parser.Shape(at).Start.Line
		}
	}
	return 1
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// quotedIfOdd shows a character that cannot be seen, which may be all that is wrong with a key.
func quotedIfOdd(key string) string {
	if quoted := fmt.Sprintf("%.60q", key); quoted != `"`+key+`"` {
		return quoted
	}
	return key
}

// printable bounds an error that may quote the file, and makes it safe to show.
func printable(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(textfile.Excerpt(err.Error(), maxErrorCharacters))
}

// wrongKind finds the decoder's complaints that go on to print a Go type.
var wrongKind = regexp.MustCompile(`^cannot (?:decode TOML|store an?|store) (.+?) in(?:to)? .*`)

func explain(err error, text []byte, right forms) error {
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		lines := strings.Split(string(text), "\n")
		lines = lines[:min(line, len(lines))]
		cause := wrongKind.ReplaceAllString(strings.TrimPrefix(bad.Error(), "toml: "), "this key cannot hold such a value ($1)")
		return fmt.Errorf("line %d, %.60q: %s%s", line, strings.TrimSpace(lines[len(lines)-1]), cause, right.hintForLine(lines))
	}
	return err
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
