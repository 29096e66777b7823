package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/safety"
	"lodestone/internal/machine/calibration"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

const nobody = -1

// mover drags pieces, and keeps the journal true.
type mover struct {
	launcher gantry.Launcher
	journal  Journal
	layout   physical.Layout // where the pieces are, if they have followed the magnet
	away     int             // the piece that the journal has in doubt
	roughMM  float64         // how far off the calibration may be

	gantry     *gantry.Gantry // nil while closed
	origin     physical.Point // where its head was when it opened
	releasedAt time.Time      // when the magnet last went off
	broken     bool           // a call was interrupted, so nothing more may move
}

func (m *mover) machine() *physical.Machine { return m.launcher.Map.Machine }

// use sets the pace of the drags that follow.
func (m *mover) use(ctx context.Context, p pace) error {
	return m.retune(ctx, p.on(m.launcher.Map.Tuning))
}

// retune puts a tuning in force. A backend learns its pace as it opens, so that takes a new session.
func (m *mover) retune(ctx context.Context, t calibration.Tuning) error {
	was := m.launcher.Map.Tuning
	mapped, err := m.launcher.Map.With(t)
	if err != nil {
		return err
	}
	if m.gantry != nil && (paceOf(t) != paceOf(was) || t.Corners != was.Corners) {
		// The next session homes, which is slow from afar.
		if err := m.gantry.Travel(ctx, m.origin); err != nil && !errors.Is(err, motion.ErrRefused) {
			return m.failed(err)
		}
		if err := m.close(ctx); err != nil {
			return m.failed(err)
		}
	}
	m.launcher.Map = mapped
	if m.gantry == nil {
		if m.gantry, err = m.launcher.Open(ctx); err != nil {
			return m.failed(err)
		}
		m.origin = m.gantry.Head()
	}
	return nil
}

func (m *mover) close(ctx context.Context) error {
	g := m.gantry
	if m.gantry = nil; g == nil {
		return nil
	}
	return g.Close(ctx)
}

func (m *mover) failed(err error) error {
	m.broken = m.broken || err != nil
	return err
}

// through returns the drag that takes a piece by way of some points to the last. The magnet leads it there by the lag.
func (m *mover) through(index int, from physical.Point, points ...physical.Point) physical.Drag {
	lagMM := m.machine().Magnet.LagMM
	path := slices.CompactFunc(append([]physical.Point{from}, points...), func(a, b physical.Point) bool { return a.Distance(b) < 0.01 })
	if last := len(path) - 1; last == 0 {
		path = append(path, from)
	} else {
		heading := path[last].Sub(path[last-1])
		path[last] = path[last].Add(heading.Scale(lagMM / heading.Length()))
	}
	return physical.Drag{Index: index, Piece: m.layout.Pieces[index].Piece, From: from, To: trail(path, lagMM), Path: path}
}

// trail returns where a piece ends that follows the magnet on a leash.
func trail(path []physical.Point, lagMM float64) physical.Point {
	const stepMM = 0.05
	piece := path[0]
	for _, magnet := range append(stepsAlong(path, stepMM), path[len(path)-1]) {
		if leash := piece.Sub(magnet); leash.Length() > lagMM {
			piece = magnet.Add(leash.Scale(lagMM / leash.Length()))
		}
	}
	return piece
}

// stepsAlong returns points from the start of a path to just short of its end, no more than a step apart.
func stepsAlong(path []physical.Point, stepMM float64) (points []physical.Point) {
	for i := 1; i < len(path); i++ {
		line := path[i].Sub(path[i-1])
		steps := math.Ceil(line.Length() / stepMM)
		for step := range int(steps) {
			points = append(points, path[i-1].Add(line.Scale(float64(step)/steps)))
		}
	}
	return points
}

// drag makes a drag if it is safe. Its piece is in doubt from then until settle, and should this process end meanwhile
// a person is asked to put it on the goal. Later drags must keep it near this one's path, or the later points.
func (m *mover) drag(ctx context.Context, d physical.Drag, goal physical.Point, later ...physical.Point) error {
	wary, before := *m.machine(), m.layout.With(d.Index, d.From)
	wary.ClearanceMM = max(wary.ClearanceMM, m.roughMM)
	if err := safety.Check(&wary, before, []physical.Drag{d}); err != nil {
		return fmt.Errorf("there is too little room to tune: %w", err)
	}
	if err := m.gantry.Travel(ctx, d.Path[0]); err != nil {
		return m.failed(err)
	}
	if m.away == nobody {
		if err := m.journal.Begin(journal.Doubt{Index: d.Index, To: goal, Path: slices.Concat([]physical.Point{m.layout.Pieces[d.Index].At}, d.Path[1:], later)}); err != nil {
			return m.failed(err)
		}
		m.away = d.Index
	}
	if err := m.gantry.Drag(ctx, d.Path); err != nil {
		return m.failed(err)
	}
	m.layout, m.releasedAt = before.After(d), time.Now()
	return nil
}

// settle records where the piece in doubt is known to stand.
func (m *mover) settle(at physical.Point) error {
	if err := m.journal.End(at); err != nil {
		return m.failed(err)
	}
	m.layout, m.away = m.layout.With(m.away, at), nobody
	return nil
}

// pieceOn returns the index of the piece on a square.
func (m *mover) pieceOn(square physical.Square) int {
	return m.layout.PieceAt(m.machine().Centre(square))
}

func squareAt(file, rank int) physical.Square {
	square, _ := physical.SquareAt(file, rank)
	return square
}
