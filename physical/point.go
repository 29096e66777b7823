package physical

import (
	"fmt"
	"math"
)

// Point is a place or a displacement in board millimetres. Files run along +X and ranks along +Y.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times a factor.
func (p Point) Scale(factor float64) Point { return Point{p.X * factor, p.Y * factor} }

// Dot returns the dot product of p and q.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// NearestBetween returns the point of a line segment that is nearest to p. Its ends may be one point.
func (p Point) NearestBetween(from, to Point) Point {
	span := to.Sub(from)
	if span == (Point{}) {
		return from
	}
	return from.Add(span.Scale(min(1, max(0, p.Sub(from).Dot(span)/span.Dot(span)))))
}

// Length returns the distance of p from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Distance returns the distance between p and q.
func (p Point) Distance(q Point) float64 { return p.Sub(q).Length() }

// Same reports whether p is centred on q, to within CentredMM.
func (p Point) Same(q Point) bool {
	offset := p.Sub(q)
	return offset.Dot(offset) <= CentredMM*CentredMM
}

// String returns the point as "(x, y)", to a tenth of a millimetre.
func (p Point) String() string { return fmt.Sprintf("(%.1f, %.1f)", p.X, p.Y) }
