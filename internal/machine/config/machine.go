package config

import (
	"fmt"
	"strings"

	"lodestone/physical"
)

const (
	maxMM    = 100_000
	maxSlots = 256
	maxBins  = 8
)

// machineTables is the part of the file that gives the geometry and the motion limits.
type machineTables struct {
	Board struct {
		Square any `toml:"square_mm"`
		A1     any `toml:"a1_mm"`
	} `toml:"board"`
	Pieces struct {
		Base      any `toml:"base_mm"`
		Clearance any `toml:"clearance_mm"`
		HandError any `toml:"hand_error_mm"`
	} `toml:"pieces"`
	Storage []struct {
		First   any `toml:"first_mm"`
		Columns any `toml:"columns"`
		Rows    any `toml:"rows"`
		Pitch   any `toml:"pitch_mm"`
		Colour  any `toml:"colour"`
	} `toml:"storage"`
	Bin []struct {
		From any `toml:"from_mm"`
		To   any `toml:"to_mm"`
	} `toml:"bin"`
	Spare []struct {
		Piece any `toml:"piece"`
		At    any `toml:"at_mm"`
	} `toml:"spare"`
	Gantry struct {
		Min               any `toml:"min_mm"`
		Max               any `toml:"max_mm"`
		Speed             any `toml:"speed_mm_s"`
		DragSpeed         any `toml:"drag_speed_mm_s"`
		Acceleration      any `toml:"acceleration_mm_s2"`
		JunctionDeviation any `toml:"junction_deviation_mm"`
		Kinematics        any `toml:"kinematics"`
		DragAcceleration  any `toml:"drag_acceleration_mm_s2"`
		StopsAtCorners    any `toml:"stops_at_corners"`
	} `toml:"gantry"`
	Magnet struct {
		switchKeys
		Grab    any `toml:"grab_ms"`
		Release any `toml:"release_ms"`
		Lag     any `toml:"lag_mm"`
		KeepOut any `toml:"keep_out_mm"`
		MaxOn   any `toml:"max_on_s"`
	} `toml:"magnet"`
}

func (f *file) machine(r *reader, backend Backend) *physical.Machine {
	f.assumeWhatIsUnused(backend)
	m := &physical.Machine{
		SquareMM:    r.number("board.square_mm", f.Board.Square, 5, 1000),
		A1:          r.point("board.a1_mm", f.Board.A1),
		ClearanceMM: r.number("pieces.clearance_mm", f.Pieces.Clearance, 0, 100),
		Gantry: physical.Gantry{
			Min:                 r.point("gantry.min_mm", f.Gantry.Min),
			Max:                 r.point("gantry.max_mm", f.Gantry.Max),
			SpeedMMS:            r.number("gantry.speed_mm_s", f.Gantry.Speed, 1, maxMM),
			DragSpeedMMS:        r.number("gantry.drag_speed_mm_s", f.Gantry.DragSpeed, 1, maxMM),
			AccelerationMMS2:    r.number("gantry.acceleration_mm_s2", f.Gantry.Acceleration, 1, 10*maxMM),
			JunctionDeviationMM: r.number("gantry.junction_deviation_mm", f.Gantry.JunctionDeviation, 0, 10),
			CoreXY:              oneOf(r, "gantry.kinematics", or(f.Gantry.Kinematics, "cartesian"), "cartesian", "corexy") == "corexy",
			StopsAtCorners:      r.flag("gantry.stops_at_corners", or(f.Gantry.StopsAtCorners, false)),
		},
		Magnet: physical.Magnet{
			GrabSeconds:    r.number("magnet.grab_ms", f.Magnet.Grab, 0, 10_000) / 1000,
			ReleaseSeconds: r.number("magnet.release_ms", f.Magnet.Release, 0, 10_000) / 1000,
			KeepOutMM:      r.number("magnet.keep_out_mm", or(f.Magnet.KeepOut, 0.0), 0, 1000),
			MaxOnSeconds:   r.number("magnet.max_on_s", or(f.Magnet.MaxOn, 30.0), 1, 3600),
		},
	}
	m.Magnet.LagMM = r.number("magnet.lag_mm", or(f.Magnet.Lag, 0.0), 0, m.SquareMM/2)
	m.HandErrorMM = r.number("pieces.hand_error_mm", or(f.Pieces.HandError, m.SquareMM/10), 0, m.SquareMM/4)
	if given := f.Gantry.DragAcceleration; given != nil {
		m.Gantry.DragAccelerationMMS2 = r.number("gantry.drag_acceleration_mm_s2", given, 1, m.Gantry.AccelerationMMS2)
	}
	m.BaseMM = r.bases(f.Pieces.Base)
	m.Slots, m.SlotColours = f.slots(r)
	m.Spares, m.Bins = f.spares(r), f.bins(r)
	return m
}

// assumeWhatIsUnused fills in the keys that a backend has no use for. They then only time the plans.
func (f *file) assumeWhatIsUnused(backend Backend) {
	g := &f.Gantry
	if backend.Name != "grbl" && backend.Name != "marlin" {
		g.JunctionDeviation = or(g.JunctionDeviation, 0.05)
	}
	if !backend.Sets("speed") {
		g.DragSpeed = or(g.DragSpeed, g.Speed)
	}
	if !backend.Sets("acceleration") {
		g.Acceleration = or(g.Acceleration, 500.0)
	}
}

// bases reads one diameter for every piece, or a table with one for each kind.
func (r *reader) bases(value any) (mm [physical.King + 1]float64) {
	const key, each = "pieces.base_mm", "{ king = 24, queen = 23, rook = 20, bishop = 20, knight = 20, pawn = 16 }"
	table, byKind := value.(map[string]any)
	if _, ok := asNumber(value, 1, 1000); !ok && !byKind {
		r.wrong(key, value, "a table such as "+each+", or one number from 1 to 1000")
	}
	lower := map[string]any{}
	for name, diameter := range table {
		lower[strings.ToLower(name)] = diameter
	}
	r.inlineTable(key, lower, each, "king", "queen", "rook", "bishop", "knight", "pawn")
	for kind := physical.Pawn; kind <= physical.King; kind++ {
		if byKind {
			value = lower[kind.String()]
		}
		mm[kind] = r.number(key+"."+kind.String(), value, 1, 1000)
	}
	return mm
}

// oneOf reads one of two words, in either case.
func oneOf(r *reader, key string, value any, first, second string) string {
	text, _ := value.(string)
	word := strings.ToLower(strings.TrimSpace(text))
	if word != first && word != second {
		r.wrong(key, value, fmt.Sprintf("%q or %q", first, second))
	}
	return word
}

func (f *file) bins(r *reader) (bins []physical.Bin) {
	if len(f.Bin) > maxBins {
		r.fail("there are more than %d bins", maxBins)
	}
	for i, bin := range f.Bin {
		key := fmt.Sprintf("bin %d: ", i+1)
		bins = append(bins, physical.Bin{From: r.point(key+"from_mm", bin.From), To: r.point(key+"to_mm", bin.To)})
	}
	return bins
}

// slots numbers the slots in the order of the file, a column at a time.
func (f *file) slots(r *reader) (slots []physical.Point, colours map[int]physical.Colour) {
	colours = map[int]physical.Colour{}
	for i, area := range f.Storage {
		key := fmt.Sprintf("storage %d: ", i+1)
		first, pitch := r.point(key+"first_mm", area.First), r.point(key+"pitch_mm", area.Pitch)
		columns, rows := r.whole(key+"columns", area.Columns, 1, maxSlots), r.whole(key+"rows", area.Rows, 1, maxSlots)
		if len(slots)+columns*rows > maxSlots {
			r.fail("there are more than %d slots", maxSlots)
			break
		}
		if area.Colour != nil {
			colour := physical.White
			if oneOf(r, key+"colour", area.Colour, "white", "black") == "black" {
				colour = physical.Black
			}
			for n := range columns * rows {
				colours[len(slots)+n] = colour
			}
		}
		for column := range columns {
			for row := range rows {
				slots = append(slots, first.Add(physical.Point{X: float64(column) * pitch.X, Y: float64(row) * pitch.Y}))
			}
		}
	}
	return slots, colours
}

func (f *file) spares(r *reader) []physical.Placed {
	var spares []physical.Placed
	for i, spare := range f.Spare {
		key := fmt.Sprintf("spare %d: ", i+1)
		letter := r.text(key+"piece", spare.Piece)
		if len(letter) != 1 || physical.Piece(letter[0]).Kind() == physical.Unknown {
			r.fail(`%spiece is %q, not a FEN letter such as "Q" (white) or "q" (black)`, key, letter)
			break
		}
		spares = append(spares, physical.Placed{Piece: physical.Piece(letter[0]), At: r.point(key+"at_mm", spare.At)})
	}
	return spares
}
