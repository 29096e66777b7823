package tune_test

import (
	"context"
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/sense"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/internal/tool/prompt"
	"lodestone/internal/tool/tune"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// bench is a table with physics, as a backend, its sensors and its journal. It needs a virtual clock.
type bench struct {
	gantry.Plugin // the calls that tuning never makes
	*testing.T
	table   *testrig.Table
	config  *config.Config
	mapped  calibration.Map
	toBoard func(physical.Point) physical.Point // the truth about the controller's millimetres
	onDrag  func()                              // called as each drag ends
	onPrint func(string)
	answers chan string
	unsure  []belief.Place

	settings motion.Config
	head     physical.Point
	dragged  []physical.Point // the last path
	hardest  testrig.Effort
	latest   sense.Update
	recorded []physical.Placed
	inDoubt  int
	path     []physical.Point // of the piece in doubt
	output   strings.Builder
}

const reeds = "\n[sensors]\nname = \"lines\"\nport = \"reeds\"\n"

func newBench(t *testing.T, preset, backend, extra string, physics testrig.Physics) *bench {
	t.Helper()
	text, _ := config.PresetText(preset)
	c, err := config.Parse(append(text, "\n[backend]\nname = \""+backend+"\"\n"+extra...), "machine.toml")
	require.NoError(t, err)
	mapped, err := calibration.Load(t.TempDir(), c)
	require.NoError(t, err)
	b := &bench{
		T: t, table: testrig.NewTable(c.Machine), config: c, mapped: mapped, recorded: c.Machine.StartLayout().Pieces, inDoubt: -1,
		toBoard: func(p physical.Point) physical.Point { return p }, onDrag: func() {}, onPrint: func(string) {}, answers: make(chan string, 1),
	}
	b.table.SetPhysics(physics)
	return b
}

// misalign scales, skews and turns the gantry about the board's middle, and shifts it.
func (b *bench) misalign(shift physical.Point, degrees, scale, skew float64) {
	m := b.config.Machine
	middle := m.Centre(0).Add(m.Centre(63)).Scale(0.5)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	b.toBoard = func(p physical.Point) physical.Point {
		p = p.Sub(middle).Scale(scale)
		p.X += skew * p.Y
		return physical.Point{X: cos*p.X - sin*p.Y, Y: sin*p.X + cos*p.Y}.Add(middle).Add(shift)
	}
}

func (b *bench) run(ctx context.Context) (calibration.Map, error) {
	o := tune.Options{
		Launcher: gantry.Launcher{
			Home: b.TempDir(), Config: b.config, Map: b.mapped, Log: slog.New(slog.DiscardHandler),
			Start: func(context.Context) (gantry.Plugin, error) { return b, nil },
		},
		Layout: b.config.Machine.StartLayout(), Unsure: b.unsure, Journal: (*record)(b), Person: prompt.Person{Lines: b.answers, Out: b},
	}
	if b.config.Sensors.Present() {
		o.Sensors = b
	}
	return tune.Run(ctx, o)
}

func (b *bench) Write(text []byte) (int, error) {
	b.onPrint(string(text))
	return b.output.Write(text)
}

func (b *bench) Open(_ context.Context, settings motion.Config) (motion.Info, error) {
	b.settings = settings
	return motion.Info{}, b.Travel(b.Context(), motion.Point{})
}

func (b *bench) Close(context.Context) error { return nil }
func (b *bench) End() error                  { return nil }

func (b *bench) Travel(ctx context.Context, to motion.Point) error {
	time.Sleep(seconds(b.config.Machine.Gantry.TravelSeconds(b.head, physical.Point(to))))
	b.head = physical.Point(to)
	b.table.MoveHead(b.toBoard(b.head))
	return ctx.Err()
}

func (b *bench) Drag(ctx context.Context, path []motion.Point) error {
	g, s := b.config.Machine.Gantry, b.settings
	g.DragAccelerationMMS2 = s.DragAccelerationMMS2
	b.hardest = testrig.Effort{SpeedMMS: max(b.hardest.SpeedMMS, s.DragSpeedMMS), AccelerationMMS2: max(b.hardest.AccelerationMMS2, g.DragAcceleration())}
	b.dragged = []physical.Point{b.head}
	b.table.SwitchMagnet(true)
	b.table.Pause(s.GrabSeconds)
	for _, to := range path[1:] {
		line := physical.Point(to).Sub(b.head)
		motors := g.Motors(line)
		acceleration := g.DragAcceleration() * line.Length() / max(math.Abs(motors.X), math.Abs(motors.Y))
		time.Sleep(seconds(g.PathSeconds([]physical.Point{{}, line}, s.DragSpeedMMS)))
		b.head, b.dragged = physical.Point(to), append(b.dragged, physical.Point(to))
		b.table.Carry(b.toBoard(b.head), testrig.Effort{SpeedMMS: min(s.DragSpeedMMS, math.Sqrt(acceleration*line.Length())), AccelerationMMS2: acceleration})
	}
	b.table.SwitchMagnet(false)
	time.Sleep(seconds(s.GrabSeconds + s.ReleaseSeconds))
	b.requireTracked()
	b.onDrag()
	return ctx.Err()
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (b *bench) Latest() sense.Update {
	var r sense.Reading
	for square := range physical.Squares {
		if r.Squares[square] = sense.Empty; b.table.Feels(square) {
			r.Squares[square] = sense.Occupied
		}
	}
	for _, square := range b.config.Sensors.Masked {
		r.Squares[square] = sense.Unknown
	}
	if r != b.latest.Reading {
		b.latest = sense.Update{At: time.Now(), Reading: r}
	}
	return b.latest
}

type record bench

func (j *record) Begin(d journal.Doubt) error {
	require.Equal(j, -1, j.inDoubt)
	j.inDoubt, j.path = d.Index, d.Path
	return nil
}

func (j *record) End(at physical.Point) error {
	require.NotEqual(j, -1, j.inDoubt)
	j.recorded[j.inDoubt].At, j.inDoubt = at, -1
	(*bench)(j).requireTracked()
	return nil
}

// requireTracked checks what a kill at this moment would leave: every piece on its recorded place, or in doubt.
func (b *bench) requireTracked() {
	state := b.table.State()
	require.Empty(b, state.Accidents)
	for i, p := range state.Pieces {
		if i != b.inDoubt && p.OnTable() && p.At.Distance(b.recorded[i].At) > 0.15*b.config.Machine.SquareMM {
			b.Fatalf("the %s is at %v, and recorded at %v\n%s", p.Piece.Name(), p.At, b.recorded[i].At, &b.output)
		}
		if i == b.inDoubt && p.OnTable() {
			require.Less(b, distanceToPath(p.At, b.path), 0.25*b.config.Machine.SquareMM, "from the path that is in doubt")
		}
	}
}

func distanceToPath(p physical.Point, path []physical.Point) float64 {
	least := math.Inf(1)
	for i := 1; i < len(path); i++ {
		least = min(least, p.Distance(p.NearestBetween(path[i-1], path[i])))
	}
	return least
}

// landingMM returns how far from the centre of any square or slot a map would put a piece.
func (b *bench) landingMM(tuned calibration.Map, lagMM float64) (worst float64) {
	m := b.config.Machine
	for _, at := range append([]physical.Point{m.Centre(0), m.Centre(7), m.Centre(56), m.Centre(63)}, m.Slots...) {
		worst = max(worst, b.toBoard(tuned.ToController(at)).Distance(at))
	}
	return worst + math.Abs(tuned.Tuning.LagMM-lagMM)
}

func (b *bench) requireStartPosition(withinMM float64) {
	require.Equal(b, -1, b.inDoubt)
	start := b.config.Machine.StartLayout().Pieces
	require.ElementsMatch(b, start, b.recorded, &b.output)
	for i, p := range b.table.State().Pieces {
		require.Less(b, p.At.Distance(b.recorded[i].At), withinMM, p.Piece.Name())
	}
}
