package assign

import (
	"math"
	"slices"
)

// match gives each row a column of its own at the least total cost, and returns each row's column. There must be no
// more rows than columns. It is the Hungarian method: each row in turn takes the cheapest chain of exchanges that ends
// at a free column, and prices keep the costs along such chains from going negative.
func match(rows, columns int, cost func(row, column int) float64) []int {
	const nobody = -1
	rowPrice, columnPrice := make([]float64, rows), make([]float64, columns+1)
	owner, before := slices.Repeat([]int{nobody}, columns+1), make([]int, columns)
	reach, visited := make([]float64, columns), make([]bool, columns+1)
	for row := range rows {
		at := columns // a column of no cost, which the new row starts from
		owner[at] = row
		clear(visited)
		for c := range reach {
			reach[c] = math.Inf(1)
		}
		for owner[at] != nobody {
			visited[at] = true
			next := nobody
			for c := range columns {
				if visited[c] {
					continue
				}
				if price := cost(owner[at], c) - rowPrice[owner[at]] - columnPrice[c]; price < reach[c] {
					reach[c], before[c] = price, at
				}
				if next == nobody || reach[c] < reach[next] {
					next = c
				}
			}
			step := reach[next]
			for c, seen := range visited {
				if seen {
					rowPrice[owner[c]] += step
					columnPrice[c] -= step
				} else {
					reach[c] -= step
				}
			}
			at = next
		}
		for ; at != columns; at = before[at] {
			owner[at] = owner[before[at]]
		}
	}
	chosen := make([]int, rows)
	for c, row := range owner[:columns] {
		if row != nobody {
			chosen[row] = c
		}
	}
	return chosen
}
