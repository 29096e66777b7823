package config

import (
	"fmt"
	"slices"

	"lodestone/physical"
)

const (
	mostMM    = 100_000
	mostSlots = 256
)

func (f *file) config(dir string) (*Config, error) {
	var r reader
	c := &Config{
		Machine: f.machine(&r),
		Magnet: Magnet{
			On:           r.commands("magnet.on", f.Magnet.On),
			Off:          r.commands("magnet.off", f.Magnet.Off),
			MaxOnSeconds: r.number("magnet.max_on_s", or(f.Magnet.MaxOn, 30.0), 1, 3600),
		},
		Backend: f.backend(&r, dir),
		Engine:  Program(dir, r.text("engine.path", or(f.Engine.Path, ""))),
		Service: Service{
			AssumeStart: r.flag("service.assume_start", or(f.Service.AssumeStart, false)),
			IdleMinutes: r.number("service.idle_minutes", or(f.Service.IdleMinutes, 60.0), 0.001, 1e6),
			ViewAddress: r.text("service.view", or(f.Service.View, "")),
		},
	}
	if slices.Equal(c.Magnet.On, c.Magnet.Off) {
		r.fail("magnet.on and magnet.off are the same command")
	}
	if r.err != nil {
		return nil, r.err
	}
	return c, c.Machine.Validate()
}

func (f *file) machine(r *reader) *physical.Machine {
	m := &physical.Machine{
		SquareMM:    r.number("board.square_mm", f.Board.Square, 5, 1000),
		A1:          r.point("board.a1_mm", f.Board.A1),
		ClearanceMM: r.number("pieces.clearance_mm", f.Pieces.Clearance, 0, 100),
		Gantry: physical.Gantry{
			Min:                 r.point("gantry.min_mm", f.Gantry.Min),
			Max:                 r.point("gantry.max_mm", f.Gantry.Max),
			SpeedMMS:            r.number("gantry.speed_mm_s", f.Gantry.Speed, 1, mostMM),
			DragSpeedMMS:        r.number("gantry.drag_speed_mm_s", f.Gantry.DragSpeed, 1, mostMM),
			AccelerationMMS2:    r.number("gantry.acceleration_mm_s2", f.Gantry.Acceleration, 1, 10*mostMM),
			JunctionDeviationMM: r.number("gantry.junction_deviation_mm", f.Gantry.JunctionDeviation, 0, 10),
		},
		Magnet: physical.Magnet{
			GrabSeconds:    r.number("magnet.grab_ms", f.Magnet.Grab, 0, 10_000) / 1000,
			ReleaseSeconds: r.number("magnet.release_ms", f.Magnet.Release, 0, 10_000) / 1000,
		},
	}
	m.Magnet.LagMM = r.number("magnet.lag_mm", or(f.Magnet.Lag, 0.0), 0, m.SquareMM/2)
	base := f.Pieces.Base
	for i, value := range []any{base.Pawn, base.Knight, base.Bishop, base.Rook, base.Queen, base.King} {
		kind := physical.Pawn + physical.Kind(i)
		m.BaseMM[kind] = r.number("pieces.base_mm."+kind.String(), value, 1, 1000)
	}
	m.Slots, m.Spares = f.slots(r), f.spares(r)
	return m
}

// slots numbers the slots in the order of the file, a column at a time.
func (f *file) slots(r *reader) []physical.Point {
	if len(f.Storage) == 0 {
		r.fail("there is no [[storage]] for captured pieces")
	}
	var slots []physical.Point
	for i, area := range f.Storage {
		key := fmt.Sprintf("storage %d: ", i+1)
		first, pitch := r.point(key+"first_mm", area.First), r.point(key+"pitch_mm", area.Pitch)
		columns, rows := r.whole(key+"columns", area.Columns, 1, mostSlots), r.whole(key+"rows", area.Rows, 1, mostSlots)
		if len(slots)+columns*rows > mostSlots {
			r.fail("there are more than %d slots", mostSlots)
			break
		}
		for column := range columns {
			for row := range rows {
				slots = append(slots, first.Add(physical.Point{X: float64(column) * pitch.X, Y: float64(row) * pitch.Y}))
			}
		}
	}
	return slots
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

func (f *file) backend(r *reader, dir string) Backend {
	given := f.Backend
	b := Backend{
		Name:          Program(dir, r.text("backend.name", or(given.Name, ""))),
		Port:          r.text("backend.port", or(given.Port, "")),
		Baud:          r.whole("backend.baud", or(given.Baud, 115200.0), 300, 12_000_000),
		Home:          r.flag("backend.home", or(given.Home, true)),
		RehomeDrags:   r.whole("backend.rehome_drags", or(given.RehomeDrags, 0.0), 0, 1_000_000),
		TimeoutFactor: r.number("backend.timeout_factor", or(given.TimeoutFactor, 1.0), 0.01, 1000),
		Options:       map[string]string{},
	}
	if b.Name == "" {
		b.Name = Simulator
	}
	if b.RehomeDrags > 0 && !b.Home {
		r.fail("backend.rehome_drags needs backend.home = true")
	}
	if given.TimeScale != nil {
		b.TimeScale = new(r.number("backend.time_scale", given.TimeScale, 0, 1e6))
	}
	for key, value := range given.Options {
		b.Options[key] = fmt.Sprint(value)
	}
	return b
}
