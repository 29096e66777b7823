package route

// queue is a binary heap of legs, cheapest first. It is written out because container/heap allocates at every push.
type queue []queued

type queued struct {
	leg    int32
	costMM float64
}

func (q *queue) push(leg int32, costMM float64) {
	heap := append(*q, queued{})
	at := len(heap) - 1
	for ; at > 0 && heap[(at-1)/2].costMM > costMM; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at], *q = queued{leg, costMM}, heap
}

func (q *queue) pop() int32 {
	heap, size := *q, len(*q)-1
	first, last := heap[0].leg, heap[size]
	at := 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && heap[child+1].costMM < heap[child].costMM {
			child++
		}
		if heap[child].costMM >= last.costMM {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at], *q = last, heap[:size]
	return first
}
