package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/belief"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

const knight = 6 // starts on g1

var f3, g1 = physical.Point{X: 375, Y: 125}, physical.Point{X: 425, Y: 25}

// toward is the knight's drag from one of its two squares to the other.
func toward(to physical.Point) *Doubt {
	return &Doubt{knight, to, []physical.Point{f3.Add(g1).Sub(to), to}}
}

func lanes(t testing.TB) *physical.Machine {
	t.Helper()
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	return c.Machine
}

func open(t *testing.T, path string) *Journal {
	t.Helper()
	j, err := Open(path, lanes(t))
	require.NoError(t, err)
	t.Cleanup(j.Close)
	return j
}

// outAndBack returns the path and the text of a journal in which the knight went to f3 and came back.
func outAndBack(t *testing.T) (string, []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "journal")
	j := open(t, path)
	require.NoError(t, j.SetAim(Aim{Want: new(physical.StartPlacement())}))
	for _, to := range []physical.Point{f3, g1} {
		require.NoError(t, j.Begin(*toward(to)))
		require.NoError(t, j.End(to))
	}
	j.Close()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return path, text
}

func TestNoFileIsTheStartPosition(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	assert.Equal(t, State{Known: belief.Knowledge{Guess: lanes(t).StartLayout()}}, open(t, path).State())
	assert.NoFileExists(t, path)
}

func TestACutAtAnyByteKeepsTheWholeRecords(t *testing.T) {
	_, text := outAndBack(t)
	m := lanes(t)
	type knowledge struct {
		at    physical.Point
		doubt *Doubt
	}
	byWholeLines := map[int]knowledge{
		2: {g1, nil}, 3: {g1, nil}, 4: {g1, toward(f3)}, 5: {f3, nil}, 6: {f3, toward(g1)}, 7: {g1, nil},
	}
	for size := range len(text) + 1 {
		for _, zeros := range [][]byte{nil, make([]byte, 40)} { // some file systems grow a file before they fill it
			state, err := decode(slices.Concat(text[:size], zeros), m)
			want, readable := byWholeLines[bytes.Count(text[:size], []byte("\n"))]
			if !readable {
				require.ErrorContains(t, err, "damaged")
				continue
			}
			require.NoError(t, err, "cut at %d", size)
			require.Equal(t, want, knowledge{state.Known.Guess.Pieces[knight].At, state.Doubt}, "cut at %d", size)
		}
	}
}

func TestWritingGoesOnAfterATornRecord(t *testing.T) {
	path, text := outAndBack(t)
	require.NoError(t, os.WriteFile(path, append(text, `1234 {"beg`...), 0o600))
	require.NoError(t, open(t, path).Begin(*toward(f3)))
	assert.Equal(t, toward(f3), open(t, path).State().Doubt)
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	_, text := outAndBack(t)
	m := lanes(t)
	for i := range text {
		spoilt := slices.Clone(text)
		spoilt[i] ^= 1
		if _, err := decode(spoilt, m); i != len(magic) { // which turns the version into the last, whose records read the same
			require.Error(t, err, "byte %d", i)
		}
	}
}

func TestAMissingRecordIsNoticed(t *testing.T) {
	_, text := outAndBack(t)
	_, err := decode(bytes.Join(slices.Delete(bytes.Split(text, []byte("\n")), 3, 4), []byte("\n")), lanes(t))
	assert.ErrorContains(t, err, "damaged at line 4")
}

func TestAnUnusableFileIsKept(t *testing.T) {
	path, text := outAndBack(t)
	later := bytes.Replace(text, []byte("journal 3"), []byte("journal 4"), 1)
	for _, kept := range []string{".old1", ".old2"} {
		require.NoError(t, os.WriteFile(path, later, 0o600))
		j, err := Open(path, lanes(t))
		require.ErrorContains(t, err, `version "4"`)
		require.NoError(t, j.Replace(j.State()))
		j.Close()
		old, err := os.ReadFile(path + kept)
		require.NoError(t, err)
		assert.Equal(t, later, old)
	}
}

func TestOnlyAChangeOfPlacesIsAChangedGeometry(t *testing.T) {
	path, _ := outAndBack(t)
	for key, change := range map[string]func(*physical.Machine){
		"board.square_mm": func(m *physical.Machine) { m.SquareMM++ },
		"board.a1_mm":     func(m *physical.Machine) { m.A1.Y++ },
		"[[storage]]":     func(m *physical.Machine) { m.Slots[3].X++ },
		"[[spare]]":       func(m *physical.Machine) { m.Spares = nil },
	} {
		m := lanes(t)
		change(m)
		_, err := Open(path, m)
		assert.ErrorContains(t, err, key+" differs")
	}
	m := lanes(t)
	m.Gantry.SpeedMMS++
	_, err := Open(path, m)
	assert.NoError(t, err)
}

func TestTheFileStaysSmall(t *testing.T) {
	path, text := outAndBack(t)
	j := open(t, path)
	require.NoError(t, j.Begin(*toward(f3)))
	require.NoError(t, j.End(f3))
	j.size = maxBytes + 1
	require.NoError(t, j.Begin(*toward(g1)))
	assert.Less(t, j.size, len(text))
	assert.Equal(t, j.State(), open(t, path).State())
}

func TestAFullDiskLosesNothing(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	path, _ := outAndBack(t)
	j := open(t, path)
	before := j.State()
	j.file = full
	require.ErrorContains(t, j.Begin(*toward(f3)), "no space left")
	require.NoError(t, os.Symlink("/dev/full", path+".new"))
	require.ErrorContains(t, j.Begin(*toward(f3)), "no space left")
	assert.Equal(t, before, open(t, path).State())

	require.NoError(t, j.Begin(*toward(f3)))
	assert.Equal(t, toward(f3), open(t, path).State().Doubt)
}

// The file is what version 1 wrote. It must open in every later release.
func TestVersion1Opens(t *testing.T) {
	state := open(t, filepath.Join("testdata", "version1")).State()
	assert.Equal(t, lanes(t).StartLayout().With(knight, f3).Pieces, state.Known.Guess.Pieces)
	assert.Equal(t, toward(g1), state.Doubt)
	assert.Equal(t, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", fmt.Sprint(state.Want))
	assert.Equal(t, []Job{{Want: *state.Want}}, state.Jobs, "it may not have been reached")
	assert.True(t, state.Halted)
	assert.True(t, state.Asked)
}

// cache is a file on a disk that loses whatever has not been synced.
type cache struct {
	appender
	unsynced []byte
}

func (c *cache) Write(text []byte) (int, error) {
	c.unsynced = append(c.unsynced, text...)
	return len(text), nil
}

func (c *cache) Sync() error {
	_, err := c.appender.Write(c.unsynced)
	c.unsynced = nil
	return err
}

func TestAPowerCutLosesNoRecord(t *testing.T) {
	path, _ := outAndBack(t)
	j := open(t, path)
	require.NoError(t, j.Replace(j.State()))
	j.file = &cache{appender: j.file}
	require.NoError(t, j.Begin(*toward(f3)))
	assert.Equal(t, toward(f3), open(t, path).State().Doubt)
	require.NoError(t, j.End(f3))
	assert.Equal(t, f3, open(t, path).State().Known.Guess.Pieces[knight].At)
}

func TestADeletedJournalIsNotTheStartPosition(t *testing.T) {
	path, _ := outAndBack(t)
	require.NoError(t, os.Remove(path))
	j, err := Open(path, lanes(t))
	require.ErrorContains(t, err, "has been deleted")
	require.NoError(t, j.Replace(j.State()))
	j.Close()
	open(t, path)
}

func TestAQuestionIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	state := State{Known: belief.Knowledge{Guess: lanes(t).StartLayout()}, Question: Question{
		Cause:     "unclear",
		Handovers: []physical.Handover{{Index: knight, Piece: 'N', From: g1, To: f3}},
		Places:    []physical.Placed{{At: g1}, {Piece: 'N', At: f3}},
	}}
	j := open(t, path)
	require.NoError(t, j.Replace(state))
	assert.Equal(t, state, open(t, path).State())

	state.Question.Handovers[0].Index = len(state.Known.Guess.Pieces)
	require.NoError(t, j.Replace(state))
	_, err := Open(path, lanes(t))
	require.ErrorIs(t, err, errUnlisted)
}

func TestJobsAndDoubtsAreKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	start, moved := physical.StartPlacement(), physical.StartPlacement()
	moved[12], moved[28] = physical.NoPiece, 'P'
	state := State{
		Known: belief.Knowledge{
			Guess:  lanes(t).StartLayout().Loosened(1).Loosened(knight),
			Doubts: []belief.Place{{At: g1, May: belief.Of('N') | belief.Of('P')}, {At: physical.Point{X: 125, Y: 75}, May: belief.Of('N') | belief.Of('P')}},
		},
		Faults: 3,
		Aim:    Aim{Want: &start, Jobs: []Job{{Want: moved, HandFrom: &start}, {Want: start}}},
	}
	j := open(t, path)
	require.NoError(t, j.Replace(state))
	require.NoError(t, j.Begin(*toward(f3)))
	require.NoError(t, j.Withdraw())
	assert.Equal(t, state, open(t, path).State())
	require.NoError(t, j.Begin(*toward(f3)))
	require.NoError(t, j.End(f3))
	known := open(t, path).State().Known
	assert.Equal(t, lanes(t).StartLayout().Loosened(1).With(knight, f3), known.Guess, "a drag centres its piece")
	assert.Contains(t, known.Doubts, belief.Place{At: f3, May: belief.Of('N') | belief.Of('P')})
}

// The file is what version 2 wrote after a promotion by hand, with a question standing.
func TestVersion2Opens(t *testing.T) {
	state := open(t, filepath.Join("testdata", "version2")).State()
	guess, a8 := state.Known.Guess, physical.Point{X: 125, Y: 375}
	assert.Len(t, guess.Pieces, 34)
	assert.Len(t, state.Question.Handovers, 2)
	assert.Equal(t, physical.Piece('r'), guess.PieceOn(a8))
	assert.Contains(t, state.Question.Cause, "put back")
	assert.NotEmpty(t, state.Question.Places)
	assert.NotEmpty(t, state.Jobs)
	may := belief.New(lanes(t), belief.Ordinary, state.Known).May(physical.Point{X: 225, Y: 75})
	assert.Equal(t, "QRBNP", may.String(), "any pawn may be the one that was swapped")
}
