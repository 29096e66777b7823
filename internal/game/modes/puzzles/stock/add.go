package stock

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"lodestone/internal/chess/puzzle"
)

// Add makes a set of a file's puzzles, unless it has one of the file as it now is. Before it reads, it asks watch for
// a writer, which is given the file's bytes as they are read. A failure leaves the stock as it was.
func (s Stock) Add(ctx context.Context, path string, watch func(size int64) io.Writer) (Set, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Set{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Set{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Set{}, err
	}
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	name := fmt.Sprintf("%.40s-%.4x", stem, sha256.Sum256([]byte(path)))
	if known, err := s.describe(name); err == nil && info.Mode().IsRegular() && known.Bytes == info.Size() && known.Modified.Equal(info.ModTime()) {
		return known, nil
	}
	set := Set{Name: name, File: path, Bytes: info.Size(), Modified: info.ModTime()}
	if err := s.write(ctx, &set, io.TeeReader(file, watch(info.Size()))); err != nil {
		return Set{}, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return set, nil
}

func (s Stock) write(ctx context.Context, set *Set, source io.Reader) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	// What a killed run left goes now. A run that is still going then fails, and spoils nothing.
	unfinished := set.Name + ".part"
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), unfinished) {
			_ = os.Remove(filepath.Join(string(s), entry.Name()))
		}
	}
	file, err := os.CreateTemp(string(s), unfinished+"*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(writeIndex(ctx, file, set, source), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path(set.Name))
}

// indexWriter keeps one block open for each band of ratings.
type indexWriter struct {
	out     *bufio.Writer
	packer  *zstd.Encoder
	written int64
	open    [puzzle.MaxRating/bandWidth + 2]block // the first is for puzzles with no rating
	entries []blockEntry
}

type block struct {
	blockEntry
	text  []byte
	count int
}

func writeIndex(ctx context.Context, file io.Writer, set *Set, source io.Reader) error {
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	w := &indexWriter{out: bufio.NewWriter(file), packer: packer}
	set.Tally, err = puzzle.Read(source, func(p puzzle.Puzzle) error {
		return errors.Join(ctx.Err(), w.add(p, set.note(p)))
	})
	if err != nil {
		return err
	}
	for i := range w.open {
		if err := w.flush(&w.open[i]); err != nil {
			return err
		}
	}
	end := footer{EntriesAt: w.written, SetAt: w.written + int64(binary.Size(w.entries)), Version: indexVersion}
	return errors.Join(binary.Write(w.out, binary.LittleEndian, w.entries), json.NewEncoder(w.out).Encode(set),
		binary.Write(w.out, binary.LittleEndian, end), w.out.Flush())
}

func (w *indexWriter) add(p puzzle.Puzzle, themes themeSet) error {
	line, err := p.MarshalJSON()
	if err != nil {
		return err
	}
	b, rating := &w.open[(p.Rating+bandWidth-1)/bandWidth], uint16(p.Rating)
	if b.count == 0 {
		b.Lowest = rating
	}
	b.Lowest, b.Highest = min(b.Lowest, rating), max(b.Highest, rating)
	for i := range themes {
		b.Themes[i] |= themes[i]
	}
	if b.text, b.count = append(append(b.text, line...), '\n'), b.count+1; b.count < blockPuzzles {
		return nil
	}
	return w.flush(b)
}

func (w *indexWriter) flush(b *block) error {
	if b.count == 0 {
		return nil
	}
	n, err := w.out.Write(w.packer.EncodeAll(b.text, nil))
	b.Offset, b.Bytes = w.written, uint32(n)
	w.entries, w.written = append(w.entries, b.blockEntry), w.written+int64(n)
	*b = block{text: b.text[:0]}
	return err
}
