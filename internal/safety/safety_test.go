package safety_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/config"
	"lodestone/internal/safety"
	"lodestone/physical"
)

func TestUnsafeDragsAreCaught(t *testing.T) {
	type path = []physical.Point
	b1, c3 := physical.Point{X: 175, Y: 25}, physical.Point{X: 225, Y: 125}
	lane := func(x float64) path { return path{b1, {X: x, Y: 50}, {X: x, Y: 100}, c3} }
	for _, c := range []struct {
		path      path
		lagMM     float64
		complaint string
	}{
		{lane(200), 0, ""},
		{lane(201), 0, ""},
		{lane(201.1), 0, "too near the white pawn on c2"},
		{path{b1, c3}, 0, "too near"},
		{lane(200), 3, "lands at"},
		{lane(200), 20, "too near"},
		{lane(200)[:3], 0, "lands at"},
		{lane(200)[1:], 0, "the magnet comes on at"},
		{path{b1}, 0, "no path"},
		{path{b1, {X: 175, Y: -1}, c3}, 0, "outside the gantry's travel"},
		{lane(math.NaN()), 0, "outside the gantry's travel"},
	} {
		lanes, err := config.Load("", "lanes")
		require.NoError(t, err)
		m := lanes.Machine
		m.Magnet.LagMM = c.lagMM
		err = safety.Check(m, m.StartLayout(), []physical.Drag{{Index: 1, Piece: 'N', From: b1, To: c3, Path: c.path}})
		if c.complaint == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, c.complaint, c.path)
		}
	}
}
