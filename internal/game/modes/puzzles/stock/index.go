package stock

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"lodestone/internal/chess/puzzle"
)

// An index is written in one pass and in bounded memory, and a sample reads only a few parts of it:
//
//	block, block, ... | a blockEntry for each | the Set as JSON | footer
//
// A block is up to blockPuzzles of one band of ratings, as lines of JSON packed by zstd.
const (
	indexSuffix  = ".index"
	indexVersion = 1
	blockPuzzles = 256
	bandWidth    = 25

	sampleBlocks  = 32
	samplePuzzles = 700
)

type themeSet [maxThemes / 64]uint64 // a bit for each of Set.Themes

type blockEntry struct {
	Offset          int64
	Bytes           uint32
	Lowest, Highest uint16 // ratings
	Themes          themeSet
}

type footer struct {
	EntriesAt, SetAt int64
	Version          int64
}

var errNotIndex = errors.New("it is not an index of this version")

// index is an index that is open for reading.
type index struct {
	Set
	footer
	file *os.File
}

func openIndex(path string) (*index, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	x := &index{file: file}
	footerAt, err := file.Seek(-int64(binary.Size(x.footer)), io.SeekEnd)
	if err != nil || binary.Read(file, binary.LittleEndian, &x.footer) != nil || x.Version != indexVersion ||
		x.EntriesAt < 0 || x.EntriesAt > x.SetAt || x.SetAt > footerAt ||
		json.NewDecoder(io.NewSectionReader(file, x.SetAt, footerAt-x.SetAt)).Decode(&x.Set) != nil {
		return nil, errors.Join(errNotIndex, file.Close())
	}
	return x, nil
}

func (x *index) sample(f Filter, random *rand.Rand) (sample []puzzle.Puzzle, err error) {
	entries, err := x.entries(f)
	if err != nil {
		return nil, err
	}
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	entries = entries[:min(len(entries), sampleBlocks)]
	unpacker, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer unpacker.Close()
	for _, entry := range entries {
		lines, err := x.lines(entry, f, unpacker)
		if err != nil {
			return nil, err
		}
		for _, i := range random.Perm(len(lines))[:min(len(lines), samplePuzzles/len(entries))] {
			var p puzzle.Puzzle
			if err := p.UnmarshalJSON(lines[i]); err != nil {
				return nil, err
			}
			if f.Admits(p) {
				sample = append(sample, p)
			}
		}
	}
	return sample, nil
}

// entries returns those of the blocks that may hold a wanted puzzle.
func (x *index) entries(f Filter) ([]blockEntry, error) {
	entries := make([]blockEntry, (x.SetAt-x.EntriesAt)/int64(binary.Size(blockEntry{})))
	if err := binary.Read(io.NewSectionReader(x.file, x.EntriesAt, x.SetAt), binary.LittleEndian, entries); err != nil {
		return nil, err
	}
	theme := slices.IndexFunc(x.Themes, f.isTheme)
	return slices.DeleteFunc(entries, func(e blockEntry) bool {
		hasTheme := f.Theme == "" || theme >= 0 && e.Themes[theme/64]&(1<<(theme%64)) != 0
		return !hasTheme || !f.admitsRatings(int(e.Lowest), int(e.Highest))
	}), nil
}

// lines returns those of a block that mention the wanted theme, which spares decoding the others.
func (x *index) lines(entry blockEntry, f Filter, unpacker *zstd.Decoder) (lines [][]byte, err error) {
	packed := make([]byte, min(int64(entry.Bytes), x.EntriesAt))
	if _, err := x.file.ReadAt(packed, entry.Offset); err != nil {
		return nil, err
	}
	text, err := unpacker.DecodeAll(packed, nil)
	if err != nil {
		return nil, err
	}
	var theme []byte
	if f.Theme != "" {
		theme, _ = json.Marshal(x.Themes[slices.IndexFunc(x.Themes, f.isTheme)]) // any string can be
	}
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, theme) {
			lines = append(lines, line)
		}
	}
	return lines, nil
}
