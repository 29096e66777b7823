package assign

import (
	"math"
	"slices"
)

// match gives each row a column of its own at the least total cost, and returns each row's column. There must be no
// more rows than columns. It is the Hungarian method: each row in turn takes the cheapest chain of exchanges that ends
// at a free column, and prices keep the costs along such chains from going negative.
func match(rows, columns int, cost func(row, column int) float64) []int {
	m := matching{
		cost: cost, rowPrice: make([]float64, rows), columnPrice: make([]float64, columns+1),
		owner: slices.Repeat([]int{nobody}, columns+1), before: make([]int, columns),
		reach: make([]float64, columns), visited: make([]bool, columns+1),
	}
	for row := range rows {
		at := columns // a column of no cost, which the new row starts from
		m.owner[at] = row
		clear(m.visited)
		for c := range m.reach {
			m.reach[c] = math.Inf(1)
		}
		for m.owner[at] != nobody {
			at = m.visit(at)
		}
		for ; at != columns; at = m.before[at] {
			m.owner[at] = m.owner[m.before[at]]
		}
	}
	chosen := make([]int, rows)
	for c, row := range m.owner[:columns] {
		if row != nobody {
			chosen[row] = c
		}
	}
	return chosen
}

const nobody = -1

type matching struct {
	cost                  func(row, column int) float64
	rowPrice, columnPrice []float64
	owner, before         []int     // by column: its row, and the column before it in the chain
	reach                 []float64 // by column: the cost of the cheapest chain so far
	visited               []bool
}

// visit extends the chains through a column, and returns the column that is then the cheapest to reach.
func (m *matching) visit(at int) int {
	m.visited[at] = true
	row, next := m.owner[at], nobody
	for c := range m.reach {
		if m.visited[c] {
			continue
		}
		if price := m.cost(row, c) - m.rowPrice[row] - m.columnPrice[c]; price < m.reach[c] {
			m.reach[c], m.before[c] = price, at
		}
		if next == nobody || m.reach[c] < m.reach[next] {
			next = c
		}
	}
	step := m.reach[next]
	for c, seen := range m.visited {
		if seen {
			m.rowPrice[m.owner[c]] += step
			m.columnPrice[c] -= step
		} else {
			m.reach[c] -= step
		}
	}
	return next
}
