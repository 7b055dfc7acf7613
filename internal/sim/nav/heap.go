package nav

// queue gives back what has the least key first.
type queue []queued

type queued struct {
	key float32
	id  nodeID
}

func (q *queue) push(id nodeID, key float32) {
	*q = append(*q, queued{})
	items := *q
	at := len(items) - 1
	for at > 0 && items[(at-1)/2].key > key {
		items[at] = items[(at-1)/2]
		at = (at - 1) / 2
	}
	items[at] = queued{key, id}
}

func (q *queue) pop() queued {
	items := *q
	first, last := items[0], items[len(items)-1]
	items = items[:len(items)-1]
	*q = items
	at := 0
	for child := 1; child < len(items); child = 2*at + 1 {
		if child+1 < len(items) && items[child+1].key < items[child].key {
			child++
		}
		if items[child].key >= last.key {
			break
		}
		items[at] = items[child]
		at = child
	}
	if len(items) > 0 {
		items[at] = last
	}
	return first
}
