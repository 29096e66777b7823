package config

import (
	"lodestone/internal/machine/tomlfile"
	"lodestone/physical"
)

const (
	maxSlots = 256
	maxBins  = 8
)

// readMachine reads the geometry and the motion limits.
func readMachine(file, magnet *tomlfile.Table, backend Backend) *physical.Machine {
	board, pieces := file.Key("board").Table(), file.Key("pieces").Table()
	squareMM := board.Key("square_mm").Number(5, 1000)
	m := &physical.Machine{
		SquareMM:    squareMM,
		A1:          board.Key("a1_mm").Point(),
		ClearanceMM: pieces.Key("clearance_mm").Number(0, 100),
		Gantry:      readGantry(file.Key("gantry").Table(), backend),
		Magnet: physical.Magnet{
			GrabSeconds:    magnet.Key("grab_ms").Number(0, 10_000) / 1000,
			ReleaseSeconds: magnet.Key("release_ms").Number(0, 10_000) / 1000,
			KeepOutMM:      magnet.Key("keep_out_mm").Or(0).Number(0, 1000),
			MaxOnSeconds:   magnet.Key("max_on_s").Or(30).Number(1, 3600),
			LagMM:          magnet.Key("lag_mm").Or(0).Number(0, squareMM/2),
		},
		HandErrorMM: pieces.Key("hand_error_mm").Or(squareMM/10).Number(0, squareMM/4),
		BaseMM:      readBases(pieces.Key("base_mm")),
	}
	m.Slots, m.SlotColours = readSlots(file.Key("storage").Tables())
	for _, spare := range file.Key("spare").Tables() {
		m.Spares = append(m.Spares, physical.Placed{Piece: readPiece(spare.Key("piece")), At: spare.Key("at_mm").Point()})
	}
	for _, bin := range file.Key("bin").Tables() {
		m.Bins = append(m.Bins, physical.Bin{From: bin.Key("from_mm").Point(), To: bin.Key("to_mm").Point()})
	}
	if len(m.Bins) > maxBins {
		file.Fail("there are more than %d bins", maxBins)
	}
	return m
}

func readGantry(t *tomlfile.Table, backend Backend) physical.Gantry {
	speed, dragSpeed := t.Key("speed_mm_s"), t.Key("drag_speed_mm_s")
	acceleration, junction := t.Key("acceleration_mm_s2"), t.Key("junction_deviation_mm")
	// A key that the backend has no use for only times the plans, and may be left out.
	if !backend.Sets("speed") {
		dragSpeed = dragSpeed.Or(speed.Raw)
	}
	if !backend.Sets("acceleration") {
		acceleration = acceleration.Or(500)
	}
	if backend.Name != "grbl" && backend.Name != "marlin" {
		junction = junction.Or(0.05)
	}
	g := physical.Gantry{
		Min:                 t.Key("min_mm").Point(),
		Max:                 t.Key("max_mm").Point(),
		SpeedMMS:            speed.Number(1, tomlfile.MaxMM),
		DragSpeedMMS:        dragSpeed.Number(1, tomlfile.MaxMM),
		AccelerationMMS2:    acceleration.Number(1, 10*tomlfile.MaxMM),
		JunctionDeviationMM: junction.Number(0, 10),
		CoreXY:              t.Key("kinematics").Or("cartesian").OneOf("cartesian", "corexy") == "corexy",
		StopsAtCorners:      t.Key("stops_at_corners").Or(backend.plansForSketch()).Flag(),
	}
	if gentler := t.Key("drag_acceleration_mm_s2"); gentler.Given() {
		g.DragAccelerationMMS2 = gentler.Number(1, g.AccelerationMMS2)
	}
	return g
}

// allowForStray has the planner keep wider by as much as a sketch's head may stray from a line.
func allowForStray(m *physical.Machine, stray tomlfile.Value) {
	strayMM := stray.Or(0).Number(0, m.SquareMM/4)
	m.Gantry.MaxStrayMM = strayMM
	m.ClearanceMM += strayMM
	if m.Magnet.KeepOutMM > 0 {
		m.Magnet.KeepOutMM += strayMM
	}
}

// readBases reads one diameter for every piece, or a table with one for each kind.
func readBases(v tomlfile.Value) (mm [physical.King + 1]float64) {
	diameter := func(string) tomlfile.Value { return v }
	if _, byKind := v.Raw.(map[string]any); byKind {
		diameter = v.Table().Key
	} else if _, ok := v.Within(1, 1000); !ok {
		v.MustBe("a table such as { king = 24, queen = 23, rook = 20, bishop = 20, knight = 20, pawn = 16 }, or one number from 1 to 1000")
	}
	for kind := physical.Pawn; kind <= physical.King; kind++ {
		mm[kind] = diameter(kind.String()).Number(1, 1000)
	}
	return mm
}

// readSlots numbers the slots in the order of the file, a column at a time.
func readSlots(areas []*tomlfile.Table) (slots []physical.Point, colours map[int]physical.Colour) {
	colours = map[int]physical.Colour{}
	for _, area := range areas {
		first, pitch, colour := area.Key("first_mm").Point(), area.Key("pitch_mm").Point(), area.Key("colour")
		columns, rows := area.Key("columns").Whole(1, maxSlots), area.Key("rows").Whole(1, maxSlots)
		if len(slots)+columns*rows > maxSlots {
			area.Fail("there are more than %d slots", maxSlots)
			continue
		}
		for n := range columns * rows {
			if colour.Given() {
				colours[len(slots)] = colourNames[colour.OneOf("white", "black")]
			}
			slots = append(slots, first.Add(physical.Point{X: float64(n/rows) * pitch.X, Y: float64(n%rows) * pitch.Y}))
		}
	}
	return slots, colours
}

var colourNames = map[string]physical.Colour{"white": physical.White, "black": physical.Black}

func readPiece(v tomlfile.Value) physical.Piece {
	letter := v.Text()
	if len(letter) != 1 || physical.Piece(letter[0]).Kind() == physical.Unknown {
		v.Fail(`%s is %q, not a FEN letter such as "Q" (white) or "q" (black)`, v.Name, letter)
		return physical.NoPiece
	}
	return physical.Piece(letter[0])
}
