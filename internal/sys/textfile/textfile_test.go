package textfile_test

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/sys/textfile"
)

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":                  "Ré ti\n\n½\n",
		"BOM and CRLF":           "\ufeffRé ti\r\n\r\n½\r\n",
		"CR":                     "Ré ti\r\r½\r",
		"Latin-1":                "R\xe9\xa0ti\n\n\xbd\n",
		"joined from two files":  "R\xe9\tti\n\n\ufeff½\n\x1a",
		"UTF-16LE":               "\xff\xfeR\x00\xe9\x00 \x00t\x00i\x00\r\x00\n\x00\n\x00\xbd\x00\n\x00",
		"UTF-16BE":               "\xfe\xff\x00R\x00\xe9\x00 \x00t\x00i\x00\n\x00\n\x00\xbd\x00\n",
		"UTF-16LE without a BOM": "R\x00\xe9\x00 \x00t\x00i\x00\n\x00\n\x00\xbd\x00\n\x00",
		"UTF-16BE without a BOM": "\x00R\x00\xe9\x00 \x00t\x00i\x00\n\x00\n\x00\xbd\x00\n",
	} {
		for _, source := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
			text, err := io.ReadAll(textfile.NewReader(source))
			require.NoError(t, err, name)
			assert.Equal(t, "Ré ti\n\n½\n", string(text), name)
		}
	}
}

func TestTextOfAnyLength(t *testing.T) {
	for _, count := range []int{0, 1, 10_000} {
		text, err := io.ReadAll(textfile.NewReader(strings.NewReader(strings.Repeat("\x96", count))))
		require.NoError(t, err)
		assert.Equal(t, strings.Repeat("\u2013", count), string(text))
	}
}

func TestALineIsReadBeforeTheNextArrives(t *testing.T) {
	source, sink := io.Pipe()
	defer sink.Close()
	go func() { _, _ = io.WriteString(sink, "d4 g7\r") }()
	line, err := bufio.NewReader(textfile.NewReader(source)).ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "d4 g7\n", line)
}

func TestAReadErrorIsPassedOn(t *testing.T) {
	_, err := io.ReadAll(textfile.NewReader(iotest.ErrReader(assert.AnError)))
	assert.ErrorIs(t, err, assert.AnError)
}

func TestPrintableLeavesOutControlAndDirectionCharacters(t *testing.T) {
	assert.Equal(t, "a[2J b ü", textfile.Printable("a\x1b[2J\nb\u202e\u2066\u200f\u009b\x7f\tü"))
}

func TestAnAccentIsReadWhereverItComes(t *testing.T) {
	for _, offset := range []int{0, 999, 1023, 4095, 70_000} {
		before := strings.Repeat("x", offset)
		for saved, want := range map[string]string{
			"R\xe9ti\nRéti\nAndr\xe9": "Réti\nRéti\nAndré", "é": "é", "R\ufffdti \xe9": "R\ufffdti é", "\r\n\r\r\n": "\n\n\n",
			`é <meta charset="koi8-r">`: `é <meta charset="koi8-r">`,
			strings.Repeat("♘é", 3000):  strings.Repeat("♘é", 3000), "é" + before + "♘": "é" + before + "♘",
		} {
			text, err := io.ReadAll(textfile.NewReader(strings.NewReader(before + saved)))
			require.NoError(t, err)
			assert.Equal(t, before+want, string(text), offset)
		}
	}
}

func BenchmarkNewReader(b *testing.B) {
	text := strings.Repeat("[White \"Réti\"]\r\n\r\n"+strings.Repeat("1. e4 e5 ", 80)+"*\r\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = io.Copy(io.Discard, textfile.NewReader(strings.NewReader(text)))
	}
}
