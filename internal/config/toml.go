package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lodestone/internal/textfile"
)

// ReadTOML fills a struct from a file that a person may have edited. An unknown key is an error.
func ReadTOML(path string, into any) error {
	text, err := readFile(path)
	if err != nil {
		return err
	}
	return decodeTOML(text, into)
}

func readFile(path string) ([]byte, error) {
	const mostBytes = 1 << 20
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path) // opening a pipe or a device could hang
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if len(text) > mostBytes {
		return nil, fmt.Errorf("%s is over 1 MiB", path)
	}
	return text, err
}

func decodeTOML(text []byte, into any) error {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(text)))
	if err != nil {
		return err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		keys := make([]string, len(unknown.Errors))
		for i, e := range unknown.Errors {
			line, _ := e.Position()
			keys[i] = fmt.Sprintf("line %d: unknown key %s", line, strings.Join(e.Key(), "."))
		}
		return errors.New(strings.Join(keys, "; "))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		lines := strings.Split(string(text), "\n")
		return fmt.Errorf("line %d, %.60q: %s", line, strings.TrimSpace(lines[min(line, len(lines))-1]),
			strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return err
}
