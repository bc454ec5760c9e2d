package align

// A queue is a binary heap of nodes, the highest priority first. A node that is
// pushed again leaves a stale entry, which is skipped.
type queue struct {
	heap     []int64 // a priority above a node
	priority []int32 // by node: that of its valid entry, or absent
}

const absent = -1 << 31

func (q *queue) reset(nodes int32) {
	q.heap, q.priority = q.heap[:0], filled(q.priority, nodes, absent)
}

func (q *queue) push(v, priority int32) {
	if q.priority[v] == priority {
		return
	}
	q.priority[v] = priority
	entry, i := int64(priority)<<32|int64(v), len(q.heap)
	for q.heap = append(q.heap, entry); i > 0 && q.heap[(i-1)/2] < entry; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = entry
}

// pop returns the first node, or -1.
func (q *queue) pop() (v, priority int32) {
	for len(q.heap) > 0 {
		v, priority = int32(q.heap[0]), int32(q.heap[0]>>32)
		n, i := len(q.heap)-1, 0
		for child := 1; child < n; i, child = child, 2*child+1 {
			if q.heap[child+1] > q.heap[child] && child+1 < n {
				child++
			}
			if q.heap[child] <= q.heap[n] {
				break
			}
			q.heap[i] = q.heap[child]
		}
		if q.heap[i], q.heap = q.heap[n], q.heap[:n]; q.priority[v] == priority {
			q.priority[v] = absent
			return v, priority
		}
	}
	return -1, absent
}
