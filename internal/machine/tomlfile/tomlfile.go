// Package tomlfile reads the TOML files that a person may edit, and words what is wrong with one in its own terms.
//
// The caller asks a Table for each key that it knows, and the Value for the kind that it wants. Only the first error is
// kept, so the caller need check none. A key that is never asked for is an error too.
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lodestone/internal/sys/textfile"
)

// Format is one kind of file.
type Format struct {
	Version         int // the newest
	VersionOptional bool
	Forms           Forms
}

// Load decodes a file. If there is none, it does nothing.
func (f Format) Load(path string, read func(*Table)) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := Read(path)
	if err != nil {
		return err
	}
	return f.Decode(text, read)
}

// Decode hands a file's top table to a function. The error may quote the file, and is short and safe to show.
func (f Format) Decode(text []byte, read func(*Table)) error {
	const maxErrorCharacters = 500
	if err := f.decode(text, read); err != nil {
		return errors.New(textfile.Excerpt(err.Error(), maxErrorCharacters))
	}
	return nil
}

func (f Format) decode(text []byte, read func(*Table)) error {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(text)))
	if err = cmp.Or(err, checkSize(text)); err != nil {
		return err
	}
	var tree map[string]any
	if err := toml.Unmarshal(text, &tree); err != nil {
		return f.explain(err, text)
	}
	d := &decoder{forms: f.Forms}
	top := Value{decoder: d, Raw: tree}.open("")
	// A newer version would explain any unknown key, and a misspelt key any missing one.
	if err := f.checkVersion(top.Key("version")); err != nil {
		return err
	}
	read(top)
	return cmp.Or(d.checkTables(text), d.err)
}

func (f Format) checkVersion(given Value) error {
	switch version, ok := given.Raw.(int64); {
	case f.VersionOptional && !given.Given():
	case !ok:
		return given.wrong(fmt.Sprintf("written as in version = %d", f.Version))
	case version < 1 || version > int64(f.Version):
		return fmt.Errorf("it is version %d, and this Lodestone reads version %d", version, f.Version)
	}
	return nil
}

// explain quotes the line of a syntax error.
func (f Format) explain(err error, text []byte) error {
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := bad.Position()
	lines := strings.Split(string(text), "\n")
	lines = lines[:min(line, len(lines))]
	cause := strings.TrimPrefix(bad.Error(), "toml: ")
	return fmt.Errorf("line %d, %.60q: %s%s", line, strings.TrimSpace(lines[len(lines)-1]), cause, f.Forms.hintForLine(lines))
}

// decoder is what the tables and values of one file share.
type decoder struct {
	forms  Forms
	tables []*Table
	err    error
}

// Fail makes the file an error, unless it is one already.
func (d *decoder) Fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}
