package archive

import (
	"bytes"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

func record(t testing.TB, id, moves string) Record {
	g, err := rules.ParseGame("startpos moves "+moves, nil)
	require.NoError(t, err)
	return Record{Key: Key{ID: id, Began: time.Date(2026, 5, 6, 7, 8, 9, 0, time.Local)}, Names: [2]string{"Ann", "Bo"}, Moves: g}
}

func put(t testing.TB, a Archive, r Record) int {
	number, err := a.Put(r)
	require.NoError(t, err)
	return number
}

func TestAFileIsReplacedOnlyByItsOwnGame(t *testing.T) {
	a := In(t.TempDir())
	other := record(t, "other", "d2d4") // begun in the same second
	other.Number = put(t, a, record(t, "one", "e2e4"))
	assert.Equal(t, 2, put(t, a, other))
	assert.Equal(t, 1, put(t, a, record(t, "one", "e2e4 e7e5")))
	for id, want := range map[string]string{"one": "e2e4 e7e5", "other": "d2d4"} {
		moves, _ := a.Kept(Key{ID: id})
		assert.Equal(t, "startpos moves "+want, moves.String())
	}
}

func TestGamesThatBeginAtOnceEachGetANumber(t *testing.T) {
	a := In(t.TempDir())
	var writers sync.WaitGroup
	for id := range strings.SplitSeq("abcdefgh", "") {
		writers.Go(func() { put(t, a, record(t, id, "e2e4")) })
	}
	writers.Wait()
	numbers, _ := a.Numbers()
	files, _ := os.ReadDir(a.dir)
	assert.Equal(t, []int{8, 8}, []int{len(numbers), len(files)})
}

func TestASweepTakesNothingFromAWriter(t *testing.T) {
	a, r := In(t.TempDir()), record(t, "", "e2e4")
	var written atomic.Bool
	go func() {
		defer written.Store(true)
		for r.ID = range strings.SplitSeq("abcdefgh", "") {
			_, err := a.Put(r)
			assert.NoError(t, err)
		}
	}()
	for !written.Load() {
		a.Sweep()
	}
}

func TestAWriterThatIsSuspendedHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, began := In(t.TempDir()), time.Now()
		put(t, a, record(t, "one", "e2e4"))
		lock, claim := flock.New(a.dir+".lock"), a.path(2)+".claim.new"
		require.NoError(t, lock.RLock())
		defer lock.Close()
		require.NoError(t, os.WriteFile(claim, nil, 0o600))
		a.Sweep()
		assert.Equal(t, 1, put(t, a, record(t, "one", "e2e4 e7e5")))
		assert.Equal(t, 3, put(t, a, record(t, "other", "d2d4")))
		assert.FileExists(t, claim)
		assert.Zero(t, time.Since(began))
	})
}

func TestADamagedGameIsNamedAndCostsNoOther(t *testing.T) {
	a := In(t.TempDir())
	put(t, a, record(t, "one", "e2e4"))
	put(t, a, record(t, "two", "d2d4"))
	first, _ := a.Text(1)
	second, _ := a.Text(2)
	for _, damage := range [][]byte{{}, make([]byte, 170), first[:len(first)-4], append(first[:40:40], make([]byte, 99)...), []byte("hello *")} {
		require.NoError(t, os.WriteFile(a.path(1), damage, 0o600))
		var all bytes.Buffer
		assert.ErrorContains(t, a.Export(&all), "game 1 is damaged")
		assert.Equal(t, string(second), all.String())
		entries, err := a.List(0)
		require.NoError(t, err)
		assert.ErrorContains(t, entries[0].Damaged, "000001.pgn")
	}
}

func TestAGameThatAnEditorHasSavedIsListedAndLeftAlone(t *testing.T) {
	a := In(t.TempDir())
	put(t, a, record(t, "one", "e2e4 e7e5 g1f3"))
	text, _ := a.Text(1)
	clean := string(text)
	for _, c := range []struct {
		text   string
		edited bool
	}{
		{"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), false},
		{strings.ReplaceAll(clean, "\n", "\r"), false},
		{"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00", false}, // UTF-16
		{strings.TrimSpace(strings.ReplaceAll(clean, ". ", ".")), false},
		{strings.Replace(clean, "e5", "e5 {1-0 (soon)}", 1), true},
		{strings.Replace(clean, "e5", "e5 $2 (1... c5 (1... e6) 2. c3) ; why\n", 1), true},
	} {
		require.NoError(t, os.WriteFile(a.path(1), []byte(c.text), 0o600))
		entries, _ := a.List(0)
		assert.Equal(t, []any{3, true, nil}, []any{entries[0].Plies, entries[0].Unfinished, entries[0].Damaged}, c.text)
		r, _, err := a.Reopen(1)
		require.NoError(t, err)
		assert.Equal(t, c.edited, r.ID == "", c.text)
		exported, _ := a.Text(1)
		assert.True(t, bytes.HasPrefix(exported, []byte("[Event \"?\"]\n[Site")), "it can be joined to other games: %q", exported)
	}
}

func TestAnyEditOfAnUnfinishedGameOutlastsItsNextMove(t *testing.T) {
	for _, edit := range [][2]string{
		{`"Ann"`, `"Ann Lee"`}, {`[Round "?"]`, "[Round \"?\"]\n[WhiteElo \"900\"]"}, {"[Site \"?\"]\n", ""}, {"*", "1-0"}, {"e5", "e6"},
	} {
		a := In(t.TempDir())
		text, _ := a.Text(put(t, a, record(t, "one", "e2e4 e7e5")))
		edited := strings.ReplaceAll(string(text), edit[0], edit[1])
		require.NoError(t, os.WriteFile(a.path(1), []byte(edited), 0o600))
		for _, moves := range []string{"e2e4 e7e5 g1f3", "e2e4 e7e5 g1f3 b8c6"} {
			assert.Equal(t, 2, put(t, a, record(t, "one", moves)), "it goes on in one new file")
		}
		text, _ = a.Text(1)
		assert.Equal(t, edited, string(text))
	}
}

func TestAnOddNameIsNotTakenForAnEdit(t *testing.T) {
	a := In(t.TempDir())
	for _, moves := range []string{"e2e4", "e2e4 e7e5"} {
		r := record(t, "one", moves)
		r.Names = [2]string{"Zo\u00eb\u00a0\u200bLi", unsummed}
		assert.Equal(t, 1, put(t, a, r))
	}
}

func TestReopenGivesBackWhatWasPut(t *testing.T) {
	a, random := In(t.TempDir()), rand.New(rand.NewPCG(1, 1))
	for range 10 {
		r := record(t, "one", "")
		r.Moves, r.Result = rules.RandomGame(random, 2+random.IntN(150)), "*"
		for range r.Moves.Ply() {
			by := []string{"Ann", "Stockfish 15.1 (Elo 1350)", `Zoë "Z" [GM]`}[random.IntN(3)]
			r.Notes = append(r.Notes, Note{by, time.Duration(random.IntN(50000)) * time.Second / 10})
		}
		r.Number = put(t, a, r)
		got, _, err := a.Reopen(r.Number)
		require.NoError(t, err)
		assert.Equal(t, []any{r.Key, r.Moves.String(), r.Notes}, []any{got.Key, got.Moves.String(), got.Notes})
	}
}

func TestTheWriterTriesAgainWhatItCouldNotWrite(t *testing.T) {
	var failures atomic.Int32
	w := &Writer{Archive: In(t.TempDir()), Failed: func(error) { failures.Add(1) }}
	require.NoError(t, os.WriteFile(w.Archive.dir, nil, 0o600)) // in the directory's way
	for _, r := range []Record{record(t, "one", "e2e4"), record(t, "one", "e2e4 e7e5"), record(t, "two", "d2d4")} {
		w.Put(r)
		w.Flush()
	}
	require.NoError(t, os.Remove(w.Archive.dir))
	w.Flush()
	entries, _ := w.Archive.List(0)
	require.Len(t, entries, 2)
	assert.Equal(t, []int{2, 1}, []int{entries[0].Plies, entries[1].Plies})
	assert.Positive(t, failures.Load())
}

func TestAListReadsOnlyTheGamesThatItShows(t *testing.T) {
	const olderBytes = 32 << 20
	a := In(t.TempDir())
	put(t, a, record(t, "one", "e2e4"))
	put(t, a, record(t, "two", "d2d4"))
	require.NoError(t, os.Truncate(a.path(1), olderBytes))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	entries, err := a.List(1)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2}, []int{len(entries), entries[0].Number})
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(olderBytes))
}

func BenchmarkListOf5000(b *testing.B) {
	a, r := In(b.TempDir()), record(b, "one", "")
	r.Moves = rules.RandomGame(rand.New(rand.NewPCG(1, 1)), 80)
	text, _ := a.Text(put(b, a, r))
	for number := range 5000 {
		require.NoError(b, os.WriteFile(a.path(number+1), text, 0o600))
	}
	for b.Loop() {
		_, _ = a.List(0)
	}
}
